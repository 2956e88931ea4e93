#pragma once

#include <string>

#include "server/service/settings.h"
#include "trihit/status.h"

namespace trihit {

struct Invocation {
  Settings settings;
  // The text for --help or --version. If it is not empty, print it instead of serving.
  std::string printout;
};

// Takes each setting from the first that has it: the flags, the TRIHIT_* variables, the --config
// file, the defaults. A failure is wrong usage.
StatusOr<Invocation> ParseInvocation(int argc, const char* const* argv);

}  // namespace trihit
