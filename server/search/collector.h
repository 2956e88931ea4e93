// A collector decides which hits of each item are kept. Hits are totally ordered, with ties broken
// by index, so the answer does not depend on the order in which a traversal finds them.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "server/search/search.h"

namespace trihit {

// Keeps each item's least hit. A Hit may be as small as a triangle's index.
template <typename Hit>
class LeastCollector {
 public:
  // `none` stands for a miss, and every hit is less.
  explicit LeastCollector(size_t item_count, Hit none = std::numeric_limits<Hit>::max()) {
    std::fill_n(best_.begin(), item_count, none);
  }

  // A traversal may skip the hits that lie behind a certain one only if this is true.
  static constexpr bool KeepsOneHit() { return true; }

  bool Accepts(uint32_t item, const Hit& hit) const { return hit < best_[item]; }
  void Add(uint32_t item, const Hit& hit) { best_[item] = std::min(best_[item], hit); }
  const Hit& best(size_t item) const { return best_[item]; }

 private:
  std::array<Hit, kBatchItems> best_;
};

// A hit of a shape. The key orders the hits, and the value is the distance that is reported.
struct ShapeHit {
  double key;
  float value;
  uint32_t id;

  bool operator<(const ShapeHit& other) const {
    return key < other.key || (key == other.key && id < other.id);
  }
};

// Keeps each item's closest hit, and the bound by which a traversal of the BVH prunes.
class ClosestCollector {
 public:
  ClosestCollector(size_t item_count, float max_key)
      : hits_(item_count, {kInfinity, kNoValue, UINT32_MAX}), item_count_(item_count) {
    std::fill_n(bounds_.begin(), item_count, max_key);
  }

  // No hit with a greater key will be kept.
  float Bound(uint32_t item) const { return bounds_[item]; }
  // Says that some hit, which is yet to be added, has a key of at most `key`.
  void AddUpperBound(uint32_t item, float key) { bounds_[item] = std::min(bounds_[item], key); }

  bool Accepts(uint32_t item, const ShapeHit& hit) const { return hits_.Accepts(item, hit); }
  // A NaN key is a miss, and changes nothing.
  void Add(uint32_t item, const ShapeHit& hit) {
    if (!Accepts(item, hit)) return;
    hits_.Add(item, hit);
    AddUpperBound(item, static_cast<float>(hit.key));
  }

  double key(size_t item) const { return hits_.best(item).key; }

  void Write(const ResultView out) const {
    static_assert(Outcome::Hit(UINT32_MAX) == Outcome::Miss());
    for (size_t item = 0; item < item_count_; ++item) {
      const ShapeHit& hit = hits_.best(item);
      out.outcomes[item] = Outcome::Hit(hit.id);
      out.distances[item] = hit.value;
    }
  }

 private:
  LeastCollector<ShapeHit> hits_;
  std::array<float, kBatchItems> bounds_;
  size_t item_count_;
};

}  // namespace trihit
