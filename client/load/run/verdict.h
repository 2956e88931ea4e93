// Judges whether a measurement can be trusted, and whether it meets the thresholds.

#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/load/run/measurement.h"
#include "client/load/settings.h"

namespace trihit::load {

struct Check {
  std::string name;  // The flag, without its dashes.
  std::string limit;
  std::string measured;
  bool passed = false;
};

struct Verdict {
  bool passed() const;

  // Says why the figures describe the tester rather than the server. It is absent for a valid run.
  std::optional<std::string> invalid_because;
  std::vector<Check> checks;
};

Verdict Judge(const Load& load, const Thresholds& thresholds, const Measurement& measurement);

// Rounds down to at most three decimals, so "100%" means every one. Only 0 is shown as "0%".
std::string FormatPercent(double share);

}  // namespace trihit::load
