// Tests leaves in float, which encloses the key of each triangle in an interval. The triangles that
// could still be kept are candidates, which wait for the Refiner. Float results differ between SIMD
// targets, so they only ever rule triangles out.

#if defined(TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#undef TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
#endif

#include <span>
#include <utility>

#include "server/search/leaf_tests-inl.h"
#include "server/search/mesh_source-inl.h"
#include "server/search/refiner-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A task is an item and the node or leaf that it is to visit. Its owner is the item and the
// Cursor's tree in one word.
struct Tasks {
  using Words = std::array<uint32_t, kBatchItems + 2 * kLanes>;

  size_t count = 0;
  Words refs;
  Words owners;

  HWY_INLINE uint32_t item(size_t i) const { return owners[i] % kBatchItems; }
  HWY_INLINE Cursor cursor(size_t i) const {
    return {refs[i], static_cast<uint32_t>(owners[i] / kBatchItems)};
  }

  HWY_INLINE void Set(size_t i, Cursor cursor, uint32_t item) {
    refs[i] = cursor.ref;
    owners[i] = cursor.tree * kBatchItems + item;
  }

  HWY_INLINE void Append(const Tasks& from, size_t first, LaneSet lanes) {
    const size_t at = std::exchange(count, count + std::popcount(lanes));
    Pack<kLanes>(&from.refs[first], lanes, &refs[at]);
    Pack<kLanes>(&from.owners[first], lanes, &owners[at]);
  }
};

template <typename Source, typename Shape, typename Collector>
class FloatFilter {
 public:
  FloatFilter(Search& search, const Source& source, const Shape& shape, Collector& collector)
      : search_(search),
        source_(source),
        shape_(shape),
        collector_(collector),
        refiner_(search, source, shape, collector) {}

  HWY_INLINE void Test(const Tasks& leaves) {
    for (size_t i = 0; i < std::min(leaves.count, source_.leaf_look_ahead()); ++i)
      source_.PrefetchLeaf(leaves.cursor(i));
    for (size_t first = 0; first < leaves.count; first += kTestedAtOnce) {
      const size_t count = std::min(leaves.count - first, kTestedAtOnce);
      ComputeIntervals(leaves, first, count);
      Words list;
      const std::span passed = ListNonzero(possible_.data(), count, list.data());
      if (candidate_count_ + passed.size() > kCapacity) Flush();
      KeepCandidates(passed, leaves, first);
    }
    if (RefinesAtOnce<Shape>(collector_)) Flush();
  }

  // Refines the candidates found so far. The later this is, the more the bounds have ruled out.
  HWY_INLINE void Flush() {
    refiner_.Refine({candidates_.data(), std::exchange(candidate_count_, 0)});
  }

 private:
  static constexpr size_t kCapacity = 3 * kBatchItems / 2;
  static constexpr size_t kTestedAtOnce = 64;
  using Words = std::array<uint32_t, kTestedAtOnce + kLanes>;
  using Leaf = typename Source::Leaf;

  struct LeafIntervals {
    LaneFloats lower, upper;
  };

  // Tests `count` leaves from `first` on, and prefetches later ones. The local copies let the
  // compiler keep the source and the shape in registers.
  HWY_NOINLINE void ComputeIntervals(const Tasks& leaves, size_t first, size_t count) {
    const Source source = source_;
    const Shape shape = shape_;
    const Collector& collector = collector_;
    const size_t ahead = source.leaf_look_ahead();
    const size_t last = leaves.count - 1;
    for (size_t i = 0; i < count; ++i) {
      source.PrefetchLeaf(leaves.cursor(std::min(first + i + ahead, last)));
      const Leaf leaf = source.LeafAt(leaves.cursor(first + i));
      const uint32_t item = leaves.item(first + i);
      LaneSet possible = 0, maybe = 0, surely = 0;
      source.TestLeaf(shape, item, leaf, [&](uint32_t lane, const KeyInterval& keys) HWY_ATTR {
        StoreLanes(keys.lower, &intervals_[i].lower[lane]);
        StoreLanes(keys.upper, &intervals_[i].upper[lane]);
        possible |=
            ToLanes(hn::And(keys.possible, keys.lower <= Splat(collector.Bound(item))), lane);
        maybe |= ToLanes(keys.crossing.maybe, lane);
        surely |= ToLanes(keys.crossing.surely, lane);
      });
      possible_[i] = possible & leaf.lanes();
      maybe_[i] = maybe;
      surely_[i] = surely;
    }
    std::fill_n(&possible_[count], kLanes, 0);
  }

  HWY_NOINLINE void KeepCandidates(std::span<const uint32_t> passed, const Tasks& leaves,
                                   size_t first) {
    const Source source = source_;
    Collector& collector = collector_;
    auto* found = &candidates_[std::exchange(candidate_count_, candidate_count_ + passed.size())];
    for (const uint32_t i : passed) {
      const Leaf leaf = source.LeafAt(leaves.cursor(first + i));
      const uint32_t item = leaves.item(first + i);
      const LaneSet lanes = source.VisibleLanes(leaf, possible_[i], search_.work_left);
      collector.AddUpperBound(item, LeastOf(intervals_[i].upper, lanes));
      TRIHIT_FOR_EACH_VECTOR(lane)
      StoreLanes(LoadLanes(&intervals_[i].lower[lane]), &found->lower[lane]);
      found->leaf = leaf;
      found->item = item;
      found->lanes = lanes;
      found->maybe_through = maybe_[i];
      found->surely_through = surely_[i];
      ++found;
    }
  }

  Search& search_;
  const Source source_;
  const Shape shape_;
  Collector& collector_;
  Refiner<Source, Shape, Collector> refiner_;
  // The spare entry keeps the end of a full array addressable.
  std::array<LeafCandidates<Leaf>, kCapacity + 1> candidates_;
  size_t candidate_count_ = 0;
  alignas(64) std::array<LeafIntervals, kTestedAtOnce> intervals_;
  Words possible_, maybe_, surely_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_FLOAT_FILTER_INL_H_
