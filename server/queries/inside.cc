// Inside finds the first closed group whose winding number around a point is not 0. It adds up the
// group's crossings of a ray that goes straight up.

#include <algorithm>
#include <utility>
#include <vector>

#include "proto/model/filtering.h"
#include "server/geometry/proximity.h"
#include "server/geometry/vertical_line.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"
#include "server/search/collector.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/inside.cc"
#include <hwy/foreach_target.h>

#include "server/search/leaf_tests-inl.h"
#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

class InsideVisitor {
 public:
  InsideVisitor(Search& search, std::span<const Vec3> points)
      : search_(search), points_(points), groups_(points.size(), kNotSolid) {
    const HeightLevels levels = search.index.edge_grid.levels;
    for (size_t item = 0; item < points.size(); ++item) {
      // Below the whole mesh the crossings cancel out, so none need be counted.
      const int16_t level = levels.Of(points[item].z);
      levels_[item] = level == 0 ? INT16_MAX : level;
    }
  }

  void Choose(GridPass& pass) const {
    pass.ChooseEach([&](size_t slot, const EdgeTest& test) HWY_ATTR {
      const Shorts level = SplatShort(levels_[pass.items[slot]]);
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
        lanes |= ToLanes(hn::AndNot(test.Highs(lane) < level, test.Contains(lane).maybe), lane);
      }
      return lanes;
    });
  }

  void Refine(const GridCandidates& candidates) {
    for (const std::span list : {candidates.certain(), candidates.uncertain()}) {
      for (const uint32_t i : list)
        CountCrossing(candidates.item(i), candidates.id(i), candidates.corners(i));
    }
  }

  // A point on a wall belongs to the solid too, and only the BVH has the walls.
  void TestWalls(uint32_t item) {
    const Vec3& p = points_[item];
    if (!search_.index.wall_bounds.Contains(p)) return;
    const MeshSource walls(search_, kWallTag);
    TraverseOne(search_, walls, BoxShape{Box::Around({p, p, p})}, [&](const Block& leaf) HWY_ATTR {
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const KeyInterval distances = SlabInterval(RelativeTo(p, walls.Load(leaf, lane)));
        lanes |= ToLanes(hn::And(distances.possible, distances.lower <= Splat(0)), lane);
      }
      for (lanes &= leaf.lanes(); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint32_t group = SolidOf(leaf.id(lane));
        if (group != kNotSolid && SlabDistance(leaf.corners(lane), p, 0)) groups_.Add(item, group);
      }
    });
  }

  void Write() {
    if (earlier_.empty()) {
      for (uint32_t item = 0; item < points_.size(); ++item)
        groups_.Add(item, latest_[item].winding != 0 ? latest_[item].group : kNotSolid);
    } else {
      std::copy_if(latest_.begin(), latest_.end(), std::back_inserter(earlier_),
                   [](const PartialSum& sum) { return sum.winding != 0; });
      std::ranges::sort(earlier_, {}, &PartialSum::key);
      AddUp(earlier_);
    }
    for (size_t item = 0; item < points_.size(); ++item) {
      const uint32_t group = groups_.best(item);
      search_.out.outcomes[item] =
          group == kNotSolid ? Outcome::Miss() : Outcome::Hit(search_.index.solids[group]);
    }
  }

 private:
  // A part of one group's winding number around one item.
  struct PartialSum {
    uint32_t item = 0;
    uint32_t group = kNotSolid;
    int winding = 0;

    uint64_t key() const { return uint64_t{item} << 32 | group; }
  };

  // Returns the triangle's group if that is closed and visible, or else kNotSolid. It also counts
  // the work of the exact test that follows.
  uint32_t SolidOf(uint32_t id) {
    search_.work_left -= 2;
    const uint32_t group = GroupOf(search_.mesh, id);
    const bool visible = search_.filter == nullptr || search_.filter->SeesGroup(group);
    return visible && search_.index.solids[group] != kNotSolid ? group : kNotSolid;
  }

  void CountCrossing(uint32_t item, uint32_t id, const Corners& corners) {
    const uint32_t group = SolidOf(id);
    if (group == kNotSolid) return;
    const WindingTerm term = WindingAbove(corners, points_[item]);
    if (term.touches) groups_.Add(item, group);
    PartialSum& sum = latest_[item];
    if (sum.group != group && sum.winding != 0) earlier_.push_back(std::exchange(sum, {}));
    sum = {item, group, sum.winding + term.winding};
  }

  // The sums are sorted by key.
  void AddUp(std::span<const PartialSum> sums) {
    int winding = 0;
    for (size_t i = 0; i < sums.size(); ++i) {
      winding += sums[i].winding;
      if (i + 1 < sums.size() && sums[i + 1].key() == sums[i].key()) continue;
      if (std::exchange(winding, 0) != 0) groups_.Add(sums[i].item, sums[i].group);
    }
  }

  Search& search_;
  std::span<const Vec3> points_;
  std::array<int16_t, kBatchItems> levels_;
  LeastCollector<uint32_t> groups_;
  // A group's triangles mostly come together, so one running sum for each item is mostly enough.
  std::array<PartialSum, kBatchItems> latest_;
  std::vector<PartialSum> earlier_;
};

void SearchInside(Search& search, std::span<const Vec3> points) {
  InsideVisitor visitor(search, points);
  GridTraversal(search, points, visitor).Run();
  for (uint32_t item = 0; item < points.size(); ++item) visitor.TestWalls(item);
  visitor.Write();
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchInside);

void Run(Search& search, const Inside& /*inside*/, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(SearchInside)(search, points);
  WriteNormalsAndGroups(search, points.size());
}

Status CheckMesh(const MeshIndex& index, const Inside& /*inside*/) {
  if (index.has_solid) return {};
  return {StatusCode::kFailedPrecondition,
          "the mesh has no closed group, so nothing is inside it; give each solid a group of its "
          "own, with no holes and with all faces wound the same way"};
}

}  // namespace trihit
#endif
