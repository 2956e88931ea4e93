// Reads and writes numbers and durations as people type them.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// Parses a float or a double with correct rounding. It accepts "inf" but not "nan".
template <typename Number>
StatusOr<Number> ParseNumber(std::string_view text);

// Rounds to three digits, as in "82.5 us" or "1.2 s".
std::string FormatDuration(std::chrono::nanoseconds duration);

// Groups the digits, as in "1,048,576".
std::string FormatCount(uint64_t count);

// Adds the noun and its plural, as in "1 tick" or "2,400 ticks".
std::string Counted(uint64_t count, std::string_view noun);

}  // namespace trihit
