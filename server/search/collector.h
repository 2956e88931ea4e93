// A collector decides which hits of each item are kept. Hits are totally ordered, with ties broken
// by index, so the answer does not depend on the order in which a traversal finds them.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <span>

#include "server/search/scratch.h"
#include "server/search/search.h"

namespace trihit {

// Keeps each item's least hit, for hits that are plain integers. The greatest integer is a miss.
template <typename Hit>
class LeastCollector {
 public:
  explicit LeastCollector(size_t item_count) {
    std::fill_n(best_.begin(), item_count, std::numeric_limits<Hit>::max());
  }

  // A traversal may skip the hits that lie behind a certain one only if this is true.
  static constexpr bool KeepsOneHit() { return true; }

  bool Accepts(uint32_t item, Hit hit) const { return hit < best_[item]; }
  void Add(uint32_t item, Hit hit) { best_[item] = std::min(best_[item], hit); }
  Hit best(size_t item) const { return best_[item]; }

 private:
  std::array<Hit, kBatchItems> best_;
};

// The key orders the hits, and the value is the distance or height that is reported.
struct ShapeHit {
  double key;
  float value;
  HitId id;

  bool operator<(const ShapeHit& other) const {
    return key < other.key || (key == other.key && id < other.id);
  }
};

// Keeps each item's Search::max_hits closest hits in order, and the bound by which a traversal
// prunes.
class ClosestCollector {
 public:
  static constexpr bool kStopsAtFirstHit = false;

  ClosestCollector(const Search& search, size_t item_count, float max_key)
      : max_hits_(search.max_hits) {
    const size_t count = item_count * max_hits_;
    if (count > few_hits_.size()) many_hits_.Reserve(count);
    hits_ = {count > few_hits_.size() ? many_hits_.data() : few_hits_.data(), count};
    std::ranges::fill(hits_, ShapeHit{kInfinity, kNoValue, UINT64_MAX});
    std::fill_n(bounds_.begin(), item_count, max_key);
  }
  ClosestCollector(const ClosestCollector&) = delete;
  ClosestCollector& operator=(const ClosestCollector&) = delete;

  bool KeepsOneHit() const { return max_hits_ == 1; }

  // No hit with a greater key will be kept.
  float Bound(uint32_t item) const { return bounds_[item]; }
  // Says that some hit, which is yet to be added, has a key of at most `key`.
  void AddUpperBound(uint32_t item, float key) {
    if (KeepsOneHit()) Tighten(item, key);
  }

  bool Accepts(uint32_t item, const ShapeHit& hit) const { return hit < *Last(item); }
  // A NaN key is a miss, and changes nothing. No hit may be added twice.
  void Add(uint32_t item, const ShapeHit& hit) {
    ShapeHit* const last = Last(item);
    if (!(hit < *last)) return;
    ShapeHit* place = last;
    for (ShapeHit* const first = last + 1 - max_hits_; place != first && hit < place[-1]; --place)
      *place = place[-1];
    *place = hit;
    Tighten(item, static_cast<float>(last->key));
  }

  // Each item has Search::max_hits entries, as in the result.
  const ShapeHit& entry(size_t i) const { return hits_[i]; }

  // `values` is the result's column for them, or null.
  void Write(const Search search, float* values) const {
    for (size_t i = 0; i < hits_.size(); ++i) {
      search.WriteHit(i, hits_[i].id);
      if (values != nullptr) values[i] = hits_[i].value;
    }
  }

 private:
  ShapeHit* Last(uint32_t item) const { return &hits_[(item + 1) * max_hits_ - 1]; }
  void Tighten(uint32_t item, float key) { bounds_[item] = std::min(bounds_[item], key); }

  size_t max_hits_;
  std::span<ShapeHit> hits_;
  std::array<ShapeHit, 8> few_hits_;
  // A batch's hits are too many for the stack.
  Scratch<ShapeHit> many_hits_;
  std::array<float, kBatchItems> bounds_;
};

// Ends an item's search with the first leaf that has a hit.
class AnyCollector : public ClosestCollector {
 public:
  static constexpr bool kStopsAtFirstHit = true;

  using ClosestCollector::ClosestCollector;

  bool HasHit(uint32_t item) const { return entry(item).key < kInfinity; }
};

// Hands the integer hits that a grid finds in one mesh on to a ClosestCollector.
template <typename Hit, ShapeHit (*kExpand)(Hit hit, uint32_t instance)>
struct ExpandingCollector {
  ClosestCollector& hits;
  uint32_t instance;

  bool KeepsOneHit() const { return hits.KeepsOneHit(); }
  bool Accepts(uint32_t item, Hit hit) const {
    return IsHit(hit) && hits.Accepts(item, kExpand(hit, instance));
  }
  void Add(uint32_t item, Hit hit) {
    if (IsHit(hit)) hits.Add(item, kExpand(hit, instance));
  }

  static bool IsHit(Hit hit) { return hit != std::numeric_limits<Hit>::max(); }
};

}  // namespace trihit
