#include <csignal>
#include <new>

#include "client/cli/command_line.h"
#include "client/common/exit_status.h"

int main(int argc, char** argv) try {
  std::signal(SIGPIPE, SIG_IGN);  // Output sees a closed pipe for itself.
  trihit::cli::Output out;
  const int exit_status = trihit::cli::RunCommandLine(argc, argv, out);
  out.Flush();
  return out.status().ok() ? exit_status : trihit::ReportFailure(out.status());
} catch (const std::bad_alloc&) {
  return trihit::ReportFailure({trihit::StatusCode::kResourceExhausted, "out of memory"});
}
