// The last stage of a search in the BVH. It computes the key of each candidate in double, or
// exactly where double is not enough, and hands the hits to the collector.

#if defined(TRIHIT_SERVER_SEARCH_REFINER_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_REFINER_INL_H_
#undef TRIHIT_SERVER_SEARCH_REFINER_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_REFINER_INL_H_
#endif

#include <cmath>
#include <span>

#include "server/search/collector.h"
#include "server/search/lanes-inl.h"
#include "server/search/rows.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// What a shape computes for one triangle. See ShapeHit.
struct KeyAndValue {
  double key;
  float value;
};

// A shape without Refine decides every triangle in QuickRefine, where a NaN key is a miss. Its
// float test proves no hit, so only refined keys tighten the bounds.
template <typename Shape>
concept DecidesInDouble = !requires { &Shape::Refine; };

// In these cases only refined hits tighten the bounds or end the search, so candidates cannot wait.
template <typename Shape, typename Collector>
bool RefinesAtOnce(const Collector& collector) {
  return DecidesInDouble<Shape> || Collector::kStopsAtFirstHit || !collector.KeepsOneHit();
}

// The triangles of one leaf that passed the float filter for one item.
template <typename Leaf>
struct LeafCandidates {
  // The lower bound of each triangle's key.
  LaneFloats lower;
  Leaf leaf;
  uint32_t item;
  LaneSet lanes;
  // What the filter proved about LineCrossing.
  LaneSet maybe_through, surely_through;
};

// Candidates as a structure of arrays, so that the shape's QuickRefine vectorizes.
template <typename Shape, size_t kSize>
struct CandidateRows {
  Rows<Corners, kSize> corners;
  Rows<typename Shape::Item, kSize> items;
  std::array<double, kSize> keys;
  std::array<float, kSize> values;

  // Taking only whole vectors spares the loop a scalar copy.
  HWY_NOINLINE void QuickRefine(const Shape shape, size_t vector_count) {
    for (size_t i = 0; i < vector_count * kWidth; ++i) {
      const KeyAndValue quick = shape.QuickRefine(items[i], corners[i]);
      keys[i] = quick.key;
      values[i] = quick.value;
    }
  }
};

template <typename Source, typename Shape, typename Collector>
class Refiner {
 public:
  using Leaf = typename Source::Leaf;
  using Leaves = std::span<LeafCandidates<Leaf>>;

  Refiner(Search& search, const Source& source, const Shape& shape, Collector& collector)
      : search_(search), source_(source), shape_(shape), collector_(collector) {}

  HWY_INLINE void Refine(Leaves leaves) {
    // With no upper bounds from the float test, each leaf's likeliest hit must supply one.
    if constexpr (DecidesInDouble<Shape>) RefineSome(leaves, /*only_nearest=*/true);
    RefineSome(leaves, /*only_nearest=*/false);
  }

  // The same, for too few candidates to fill a vector.
  HWY_INLINE void RefineFew(Leaves leaves) {
    if constexpr (DecidesInDouble<Shape>) {
      Refine(leaves);
    } else {
      for (const LeafCandidates<Leaf>& found : leaves) {
        LaneSet lanes = found.lanes & LanesAtMost(found.lower, collector_.Bound(found.item));
        search_.work_left -= 3 * std::popcount(lanes);
        for (; lanes != 0; lanes &= lanes - 1) {
          const uint32_t lane = std::countr_zero(lanes);
          if ((found.surely_through >> lane & 1) != 0) {
            const KeyAndValue quick =
                shape_.QuickRefine(shape_.items[found.item], source_.CornersAt(found.leaf, lane));
            if (!std::isnan(quick.key)) {
              collector_.Add(found.item, {quick.key, quick.value, source_.Id(found.leaf, lane)});
              continue;
            }
          }
          RefineAlone(found, lane);
        }
      }
    }
  }

 private:
  static constexpr size_t kAtOnce = 64;
  static constexpr size_t kRoom = kAtOnce + kLanes;

  // Skips the candidates that the collector's bound has ruled out since they were found.
  HWY_NOINLINE void RefineSome(Leaves leaves, bool only_nearest) {
    std::array<uint32_t, kRoom> candidates;
    for (uint32_t i = 0; i < leaves.size() && search_.GoesOn();) {
      uint32_t* end = candidates.data();
      for (; i < leaves.size() && end < candidates.data() + kAtOnce; ++i) {
        auto& found = leaves[i];
        LaneSet lanes = found.lanes & LanesAtMost(found.lower, collector_.Bound(found.item));
        if (DecidesInDouble<Shape> && only_nearest) {
          lanes &= LanesAtMost(found.lower, LeastOf(found.lower, lanes));
          lanes &= -lanes;
          found.lanes &= ~lanes;
        }
        end = AppendLanes(lanes, i, end);
      }
      if (end != candidates.data()) RefineTogether(leaves, {candidates.data(), end});
    }
  }

  // A candidate is an index into `leaves` times kLanes, plus a lane. The last one is repeated to
  // fill a vector.
  HWY_INLINE void RefineTogether(Leaves leaves, std::span<const uint32_t> candidates) {
    const Source source = source_;
    CandidateRows<Shape, kRoom> rows;
    const size_t vector_count = (candidates.size() + kWidth - 1) / kWidth;
    for (size_t i = 0; i < vector_count * kWidth; ++i) {
      const uint32_t candidate = candidates[std::min(i, candidates.size() - 1)];
      const auto& found = leaves[candidate / kLanes];
      rows.corners.Set(i, source.CornersAt(found.leaf, candidate % kLanes));
      rows.items.Set(i, shape_.items[found.item]);
    }
    rows.QuickRefine(shape_, vector_count);
    for (size_t i = 0; i < candidates.size(); ++i) {
      const auto& found = leaves[candidates[i] / kLanes];
      const uint32_t lane = candidates[i] % kLanes;
      if (DecidesInDouble<Shape> ||
          ((found.surely_through >> lane & 1) != 0 && !std::isnan(rows.keys[i]))) {
        collector_.Add(found.item, {rows.keys[i], rows.values[i], source.Id(found.leaf, lane)});
      } else if constexpr (!DecidesInDouble<Shape>) {
        RefineAlone(found, lane);
      }
    }
    search_.work_left -= (DecidesInDouble<Shape> ? 6 : 2) * std::ssize(candidates);
  }

  HWY_NOINLINE void RefineAlone(const LeafCandidates<Leaf>& found, uint32_t lane) {
    const HitId id = source_.Id(found.leaf, lane);
    // At a shared corner many triangles tie at the least possible key, and only the first counts.
    if (!collector_.Accepts(found.item, {found.lower[lane], 0, id})) return;
    const LineCrossing crossing = (found.surely_through >> lane & 1) != 0  ? LineCrossing::kThrough
                                  : (found.maybe_through >> lane & 1) != 0 ? LineCrossing::kUnknown
                                                                           : LineCrossing::kBeside;
    const KeyAndValue hit =
        shape_.Refine(shape_.items[found.item], source_.CornersAt(found.leaf, lane), crossing);
    collector_.Add(found.item, {hit.key, hit.value, id});
  }

  Search& search_;
  const Source source_;
  const Shape shape_;
  Collector& collector_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_REFINER_INL_H_
