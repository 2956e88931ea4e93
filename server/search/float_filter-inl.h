// Float tests bracket each triangle's key, and only shortlist those that could be best. Finals then
// settles them. So the answer depends neither on the SIMD target nor on the order in which
// triangles are met.
//
// Beside what Finals needs, a Kind has:
//   Bracket Test(item, block, lane)  For the vector of triangles that starts at `lane`.

#if defined(TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#undef TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#endif

#include <algorithm>
#include <utility>

#include "server/search/collector-inl.h"
#include "server/search/flat_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct Bracket {
  // Lanes outside `possible` are misses. In the others, a hit's key is at least `lower`.
  Mask possible;
  Floats lower;
  // If this is within the first bound, the lane is a hit with a key of at most this.
  Floats upper;
  // Whether the line that Settle asks about passes through the triangle.
  Verdict crossing;
};

template <typename Kind>
class Shortlist {
 public:
  Shortlist(Search& search, const Kind& kind, size_t item_count)
      : search_(search), kind_(kind), finals_(search, kind, item_count) {}

  float bound(uint32_t item) const { return finals_.bound(item); }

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
  HWY_INLINE void Settle() { finals_.Settle({entries_.data(), std::exchange(entry_count_, 0)}); }

 private:
  static constexpr size_t kCapacity = 3 * kBatchItems / 2;
  static constexpr size_t kTestedAtOnce = 64;
  using Words = std::array<uint32_t, kTestedAtOnce + kLanes>;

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
        possible |= ToLanes(hn::And(bracket.possible, bracket.lower <= Splat(bound(item))), lane);
        maybe |= ToLanes(bracket.crossing.maybe, lane);
        surely |= ToLanes(bracket.crossing.surely, lane);
      }
      possible_[i] = possible & block.lanes();
      maybe_[i] = maybe;
      surely_[i] = surely;
    }
    std::fill_n(&possible_[count], kLanes, 0);
  }

  // Makes an entry of each tested leaf that has a possible lane.
  HWY_NOINLINE void Keep(std::span<const uint32_t> hopefuls, std::span<const BvhRef> leaves,
                         const uint32_t* items) {
    const Bvh& bvh = search_.index.bvh;
    Entry* entry = entries_.data() + std::exchange(entry_count_, entry_count_ + hopefuls.size());
    for (const uint32_t i : hopefuls) {
      const Block block = bvh.leaf(leaves[i]);
      const uint32_t item = items[i];
      LaneSet possible = possible_[i];
      if (filter_ != nullptr) {
        search_.work_left -= std::popcount(possible);
        possible = filter_->Keep(block, possible);
      }
      Floats least = Splat(kInfinity);
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Floats upper = hn::Min(least, LoadLanes(&tested_[i].upper[lane]));
        least = hn::IfThenElse(FromLanes(possible, lane), upper, least);
        StoreLanes(LoadLanes(&tested_[i].lower[lane]), &entry->lower[lane]);
      }
      finals_.Tighten(item, Least(least));
      entry->block = block;
      entry->item = item;
      entry->possible = possible;
      entry->maybe_through = maybe_[i];
      entry->surely_through = surely_[i];
      ++entry;
    }
  }

  Search& search_;
  const Kind kind_;
  const TriangleFilter* const filter_ = search_.filter;
  const BlockPrefetcher<kLeafRows> prefetch_{search_.index.bvh.leaves.bytes()};
  Finals<Kind> finals_;
  std::array<Entry, kCapacity> entries_;
  size_t entry_count_ = 0;
  alignas(64) std::array<Tested, kTestedAtOnce> tested_;
  Words possible_, maybe_, surely_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
