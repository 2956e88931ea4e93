#include "client/load/report/report.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "client/common/exit_status.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::load {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kStandardOutput = "-";

Status CannotWrite(std::string_view path, int error) {
  return MakeError(StatusCode::kFailedPrecondition, "cannot write {}: {}", Quoted(path),
                   std::strerror(error));
}

Status CheckWritable(const std::string& path) {
  if (path.empty() || path == kStandardOutput) return {};
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) return CannotWrite(path, EISDIR);
  const fs::path folder = fs::path(path).parent_path() / ".";
  const bool writable =
      access(path.c_str(), W_OK) == 0 || (errno == ENOENT && access(folder.c_str(), W_OK) == 0);
  return writable ? Status() : CannotWrite(path, errno);
}

bool AreSameFile(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return !a.empty() && (a == b || fs::equivalent(a, b, ignored));
}

Status WriteTo(std::FILE* file, std::string_view name, std::string_view text) {
  const bool written =
      std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
  // A reader such as `head` that has seen enough is no failure.
  return written || errno == EPIPE ? Status() : CannotWrite(name, errno);
}

Status WriteTo(const std::string& path, std::string_view text) {
  if (path == kStandardOutput) return WriteTo(stdout, path, text);
  std::FILE* file = std::fopen(path.c_str(), "w");
  if (file == nullptr) return CannotWrite(path, errno);
  const Status written = WriteTo(file, path, text);
  return std::fclose(file) == 0 ? written : CannotWrite(path, errno);
}

// A late tester only makes the figures worse, so even an invalid run can meet its thresholds.
int ExitStatusOf(const Run& run) {
  if (run.verdict.passed()) return run.measurement.ticks.answered > 0 ? kExitDone : kExitFailed;
  return run.verdict.invalid_because ? kExitInvalidRun : kExitThresholdFailed;
}

}  // namespace

int ExitStatusOf(const Report& report) {
  const Mode mode = report.settings.mode;
  for (const Run& run : report.runs) {
    // Showing what the classic algorithms lose is the comparison's purpose.
    const bool may_lose = mode == Mode::kCompareAlgorithms && run.algorithm != Algorithm::kExact;
    if (run.measurement.tally.wrong > 0 && !may_lose) return kExitThresholdFailed;
  }
  if (mode == Mode::kFindCapacity) {
    if (report.headline().carried()) return kExitDone;
    return report.ceiling == Ceiling::kTester ? kExitInvalidRun : kExitThresholdFailed;
  }
  for (const Run& run : report.runs) {
    if (const int status = ExitStatusOf(run); status != kExitDone) return status;
  }
  return kExitDone;
}

Status CheckOutputs(const Settings& settings) {
  const auto is_replayed = [&](const std::string& path) {
    return path != kStandardOutput && AreSameFile(path, settings.replay_file);
  };
  if (AreSameFile(settings.json_file, settings.html_file) || is_replayed(settings.json_file) ||
      is_replayed(settings.html_file)) {
    return InvalidArgument("--json, --html and --replay must each name a different file");
  }
  TRIHIT_RETURN_IF_ERROR(CheckWritable(settings.json_file));
  return CheckWritable(settings.html_file);
}

Status WriteReports(const Report& report) {
  const std::string& json_file = report.settings.json_file;
  const std::string& html_file = report.settings.html_file;
  const bool taken = json_file == kStandardOutput || html_file == kStandardOutput;
  for (const Status& written :
       {WriteTo(taken ? stderr : stdout, "the report", RenderText(report)),
        json_file.empty() ? Status() : WriteTo(json_file, RenderJson(report)),
        html_file.empty() ? Status() : WriteTo(html_file, RenderHtml(report))}) {
    TRIHIT_RETURN_IF_ERROR(written);
  }
  return {};
}

}  // namespace trihit::load
