// The values that flags take. Each failure says what would have worked.

#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "trihit/status.h"

namespace trihit {

// true, false, yes, no, on, off, 1 or 0, in any case.
StatusOr<bool> ParseSwitch(std::string_view text);

StatusOr<size_t> ParseCount(std::string_view text, size_t most);

// Such as 512MiB or 1.5GB; bytes without a unit.
StatusOr<uint64_t> ParseSize(std::string_view text);

// Such as 250ms or 5s.
StatusOr<std::chrono::microseconds> ParseTimeSpan(std::string_view text,
                                                  std::chrono::microseconds least,
                                                  std::chrono::microseconds most);

struct ConfigLine {
  int number = 0;
  // As a flag is named, without the leading dashes.
  std::string name;
  std::string value;
};

// Lines of `name = value`. A value may be in quotes, and # starts a comment.
StatusOr<std::vector<ConfigLine>> ParseConfig(std::string_view text);

}  // namespace trihit
