#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "client/load/settings.h"
#include "trihit/status.h"

namespace trihit::load {

// Parses one kind, or weighted kinds such as "ground=3,raycast=1". The default weight is 1.
StatusOr<std::vector<KindShare>> ParseMix(std::string_view text);

// Returns the status to exit with if there is nothing to run.
std::optional<int> ReadCommandLine(int argc, const char* const* argv, Settings& settings);

}  // namespace trihit::load
