#include "client/cli/flag_values.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "client/common/quantities.h"
#include "client/formats/text/number_reader.h"
#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit::cli {

StatusOr<std::string> ParsePath(std::string_view path,
                                std::span<const std::string_view> extensions) {
  if (path.empty()) return InvalidArgument("the name is empty");
  const std::string extension = ToLower(std::filesystem::path(path).extension().string());
  if (extensions.empty() || std::ranges::count(extensions, extension) > 0) return std::string(path);
  return InvalidArgument("{} must end in {}", Quoted(path), fmt::join(extensions, " or "));
}

StatusOr<double> ParseScale(std::string_view text) {
  StatusOr<double> scale = ParseNumber<double>(text);
  if (!scale.ok() || (*scale > 0 && std::isfinite(*scale))) return scale;
  return InvalidArgument("{} is not a positive number such as 0.01", Quoted(text));
}

template <size_t kCount>
StatusOr<std::array<double, kCount>> ParseNumbers(std::string_view text) {
  const std::vector<std::string_view> items = SplitList(text);
  std::array<double, kCount> numbers = {};
  for (size_t i = 0; i < kCount; ++i) {
    const StatusOr<double> number = ParseNumber<double>(items.size() == kCount ? items[i] : "");
    if (!number.ok() || !std::isfinite(*number))
      return InvalidArgument("{} is not {} numbers with commas between", Quoted(text), kCount);
    numbers[i] = *number;
  }
  return numbers;
}
template StatusOr<std::array<double, 2>> ParseNumbers<2>(std::string_view);
template StatusOr<std::array<double, 3>> ParseNumbers<3>(std::string_view);

StatusOr<float> ParseHeight(std::string_view text) {
  StatusOr<float> height = ParseNumber<float>(text);
  if (!height.ok() || IsValidCoordinate(*height)) return height;
  return InvalidArgument("{} is beyond +-1e9", Quoted(text));
}

StatusOr<int> ParsePictureSize(std::string_view text) {
  constexpr int kSmallest = 200;
  constexpr int kLargest = 4096;
  const int64_t size = ParseInteger(text).value_or(0);
  if (size >= kSmallest && size <= kLargest) return static_cast<int>(size);
  return InvalidArgument("{} is not a whole number from {} to {}", Quoted(text), kSmallest,
                         kLargest);
}

StatusOr<std::array<Vec2, 2>> ParseRegion(std::string_view text) {
  std::vector<float> at;
  for (const std::string_view item : SplitList(text))
    at.push_back(formats::ParseFloat(item).value_or(NAN));
  if (at.size() != 4 || !std::ranges::all_of(at, IsValidCoordinate) || at[0] == at[2] ||
      at[1] == at[3]) {
    return InvalidArgument("{} is not two opposite corners, such as -10,-10,10,10", Quoted(text));
  }
  return std::array{Vec2{std::min(at[0], at[2]), std::min(at[1], at[3])},
                    Vec2{std::max(at[0], at[2]), std::max(at[1], at[3])}};
}

}  // namespace trihit::cli
