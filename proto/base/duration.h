#pragma once

#include <chrono>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// Reads a duration of up to a week, such as "250us", "1.5 S" or "1m30s". Only "0" needs no unit.
StatusOr<std::chrono::nanoseconds> ParseDuration(std::string_view text);

}  // namespace trihit
