#include "client/load/run/verdict.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/common/quantities.h"
#include "client/load/run/recorder.h"

namespace trihit::load {
namespace {

constexpr double kMostLateSends = 0.01;
constexpr double kMostBusy = 0.9;

std::optional<std::string> WhyInvalid(const Load& load, const Measurement& measurement) {
  const double late = Share(measurement.late_sends, measurement.ticks.planned);
  if (!load.closed_loop && late > kMostLateSends) {
    return fmt::format("the tester fell behind, and sent {} of its ticks more than {} late",
                       FormatPercent(late), FormatDuration(LateSendLimit(load)));
  }
  if (measurement.receiver_busy > kMostBusy) {
    return fmt::format(
        "the tester fell behind: a receiving thread was busy or waited for a core {:.0f}% of the "
        "time",
        100 * measurement.receiver_busy);
  }
  if (measurement.cores_busy > kMostBusy) {
    return fmt::format("the tester fell behind: its threads used {:.0f}% of the cores that it has",
                       100 * measurement.cores_busy);
  }
  return std::nullopt;
}

// A request without an answer counts as slower than any with one.
Check CheckLatency(const Percentile& percentile, Duration limit, const Measurement& measurement) {
  Check check = {.name = ThresholdName(percentile), .limit = FormatDuration(limit)};
  const uint64_t rank = Rank(percentile.fraction, measurement.ticks.planned);
  if (rank == 0 || rank > measurement.ticks.answered) {
    check.measured = "no answer";
    return check;
  }
  const Duration latency = measurement.from_planned_send.AtRank(rank);
  check.measured = FormatDuration(latency);
  check.passed = latency <= limit;
  return check;
}

Check CheckCount(std::string name, uint64_t limit, uint64_t count) {
  return {std::move(name), FormatCount(limit), FormatCount(count), count <= limit};
}

}  // namespace

bool Verdict::passed() const { return std::ranges::all_of(checks, &Check::passed); }

Verdict Judge(const Load& load, const Thresholds& thresholds, const Measurement& measurement) {
  Verdict verdict = {.invalid_because = WhyInvalid(load, measurement)};
  std::vector<Check>& checks = verdict.checks;
  const TickCounts& ticks = measurement.ticks;
  if (const auto& percent = thresholds.min_on_time_percent) {
    checks.push_back({"min-on-time", fmt::format("{}%", *percent),
                      FormatPercent(ticks.on_time_share()),
                      ticks.planned > 0 && ticks.on_time >= Rank(*percent / 100, ticks.planned)});
  }
  for (size_t i = 0; i < kPercentiles.size(); ++i) {
    if (const auto& limit = thresholds.max_latency[i]) {
      checks.push_back(CheckLatency(kPercentiles[i], *limit, measurement));
    }
  }
  if (const auto& limit = thresholds.max_missed_run) {
    checks.push_back(CheckCount("max-missed-run", *limit, measurement.longest_missed_run));
  }
  if (const auto& limit = thresholds.max_failed) {
    checks.push_back(CheckCount("max-failed", *limit, ticks.failed()));
  }
  return verdict;
}

std::string FormatPercent(double share) {
  if (share > 0 && share < 1e-5) return "<0.001%";
  const double steps = share > 0.01 && share < 0.99 ? 1e3 : 1e5;
  return fmt::format("{:g}%", std::floor(share * steps + 1e-9) / steps * 100);
}

}  // namespace trihit::load
