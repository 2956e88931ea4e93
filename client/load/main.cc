// The entry point of trihit-load, which docs/load-testing.md describes.

#include <sys/resource.h>

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

#include "client/common/exit_status.h"
#include "client/load/command_line.h"
#include "client/load/report/report.h"
#include "client/load/run/experiment.h"
#include "client/load/workload/preparation.h"

namespace trihit::load {
namespace {

std::atomic<bool> interrupted = false;
std::atomic<int> interrupting_signal = 0;

void CatchInterrupts() {
  for (const int number : {SIGINT, SIGTERM}) {
    std::signal(number, [](int caught) {
      interrupting_signal = caught;
      interrupted = true;
    });
  }
  std::signal(SIGPIPE, SIG_IGN);
}

// Each client holds a socket to each replica, and the usual soft limit is 1,024.
void RaiseFileLimit() {
  rlimit limit = {};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

std::string NowInUtc() {
  const std::time_t now = std::time(nullptr);
  std::tm parts = {};
  std::array<char, 32> text = {};
  std::strftime(text.data(), text.size(), "%FT%TZ", gmtime_r(&now, &parts));
  return text.data();
}

int Main(int argc, const char* const* argv) {
  Report report = {.started_at = NowInUtc()};
  if (const auto status = ReadCommandLine(argc, argv, report.settings)) return *status;
  if (const Status outputs = CheckOutputs(report.settings); !outputs.ok()) {
    return ReportFailure(outputs);
  }
  RaiseFileLimit();
  StatusOr<Workload> workload = PrepareWorkload(report);
  if (!workload.ok()) return ReportFailure(workload.status());

  CatchInterrupts();
  const Status ran = RunExperiment(*std::move(workload), interrupted, report);
  const Status written = report.runs.empty() ? Status() : WriteReports(report);
  if (!ran.ok()) return ReportFailure(ran);
  if (!written.ok()) return ReportFailure(written);
  // This is the status that a shell reports for a program that the signal ended.
  return report.interrupted ? 128 + interrupting_signal : ExitStatusOf(report);
}

}  // namespace
}  // namespace trihit::load

int main(int argc, char** argv) { return trihit::load::Main(argc, argv); }
