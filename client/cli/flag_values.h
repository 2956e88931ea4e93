// The values of flags that only trihit has.

#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit::cli {

// Accepts any path if there are no `extensions`.
StatusOr<std::string> ParsePath(std::string_view path,
                                std::span<const std::string_view> extensions);
StatusOr<double> ParseScale(std::string_view text);
// Parses finite numbers with commas between, such as an origin's X,Y,Z.
template <size_t kCount>
StatusOr<std::array<double, kCount>> ParseNumbers(std::string_view text);
StatusOr<float> ParseHeight(std::string_view text);
StatusOr<int> ParsePictureSize(std::string_view text);
// Accepts any two opposite corners, and returns the lowest and the highest.
StatusOr<std::array<Vec2, 2>> ParseRegion(std::string_view text);

}  // namespace trihit::cli
