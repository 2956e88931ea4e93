// Inside: each closed group's winding number, from its crossings of a ray straight up.

#include <algorithm>
#include <utility>
#include <vector>

#include "proto/model/filtering.h"
#include "server/geometry/frame.h"
#include "server/geometry/proximity.h"
#include "server/geometry/vertical_line.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/inside.cc"
#include <hwy/foreach_target.h>

#include "server/search/leaf_tests-inl.h"
#include "server/search/traverse_grid-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

class SolidFinder {
 public:
  SolidFinder(Search& search, std::span<const Vec3> points) : search_(search), points_(points) {
    holders_.fill(kNotSolid);
    const HeightLevels levels = search.index.edge_grid.levels;
    for (size_t item = 0; item < points.size(); ++item) {
      // Below the whole mesh the crossings cancel out, so none need be counted.
      const int16_t level = levels.Of(points[item].z);
      levels_[item] = level == 0 ? INT16_MAX : level;
    }
  }

  void Choose(Lap& lap) const {
    lap.ChooseEach([&](size_t turn, const EdgeTest& test) HWY_ATTR {
      const Shorts level = SplatShort(levels_[lap.items[turn]]);
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_EDGE_VECTOR(lane) {
        const ShortMask below = test.Highs(lane) < level;
        lanes |= ToLanes(hn::AndNot(below, test.Covers(lane).maybe), lane);
      }
      return lanes;
    });
  }

  void Take(const Candidates& candidates) {
    for (const std::span list : {candidates.sure(), candidates.doubtful()}) {
      for (const uint32_t i : list)
        CountCrossing(candidates.item(i), candidates.id(i), candidates.corners(i));
    }
  }

  // A point on a wall belongs to the solid too, and the grids have no walls.
  void VisitWalls(uint32_t item) {
    const Vec3& p = points_[item];
    if (!search_.index.wall_bounds.Holds(p)) return;
    ForEachLeafOnLine(search_, Bvh::kRoot, p, p.z, p.z, kWallTag, [&](const Block& block) HWY_ATTR {
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Bracket bracket = BracketThick(ViewFrom(p, block, lane));
        lanes |= ToLanes(hn::And(bracket.possible, bracket.lower <= Splat(0)), lane);
      }
      for (lanes &= block.lanes(); lanes != 0; lanes &= lanes - 1) {
        const int lane = std::countr_zero(lanes);
        const uint32_t group = SolidOf(block.id(lane));
        if (group != kNotSolid && SlabDistance(block.corners(lane), p, 0)) Hold(item, group);
      }
    });
  }

  void Report() {
    if (earlier_.empty()) {
      for (uint32_t item = 0; item < points_.size(); ++item)
        Hold(item, latest_[item].winding != 0 ? latest_[item].group : kNotSolid);
    } else {
      std::copy_if(latest_.begin(), latest_.end(), std::back_inserter(earlier_),
                   [](const Tally& t) { return t.winding != 0; });
      std::ranges::sort(earlier_, {}, &Tally::owner);
      AddUp(earlier_);
    }
    std::fill_n(search_.outcomes, points_.size(), Outcome::Miss());
    for (size_t item = 0; item < points_.size(); ++item) {
      const uint32_t group = holders_[item];
      if (group != kNotSolid) search_.outcomes[item] = Outcome::Hit(search_.index.solids[group]);
    }
  }

 private:
  // Part of one group's winding number around one item.
  struct Tally {
    uint32_t item = 0;
    uint32_t group = kNotSolid;
    int winding = 0;

    uint64_t owner() const { return uint64_t{item} << 32 | group; }
  };

  // A triangle's group if that is closed and seen, or else kNotSolid. Counts the test that follows.
  uint32_t SolidOf(uint32_t id) {
    search_.work_left -= 2;
    const uint32_t group = GroupOf(search_.mesh, id);
    const bool seen = search_.filter == nullptr || search_.filter->SeesGroup(group);
    return seen && search_.index.solids[group] != kNotSolid ? group : kNotSolid;
  }

  void CountCrossing(uint32_t item, uint32_t id, const Corners& corners) {
    const uint32_t group = SolidOf(id);
    if (group == kNotSolid) return;
    const WindingTerm crossing = WindingAbove(corners, points_[item]);
    if (crossing.touches) Hold(item, group);
    Tally& tally = latest_[item];
    if (tally.group != group && tally.winding != 0) earlier_.push_back(std::exchange(tally, {}));
    tally = {item, group, tally.winding + crossing.winding};
  }

  void Hold(uint32_t item, uint32_t group) { holders_[item] = std::min(holders_[item], group); }

  // Tallies with the same owner are neighbours.
  void AddUp(std::span<const Tally> tallies) {
    int winding = 0;
    for (size_t i = 0; i < tallies.size(); ++i) {
      winding += tallies[i].winding;
      if (i + 1 < tallies.size() && tallies[i + 1].owner() == tallies[i].owner()) continue;
      Hold(tallies[i].item, std::exchange(winding, 0) != 0 ? tallies[i].group : kNotSolid);
    }
  }

  Search& search_;
  std::span<const Vec3> points_;
  std::array<int16_t, kBatchItems> levels_;
  // The lowest group known to hold each item.
  std::array<uint32_t, kBatchItems> holders_;
  // A group's triangles mostly come together, so one running tally an item is mostly enough.
  std::array<Tally, kBatchItems> latest_;
  std::vector<Tally> earlier_;
};

void RunInside(Search& search, std::span<const Vec3> points) {
  SolidFinder finder(search, points);
  ColumnWalk(search, points, finder).Run();
  for (uint32_t item = 0; item < points.size(); ++item) finder.VisitWalls(item);
  finder.Report();
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunInside);

void SearchInside(Search& search, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(RunInside)(search, points);
}

}  // namespace trihit
#endif
