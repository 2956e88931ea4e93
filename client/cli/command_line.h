#ifndef TRIHIT_CLIENT_CLI_COMMAND_LINE_H_
#define TRIHIT_CLIENT_CLI_COMMAND_LINE_H_

#include "client/cli/output/output.h"

namespace trihit::cli {

// Parses the arguments and runs the command that they name. Returns the exit status.
int RunCommandLine(int argc, const char* const* argv, Output& out);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_COMMAND_LINE_H_
