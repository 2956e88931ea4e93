// Judging a measurement: can it be trusted, and is it good enough?

#ifndef TRIHIT_CLIENT_LOAD_RUN_VERDICT_H_
#define TRIHIT_CLIENT_LOAD_RUN_VERDICT_H_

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

  // Why the figures describe the tester rather than the server. Absent for a valid run.
  std::optional<std::string> invalid_because;
  std::vector<Check> checks;
};

Verdict Judge(const Load& load, const Thresholds& thresholds, const Measurement& measurement);

// Rounds down, to at most three decimals, so that only all is "100%". Only none is "0%".
std::string FormatPercent(double share);

}  // namespace trihit::load

#endif  // TRIHIT_CLIENT_LOAD_RUN_VERDICT_H_
