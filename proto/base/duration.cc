#include "proto/base/duration.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

struct Unit {
  std::string_view name;
  double nanoseconds;
};

// The first name that matches is taken, so "ms" and "min" come before "m".
constexpr std::array<Unit, 8> kUnits = {{{"ns", 1},
                                         {"us", 1e3},
                                         {"µs", 1e3},
                                         {"ms", 1e6},
                                         {"s", 1e9},
                                         {"min", 60e9},
                                         {"m", 60e9},
                                         {"h", 3600e9}}};
constexpr std::chrono::nanoseconds kMaxDuration = std::chrono::weeks(1);

}  // namespace

StatusOr<std::chrono::nanoseconds> ParseDuration(std::string_view text) {
  if (text == "0") return std::chrono::nanoseconds(0);
  double total = 0;
  const std::string lower = ToLower(text);
  std::string_view rest = lower;
  do {
    double amount = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), amount);
    rest.remove_prefix(end - rest.data());
    SkipSpace(rest);
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const Unit& u) { return rest.starts_with(u.name); });
    if (error != std::errc() || !(amount >= 0) || unit == kUnits.end()) {
      return InvalidArgument("{} is not a duration such as 500us, 2ms, 1.5s or 10m", Quoted(text));
    }
    total += amount * unit->nanoseconds;
    rest.remove_prefix(unit->name.size());
    SkipSpace(rest);
  } while (!rest.empty());
  if (total > static_cast<double>(kMaxDuration.count())) {
    return InvalidArgument("{} is longer than the limit of a week", Quoted(text));
  }
  return std::chrono::nanoseconds(std::llround(total));
}

}  // namespace trihit
