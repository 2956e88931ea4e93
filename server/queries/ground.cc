// Ground finds the highest triangle on the vertical line through a point, within a range of
// heights.

#include <bit>
#include <cmath>

#include "server/geometry/vertical_line.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"
#include "server/search/collector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/ground.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// A height and a triangle as one number. The least is the highest, and among equals the first.
using GroundHit = uint64_t;
constexpr GroundHit kNoGround = UINT64_MAX;

// Reverses the order of the positive floats, so that as unsigned integers all floats sort from the
// highest to the lowest. It is its own inverse.
HWY_INLINE uint32_t Descending(uint32_t bits) {
  return bits ^ (~static_cast<int32_t>(bits) >> 31 & INT32_MAX);
}

HWY_INLINE float HeightOf(GroundHit hit) { return std::bit_cast<float>(Descending(hit >> 32)); }

// The key is the negated height, so that the highest is the least.
HWY_INLINE ShapeHit HitAtHeight(float height, HitId id) { return {-height, height, id}; }

ShapeHit ExpandGroundHit(GroundHit hit, uint32_t instance) {
  return HitAtHeight(HeightOf(hit), MakeHitId(instance, static_cast<uint32_t>(hit)));
}

template <typename Collector>
class GroundVisitor {
 public:
  GroundVisitor(const MeshView& view, const Ground& ground, std::span<const Vec3> points,
                Collector& hits)
      : filter_(view.filter), step_up_(ground.step_up), max_drop_(ground.max_drop), hits_(hits) {
    const HeightLevels levels = view.index.edge_grid.levels;
    for (size_t item = 0; item < points.size(); ++item) {
      tops_[item] = levels.Of(points[item].z + step_up_);
      bottoms_[item] = levels.Of(points[item].z - max_drop_);
    }
  }

  HWY_NOINLINE void Choose(GridPass& pass) {
    pass.ChooseEach([&](size_t slot, const auto& test)
                        HWY_ATTR { return ChooseLanes(pass.items[slot], test); });
  }

  HWY_INLINE void Refine(const GridCandidates& candidates) {
    std::array<float, GridCandidates::kRoom> heights;
    std::array<GroundHit, GridCandidates::kRoom> hits;
    // Both loops vectorize.
    const size_t whole_vectors = (candidates.size() + kLanes - 1) / kLanes * kLanes;
    for (size_t i = 0; i < whole_vectors; ++i) {
      heights[i] = QuickHeightAt(candidates.corners(i), candidates.point(i));
    }
    for (size_t i = 0; i < whole_vectors; ++i) {
      hits[i] = HitInRange(heights[i], candidates.id(i), candidates.point(i).z);
    }
    const auto hit_of = [&](uint32_t i) {
      if (!std::isnan(heights[i])) [[likely]]
        return hits[i];
      const Vec3 p = candidates.point(i);
      return HitInRange(HeightAt(candidates.corners(i), p), candidates.id(i), p.z);
    };
    CollectContaining(candidates, filter_, hit_of, hits_);
  }

  // Does for one point what a GridTraversal would, unless it returns false.
  HWY_INLINE bool SearchCell(Search& search, const MeshView& view, uint32_t item, const Vec3& p) {
    return TraverseCell(search, view, p, [&](const auto& test) HWY_ATTR {
      LaneSet surely = 0;
      TRIHIT_FOR_EACH_EDGE_VECTOR(lane) surely |= ToLanes(test.Contains(lane).surely, lane);
      for (LaneSet rest = ChooseLanes(item, test); rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        const uint32_t id = test.block().ids[lane];
        const Corners t = CornersOf(view.mesh, id);
        search.work_left -= 2;
        if ((surely >> lane & 1) == 0 && !IsVisibleOnLine(search, view, id, t, p)) continue;
        const float quick = QuickHeightAt(t, p);
        hits_.Add(item, HitInRange(std::isnan(quick) ? HeightAt(t, p) : quick, id, p.z));
      }
      return true;
    });
  }

 private:
  // A height lies between those of the corners. So a triangle that surely contains the point, and
  // lies wholly below the top of the range, hides those that lie wholly below it.
  HWY_INLINE LaneSet ChooseLanes(uint32_t item, const auto& test) {
    const Shorts top = SplatShort(tops_[item]);
    Shorts bottom = SplatShort(bottoms_[item]);
    LaneSet lanes = 0;
    TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
      const auto contains = test.Contains(lane);
      const Shorts lows = test.Lows(lane);
      const Shorts highs = test.Highs(lane);
      if (hits_.KeepsOneHit()) {
        const Shorts hiding = hn::IfThenElseZero(hn::And(contains.surely, highs < top), lows);
        bottom = hn::Max(bottom, GreatestLevel(hiding));
      }
      lanes |= ToLanes(hn::AndNot(hn::Or(lows > top, highs < bottom), contains.maybe), lane);
    }
    bottoms_[item] = hn::GetLane(bottom);
    return lanes;
  }

  // Returns kNoGround if the height is out of range for a point at height `z`.
  HWY_INLINE GroundHit HitInRange(float height, uint32_t id, float z) const {
    const float top = z + step_up_;
    const float bottom = z - max_drop_;
    const GroundHit hit = GroundHit{Descending(std::bit_cast<uint32_t>(height))} << 32 | id;
    const GroundHit below_top = height <= top ? hit : kNoGround;
    return height >= bottom ? below_top : kNoGround;
  }

  const TriangleFilter* const filter_;
  const float step_up_;
  const float max_drop_;
  // The HeightLevels between which each item's ground lies. The bottom rises during the search.
  std::array<int16_t, kBatchItems> tops_;
  std::array<int16_t, kBatchItems> bottoms_;
  Collector& hits_;
};

template <typename Collector>
HWY_NOINLINE void SearchGrid(Search& search, const MeshView& view, const Ground& ground,
                             std::span<const Vec3> points, Collector& hits) {
  GroundVisitor visitor(view, ground, points, hits);
  GridTraversal(search, view, points, visitor).Run();
}

// Returns false if the points need SearchGrid, which may then find the same hits again.
HWY_INLINE bool SearchCells(Search& search, const MeshView& view, const Ground& ground,
                            std::span<const Vec3> points, LeastCollector<GroundHit>& hits) {
  if (points.size() > kMaxPointsOneByOne) return false;
  GroundVisitor visitor(view, ground, points, hits);
  for (uint32_t item = 0; item < points.size(); ++item) {
    if (!visitor.SearchCell(search, view, item, points[item])) return false;
  }
  return true;
}

// Keeps one hit for each item in the result's own columns, which already hold the ground of one
// mesh.
struct InPlaceCollector {
  const Search& search;

  ShapeHit Best(uint32_t item) const {
    return search.out.outcomes[item].is_hit()
               ? HitAtHeight(search.out.heights[item], search.HitAt(item))
               : ShapeHit{kInfinity};
  }
  float Bound(uint32_t item) const { return static_cast<float>(Best(item).key); }
  void Add(uint32_t item, const ShapeHit& hit) const {
    if (!(hit < Best(item))) return;
    search.WriteHit(item, hit.id);
    search.out.heights[item] = hit.value;
  }
};

void SearchInstances(Search& search, const Ground& ground, std::span<const Vec3> points,
                     auto&& hits) {
  ForEachUnderTree(search, points, [&](uint32_t item, const Vec3& p) HWY_ATTR {
    const float top = p.z + ground.step_up;
    const float bottom = std::max(p.z - ground.max_drop, -hits.Bound(item));
    ForEachOnLine(search, SceneSource(search), BoxShape::VerticalLine(p, bottom, top),
                  [&](HitId id, const Corners& t) {
                    if (!ContainsFromAbove(t, p)) return;
                    if (const float height = HeightAt(t, p); height >= bottom && height <= top)
                      hits.Add(item, HitAtHeight(height, id));
                  });
  });
}

void SearchGround(Search& search, const Ground& ground, std::span<const Vec3> points) {
  if (search.meshes.size() == 1 && search.max_hits == 1) {
    LeastCollector<GroundHit> hits(points.size());
    if (!SearchCells(search, search.meshes[0], ground, points, hits))
      SearchGrid(search, search.meshes[0], ground, points, hits);
    const ResultView out = search.out;
    static_assert(Outcome::Hit(static_cast<uint32_t>(kNoGround)) == Outcome::Miss());
    for (size_t item = 0; item < points.size(); ++item) {
      const GroundHit hit = hits.best(item);
      out.outcomes[item] = Outcome::Hit(static_cast<uint32_t>(hit));
      out.heights[item] = hit == kNoGround ? kNoValue : HeightOf(hit);
    }
    if (search.scene == nullptr) return;
    const auto instance = static_cast<int32_t>(search.meshes[0].instance);
    for (size_t item = 0; item < points.size(); ++item)
      out.instances[item] = hits.best(item) == kNoGround ? -1 : instance;
    SearchInstances(search, ground, points, InPlaceCollector{search});
    return;
  }
  ClosestCollector hits(search, points.size(), kInfinity);
  for (const MeshView& view : search.meshes) {
    ExpandingCollector<GroundHit, ExpandGroundHit> of_mesh{hits, view.instance};
    SearchGrid(search, view, ground, points, of_mesh);
  }
  SearchInstances(search, ground, points, hits);
  hits.Write(search, search.out.heights);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchGround);

void Run(Search& search, const Ground& ground, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(SearchGround)(search, ground, points);
  WriteDetails(search, points, VerticalLinePoint);
}

}  // namespace trihit
#endif
