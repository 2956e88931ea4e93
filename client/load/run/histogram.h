#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

namespace trihit::load {

using Duration = std::chrono::nanoseconds;

inline double Seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
inline Duration FromSeconds(double seconds) {
  return std::chrono::round<Duration>(std::chrono::duration<double>(seconds));
}

struct Percentile {
  std::string_view key;  // In JSON and in flags.
  std::string_view label;
  double fraction;
};

inline constexpr std::array<Percentile, 6> kPercentiles = {{{"p50", "p50", 0.5},
                                                            {"p90", "p90", 0.9},
                                                            {"p99", "p99", 0.99},
                                                            {"p999", "p99.9", 0.999},
                                                            {"p9999", "p99.99", 0.9999},
                                                            {"max", "max", 1}}};

// A percentile with fewer samples than this above it is mostly noise.
inline constexpr uint64_t kMinSamplesBeyond = 10;

// Returns the rank, counted from 1, of the first sample that has `fraction` of them at or below it.
uint64_t Rank(double fraction, uint64_t count);

// Holds any number of durations in 45 KiB, each to within 0.4%. The extremes are kept exactly.
class Histogram {
 public:
  Histogram();

  // A negative value counts as 0.
  void Add(Duration value);

  uint64_t count() const { return count_; }
  double total_seconds() const { return total_seconds_; }
  Duration max() const { return max_; }

  // Both are 0 while there are no samples.
  Duration AtRank(uint64_t rank) const;
  Duration At(double fraction) const { return AtRank(Rank(fraction, count_)); }

  // Whether there are enough samples for At(fraction) to mean much. The maximum needs only one.
  bool Supports(double fraction) const;

 private:
  std::vector<uint64_t> buckets_;
  uint64_t count_ = 0;
  double total_seconds_ = 0;
  Duration min_ = Duration::max();
  Duration max_{0};
};

}  // namespace trihit::load
