// Numbers and durations, as people type and read them.

#ifndef TRIHIT_CLIENT_COMMON_QUANTITIES_H_
#define TRIHIT_CLIENT_COMMON_QUANTITIES_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// For float and double, correctly rounded. "inf" is a number; "nan" is not.
template <typename Number>
StatusOr<Number> ParseNumber(std::string_view text);

// To three digits, such as "82.5 us" or "1.2 s".
std::string FormatDuration(std::chrono::nanoseconds duration);

// Such as "1,048,576".
std::string FormatCount(uint64_t count);

// Such as "1 tick" or "2,400 ticks".
std::string Counted(uint64_t count, std::string_view noun);

}  // namespace trihit

#endif  // TRIHIT_CLIENT_COMMON_QUANTITIES_H_
