#include "client/common/exit_status.h"

#include <cerrno>
#include <cstdio>
#include <string>

#include "proto/base/text.h"

namespace trihit {
namespace {

void Report(std::string_view message) {
  std::string text = Printable(program_invocation_short_name) + ": ";
  while (!message.empty()) {
    const std::string_view line = message.substr(0, message.find('\n'));
    text += Printable(line) + '\n';
    message.remove_prefix(std::min(line.size() + 1, message.size()));
  }
  // Flushing first keeps the answers before the message when both streams go to one place.
  std::fflush(stdout);
  std::fputs(text.c_str(), stderr);
}

}  // namespace

void ReportWarning(std::string_view message) { Report("warning: " + std::string(message)); }

int ReportFailure(const Status& failure) {
  Report(failure.ToString());
  return kExitFailed;
}

int ReportUsageError(std::string_view message) {
  Report(message);
  return kExitUsage;
}

}  // namespace trihit
