#include "tests/support/processes/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>
#include <thread>

namespace trihit::testing {
namespace {

std::vector<char*> NullTerminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// `entries`, and whatever else this process has.
std::vector<std::string> Environment(std::vector<std::string> entries) {
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view entry = *next;
    const std::string_view name = entry.substr(0, entry.find('=') + 1);
    const auto is_same = [name](const std::string& given) { return given.starts_with(name); };
    if (!name.starts_with("TRIHIT_") && std::ranges::none_of(entries, is_same))
      entries.emplace_back(entry);
  }
  return entries;
}

}  // namespace

bool Eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + kPatience;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(3));
  }
  return true;
}

std::string ProgramPath(std::string_view name) {
  return std::filesystem::path(TRIHIT_BIN_DIR) / name;
}

Process::Process(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  const auto redirect = [&](int descriptor, const std::string& path, int flags) {
    posix_spawn_file_actions_addopen(&actions, descriptor, path.c_str(), flags, 0);
  };
  redirect(STDIN_FILENO, files_.Write("in", options.input), O_RDONLY);
  redirect(STDOUT_FILENO, files_.Write("out", ""), O_WRONLY | O_APPEND);
  redirect(STDERR_FILENO, files_.Write("err", ""), O_WRONLY | O_APPEND);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  if (!options.directory.empty()) {
    posix_spawn_file_actions_addchdir_np(&actions, options.directory.c_str());
  }
  const std::vector<std::string> environment = Environment(options.environment);
  const int error =
      posix_spawnp(&pid_, arguments[0].c_str(), &actions, nullptr, NullTerminated(arguments).data(),
                   NullTerminated(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::runtime_error("cannot run " + arguments[0] + ": " + strerror(error));
}

Process::~Process() {
  if (!running()) return;
  kill(pid_, SIGKILL);
  waitpid(pid_, nullptr, 0);
}

bool Process::running() {
  int raw = 0;
  if (!status_ && waitpid(pid_, &raw, WNOHANG) == pid_) {
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return !status_;
}

void Process::Signal(int signal) {
  if (!running()) return;
  kill(pid_, signal);
  if (signal != SIGSTOP && signal != SIGKILL) return;
  // WNOWAIT leaves the exit status for running() to collect.
  const int changes = WEXITED | WNOWAIT | (signal == SIGSTOP ? WSTOPPED : 0);
  for (siginfo_t info; waitid(P_PID, pid_, &info, changes) != 0 && errno == EINTR;) {
  }
}

int Process::Wait() {
  if (Eventually([&] { return !running(); })) return *status_;
  throw std::runtime_error("the process did not end in time. It wrote:\n" + out() + err());
}

long Process::ProcStatus(std::string_view field) const {
  const std::string status = ReadFile("/proc/" + std::to_string(pid_) + "/status");
  const std::string label = std::string("\n").append(field).append(":");
  const size_t found = status.find(label);
  if (found == std::string::npos) throw std::runtime_error("the process has no" + label);
  return std::stol(status.substr(found + label.size()));
}

ProcessResult RunProgram(const std::vector<std::string>& arguments, const ProcessOptions& options) {
  Process process(arguments, options);
  const int status = process.Wait();
  return {status, process.out(), process.err()};
}

}  // namespace trihit::testing
