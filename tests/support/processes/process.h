// Running programs from tests and benchmarks. What cannot be set up throws, which fails the test.

#pragma once

#include <sys/types.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {

// Only a test that is failing waits this long, even in a sanitized build on a busy machine.
inline constexpr std::chrono::seconds kPatience{150};

// Polls `condition`, and returns whether it came true in time.
bool Eventually(const std::function<bool()>& condition);

// The path of one of this build's programs, such as "trihitd".
std::string ProgramPath(std::string_view name);

struct ProcessOptions {
  std::string input = {};
  // NAME=value entries, added to this process's environment less its TRIHIT_* variables.
  std::vector<std::string> environment = {};
  // The working directory; this process's if empty.
  std::string directory = {};
};

// A child process, killed at the end of the scope if it still runs.
class Process {
 public:
  // `arguments[0]` is a path, or a name on PATH.
  explicit Process(const std::vector<std::string>& arguments, const ProcessOptions& options = {});
  ~Process();

  pid_t pid() const { return pid_; }
  bool running();
  // SIGSTOP and SIGKILL have taken effect on every thread when this returns. For a signal that the
  // program handles itself, wait for what it does in response.
  void Signal(int signal);

  // The exit status, or 128 plus the signal that ended it. Throws if it has not ended in time.
  int Wait();

  // All that it has written so far to standard output and standard error.
  std::string out() const { return ReadFile(files_ / "out"); }
  std::string err() const { return ReadFile(files_ / "err"); }

  // A number from /proc/PID/status, such as "Threads" or "VmRSS" (in KiB).
  long ProcStatus(std::string_view field) const;

 private:
  TempDir files_;
  pid_t pid_ = 0;
  std::optional<int> status_;
};

struct ProcessResult {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a program to its end.
ProcessResult RunProgram(const std::vector<std::string>& arguments,
                         const ProcessOptions& options = {});

}  // namespace trihit::testing
