// Finds each item's best triangle: the least key, and among equals the lowest index.
//
// Float tests bracket each triangle's key, and only shortlist those that could be best. One scalar
// function then settles each key. So the answer depends neither on the SIMD target nor on the order
// in which triangles are met.
//
// A Kind has:
//   const Item* items
//   float first_bound(item)           No greater key counts.
//   Bracket Test(item, block, lane)   For the vector of triangles that starts at `lane`.
//   optional<Settled> Settle(Item, corners, passage)
//   Settled QuickSettle(Item, corners)  The same bits for Passage::kThrough, or a key of NaN.

#if defined(TRIHIT_SERVER_INDEX_KERNELS_SHORTLIST_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_INDEX_KERNELS_SHORTLIST_INL_H_
#undef TRIHIT_SERVER_INDEX_KERNELS_SHORTLIST_INL_H_
#else
#define TRIHIT_SERVER_INDEX_KERNELS_SHORTLIST_INL_H_
#endif

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "server/index/kernels/cover_tests-inl.h"
#include "server/index/kernels/lanes-inl.h"
#include "server/index/kernels/rows.h"
#include "server/index/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct Bracket {
  // Lanes outside `possible` are misses. In the others, a hit's key is at least `lower`.
  Mask possible;
  Floats lower;
  // If this is within the first bound, the lane is a hit with a key of at most this.
  Floats upper;
  // Whether the line that Settle asks about passes through the triangle.
  Verdict passage;
};

struct Settled {
  double key;
  float value;
};

template <typename Kind>
class Shortlist {
 public:
  Shortlist(Search& search, const Kind& kind, size_t item_count) : search_(search), kind_(kind) {
    for (uint32_t item = 0; item < item_count; ++item) {
      bounds_[item] = kind.first_bound(item);
      best_keys_[item] = kInfinity;
      search.outcomes[item] = Outcome::Miss();
      search.values[item] = kNoValue;
    }
  }

  // No triangle with a greater key can be the item's best.
  float bound(uint32_t item) const { return bounds_[item]; }

  // Each leaf is for its own item.
  HWY_INLINE void Offer(std::span<const BvhRef> leaves, const uint32_t* items) {
    const Bvh& bvh = search_.index.bvh;
    for (const BvhRef leaf : leaves.first(std::min(leaves.size(), prefetch_.look_ahead())))
      prefetch_(bvh.leaf(leaf));
    for (size_t first = 0; first < leaves.size(); first += kTestedAtOnce) {
      const size_t count = std::min(leaves.size() - first, kTestedAtOnce);
      Test(leaves.subspan(first), items + first, count);
      Words list;
      const std::span hopefuls = ListNonzero(possible_.data(), count, list.data());
      if (entry_count_ + hopefuls.size() > kCapacity) Settle();
      Keep(hopefuls, leaves.subspan(first), items + first);
    }
  }

  // Writes the best of what has been offered so far.
  HWY_NOINLINE void Settle() {
    std::array<uint32_t, kFinalistRoom> finalists;
    for (uint32_t i = 0; i < entry_count_;) {
      uint32_t* end = finalists.data();
      for (; i < entry_count_ && end < finalists.data() + kFinalistsAtOnce; ++i) {
        const Entry& entry = entries_[i];
        end = AppendLanes(entry.possible & LanesAtMost(entry.lower, bounds_[entry.item]), i, end);
      }
      SettleEach({finalists.data(), end});
    }
    entry_count_ = 0;
  }

 private:
  static constexpr size_t kCapacity = 3 * kBatchItems / 2;
  static constexpr size_t kTestedAtOnce = 64;
  static constexpr size_t kFinalistsAtOnce = 64;
  static constexpr size_t kFinalistRoom = kFinalistsAtOnce + kLanes;
  using Words = std::array<uint32_t, kTestedAtOnce + kLanes>;

  struct Entry {
    LaneFloats lower;
    Block block;
    uint32_t item;
    LaneSet possible, maybe_through, surely_through;
  };

  // A Bracket for a whole leaf.
  struct Tested {
    LaneFloats lower, upper;
  };

  // Tests the first `count` leaves, and asks for later ones.
  HWY_NOINLINE void Test(std::span<const BvhRef> leaves, const uint32_t* items, size_t count) {
    const Bvh& bvh = search_.index.bvh;
    const Kind kind = kind_;
    const auto prefetch = prefetch_;
    const size_t ahead = prefetch.look_ahead();
    for (size_t i = 0; i < count; ++i) {
      prefetch(bvh.leaf(leaves[std::min(i + ahead, leaves.size() - 1)]));
      const Block block = bvh.leaf(leaves[i]);
      const uint32_t item = items[i];
      LaneSet possible = 0, maybe = 0, surely = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Bracket bracket = kind.Test(item, block, lane);
        StoreLanes(bracket.lower, &tested_[i].lower[lane]);
        StoreLanes(bracket.upper, &tested_[i].upper[lane]);
        possible |= ToLanes(hn::And(bracket.possible, bracket.lower <= Splat(bounds_[item])), lane);
        maybe |= ToLanes(bracket.passage.maybe, lane);
        surely |= ToLanes(bracket.passage.surely, lane);
      }
      possible_[i] = possible & block.lanes();
      maybe_[i] = maybe;
      surely_[i] = surely;
    }
    std::fill_n(&possible_[count], kLanes, 0);
  }

  HWY_NOINLINE void Keep(std::span<const uint32_t> hopefuls, std::span<const BvhRef> leaves,
                         const uint32_t* items) {
    const Bvh& bvh = search_.index.bvh;
    Entry* entry = &entries_[std::exchange(entry_count_, entry_count_ + hopefuls.size())];
    for (const uint32_t i : hopefuls) {
      const Block block = bvh.leaf(leaves[i]);
      const uint32_t item = items[i];
      LaneSet possible = possible_[i];
      if (filter_ != nullptr) {
        search_.work_left -= std::popcount(possible);
        possible = filter_->Keep(block, possible);
      }
      Floats bound = Splat(kInfinity);
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Floats upper = hn::Min(bound, LoadLanes(&tested_[i].upper[lane]));
        bound = hn::IfThenElse(FromLanes(possible, lane), upper, bound);
        StoreLanes(LoadLanes(&tested_[i].lower[lane]), &entry->lower[lane]);
      }
      bounds_[item] = std::min(bounds_[item], Least(bound));
      entry->block = block;
      entry->item = item;
      entry->possible = possible;
      entry->maybe_through = maybe_[i];
      entry->surely_through = surely_[i];
      ++entry;
    }
  }

  // A finalist is an entry's index and a lane.
  HWY_INLINE void SettleEach(std::span<const uint32_t> finalists) {
    const Kind kind = kind_;
    Rows<Corners, kFinalistRoom> corners;
    Rows<typename Kind::Item, kFinalistRoom> items;
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Entry& entry = entries_[finalists[i] / kLanes];
      corners.Set(i, entry.block.corners(finalists[i] % kLanes));
      items.Set(i, kind.items[entry.item]);
    }
    std::array<double, kFinalistRoom> keys;
    std::array<float, kFinalistRoom> values;
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Settled quick = kind.QuickSettle(items[i], corners[i]);
      keys[i] = quick.key;
      values[i] = quick.value;
    }
    for (size_t i = 0; i < finalists.size(); ++i) {
      const Entry& entry = entries_[finalists[i] / kLanes];
      const uint32_t lane = finalists[i] % kLanes;
      if ((entry.surely_through >> lane & 1) != 0 && !std::isnan(keys[i])) {
        Consider(entry.item, Outcome::Hit(entry.block.id(lane)), {keys[i], values[i]});
      } else {
        SettleWithCare(entry, lane);
      }
    }
    search_.work_left -= static_cast<int64_t>(2 * finalists.size());
  }

  HWY_NOINLINE void SettleWithCare(const Entry& entry, uint32_t lane) {
    const uint32_t item = entry.item;
    const Outcome hit = Outcome::Hit(entry.block.id(lane));
    // At a corner, many triangles tie at the least possible key.
    if (!Beats(item, hit, entry.lower[lane])) return;
    const Passage passage = (entry.surely_through >> lane & 1) != 0  ? Passage::kThrough
                            : (entry.maybe_through >> lane & 1) != 0 ? Passage::kUnknown
                                                                     : Passage::kBeside;
    if (const auto settled = kind_.Settle(kind_.items[item], entry.block.corners(lane), passage))
      Consider(item, hit, *settled);
  }

  HWY_INLINE bool Beats(uint32_t item, Outcome hit, double key) const {
    return key < best_keys_[item] ||
           (key == best_keys_[item] && hit.triangle() < search_.outcomes[item].triangle());
  }

  HWY_INLINE void Consider(uint32_t item, Outcome hit, const Settled& settled) {
    if (!Beats(item, hit, settled.key)) return;
    best_keys_[item] = settled.key;
    bounds_[item] = std::min(bounds_[item], static_cast<float>(settled.key));
    search_.outcomes[item] = hit;
    search_.values[item] = settled.value;
  }

  Search& search_;
  const Kind kind_;
  const TriangleFilter* const filter_ = search_.filter;
  const BlockPrefetcher<kLeafRows> prefetch_{search_.index.bvh.leaves.bytes()};
  std::array<float, kBatchItems> bounds_;
  std::array<double, kBatchItems> best_keys_;
  std::array<Entry, kCapacity> entries_;
  size_t entry_count_ = 0;
  alignas(64) std::array<Tested, kTestedAtOnce> tested_;
  Words possible_, maybe_, surely_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_INDEX_KERNELS_SHORTLIST_INL_H_
