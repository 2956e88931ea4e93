#include "tests/support/processes/server_process.h"

#include <csignal>
#include <stdexcept>

namespace trihit::testing {
namespace {

// Of a flag given twice, trihitd takes the last.
std::vector<std::string> Command(const std::vector<std::string>& flags) {
  std::vector<std::string> command = {
      ProgramPath("trihitd"), "--listen", "127.0.0.1:0", "--drain-delay", "0s",
      "--request-timeout",    "1m"};
  command.insert(command.end(), flags.begin(), flags.end());
  return command;
}

// Empty until the line is whole.
std::string RestOfLine(const std::string& text, std::string_view start) {
  const size_t found = text.find(start);
  const size_t end = text.find('\n', found);
  if (end == std::string::npos) return "";
  return text.substr(found + start.size(), end - found - start.size());
}

}  // namespace

ServerProcess::ServerProcess(const std::vector<std::string>& flags, const ProcessOptions& options)
    : Process(Command(flags), options) {
  Eventually([&] {
    address_ = RestOfLine(out(), "listening on ");
    return !address_.empty() || !running();
  });
  if (address_.empty()) throw std::runtime_error("trihitd did not start. It wrote:\n" + err());
}

std::string ServerProcess::metrics_address() const { return RestOfLine(out(), "metrics on "); }

int ServerProcess::Stop() {
  Signal(SIGTERM);
  return Wait();
}

int ServerProcess::Kill() {
  Signal(SIGKILL);
  return Wait();
}

}  // namespace trihit::testing
