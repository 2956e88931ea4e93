#include "client/common/quantities.h"

#include <charconv>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {

template <typename Number>
StatusOr<Number> ParseNumber(std::string_view text) {
  const char* const last = text.data() + text.size();
  Number number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), last, number);
  if (error == std::errc::result_out_of_range) {
    return InvalidArgument("{} is too large, or too close to 0", Quoted(text));
  }
  if (error != std::errc() || end != last || std::isnan(number)) {
    return InvalidArgument("{} is not a number such as 2 or 0.25", Quoted(text));
  }
  return number;
}

template StatusOr<float> ParseNumber(std::string_view);
template StatusOr<double> ParseNumber(std::string_view);

std::string FormatDuration(std::chrono::nanoseconds duration) {
  auto amount = static_cast<double>(duration.count());
  if (amount == 0) return "0";
  for (const std::string_view unit : {"ns", "us", "ms", "s"}) {
    if (std::abs(amount) < 999.5) return fmt::format("{:.3g} {}", amount, unit);
    amount /= 1000;
  }
  return fmt::format("{:.0f} s", amount * 1000);
}

std::string FormatCount(uint64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string Counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", FormatCount(count), noun, count == 1 ? "" : "s");
}

}  // namespace trihit
