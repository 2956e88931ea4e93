// The layout is that of Gil Tene's HdrHistogram: each power of two is cut into equal buckets.

#include "client/load/run/histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace trihit::load {
namespace {

constexpr int kBucketBits = 7;
constexpr uint64_t kBucketsPerOctave = uint64_t{1} << kBucketBits;
// This is 13 days, which is longer than any timeout.
constexpr uint64_t kLargestNanoseconds = (uint64_t{1} << 50) - 1;

size_t BucketOf(uint64_t nanoseconds) {
  const uint64_t shift = std::bit_width(nanoseconds >> (kBucketBits + 1));
  return shift * kBucketsPerOctave + (nanoseconds >> shift);
}

Duration MiddleOf(size_t bucket) {
  const uint64_t shift = std::max<uint64_t>(bucket / kBucketsPerOctave, 1) - 1;
  return Duration((2 * (bucket - shift * kBucketsPerOctave) + 1) << shift >> 1);
}

}  // namespace

uint64_t Rank(double fraction, uint64_t count) {
  // The factor keeps a product such as 0.999 * 1000 from being rounded up past a whole number.
  return static_cast<uint64_t>(std::ceil(fraction * static_cast<double>(count) * (1 - 1e-15)));
}

Histogram::Histogram() : buckets_(BucketOf(kLargestNanoseconds) + 1) {}

void Histogram::Add(Duration value) {
  value = std::max(value, Duration(0));
  ++buckets_[BucketOf(std::min<uint64_t>(value.count(), kLargestNanoseconds))];
  ++count_;
  total_seconds_ += Seconds(value);
  min_ = std::min(min_, value);
  max_ = std::max(max_, value);
}

Duration Histogram::AtRank(uint64_t rank) const {
  if (rank >= count_) return max_;
  if (rank <= 1) return min_;
  size_t bucket = 0;
  for (uint64_t seen = buckets_[0]; seen < rank;) seen += buckets_[++bucket];
  return std::clamp(MiddleOf(bucket), min_, max_);
}

bool Histogram::Supports(double fraction) const {
  return fraction == 1 ? count_ > 0 : count_ - Rank(fraction, count_) >= kMinSamplesBeyond;
}

}  // namespace trihit::load
