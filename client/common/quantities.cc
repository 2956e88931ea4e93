#include "client/common/quantities.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

struct Unit {
  std::string_view name;
  double nanoseconds;
};

// "ms" and "min" stand before "m", which starts them.
constexpr std::array<Unit, 8> kUnits = {{{"ns", 1},
                                         {"us", 1e3},
                                         {"µs", 1e3},
                                         {"ms", 1e6},
                                         {"s", 1e9},
                                         {"min", 60e9},
                                         {"m", 60e9},
                                         {"h", 3600e9}}};
constexpr std::chrono::nanoseconds kMaxDuration = std::chrono::weeks(1);

void SkipSpaces(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
}

}  // namespace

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

StatusOr<std::chrono::nanoseconds> ParseDuration(std::string_view text) {
  if (text == "0") return std::chrono::nanoseconds(0);
  double total = 0;
  std::string_view rest = text;
  do {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), amount);
    rest.remove_prefix(end - rest.data());
    SkipSpaces(rest);
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const Unit& u) { return rest.starts_with(u.name); });
    if (error != std::errc() || !(amount >= 0) || unit == kUnits.end()) {
      return InvalidArgument("{} is not a duration such as 500us, 2ms, 1.5s or 10m", Quoted(text));
    }
    total += amount * unit->nanoseconds;
    rest.remove_prefix(unit->name.size());
    SkipSpaces(rest);
  } while (!rest.empty());
  if (total > static_cast<double>(kMaxDuration.count())) {
    return InvalidArgument("{} is longer than the limit of a week", Quoted(text));
  }
  return std::chrono::nanoseconds(std::llround(total));
}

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
