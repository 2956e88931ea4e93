// Inside finds the closed groups whose winding number around a point is not 0. It adds up each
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

// The winding numbers of solids around the items. A solid is a HitId with a group in place of a
// triangle.
class WindingNumbers {
 public:
  explicit WindingNumbers(size_t item_count) : item_count_(item_count) {
    for (uint32_t item = 0; item < item_count; ++item) latest_[item] = {item, 0, 0, false};
  }

  void Add(uint32_t item, HitId solid, const WindingTerm& term) {
    PartialSum& sum = latest_[item];
    if (sum.solid != solid && sum.contains())
      earlier_.push_back(std::exchange(sum, {item, 0, 0, false}));
    sum = {item, solid, sum.winding + term.winding, sum.touches || term.touches};
  }

  // Adds each solid that contains an item, once.
  void Collect(ClosestCollector& hits) {
    std::span<PartialSum> sums(latest_.data(), item_count_);
    if (!earlier_.empty()) {
      std::ranges::copy_if(sums, std::back_inserter(earlier_), &PartialSum::contains);
      std::ranges::sort(earlier_, {}, &PartialSum::key);
      sums = earlier_;
    }
    for (size_t i = 0; i < sums.size(); ++i) {
      if (i + 1 < sums.size() && sums[i + 1].key() == sums[i].key()) {
        sums[i + 1].winding += sums[i].winding;
        sums[i + 1].touches |= sums[i].touches;
      } else if (sums[i].contains()) {
        hits.Add(sums[i].item, {0, 0, sums[i].solid});
      }
    }
  }

 private:
  struct PartialSum {
    uint32_t item;
    HitId solid;
    int winding;
    bool touches;

    bool contains() const { return winding != 0 || touches; }
    std::pair<uint32_t, HitId> key() const { return {item, solid}; }
  };

  size_t item_count_;
  // A group's triangles mostly come together, so one running sum for each item is mostly enough.
  std::array<PartialSum, kBatchItems> latest_;
  std::vector<PartialSum> earlier_;
};

// Searches one mesh through its grid.
class InsideVisitor {
 public:
  InsideVisitor(Search& search, const MeshView& view, std::span<const Vec3> points,
                WindingNumbers& windings)
      : search_(search), view_(view), points_(points), windings_(windings) {
    const HeightLevels levels = view.index.edge_grid.levels;
    for (size_t item = 0; item < points.size(); ++item) {
      // Below the whole mesh the crossings cancel out, so none need be counted.
      const int16_t level = levels.Of(points[item].z);
      levels_[item] = level == 0 ? INT16_MAX : level;
    }
  }

  void Choose(GridPass& pass) const {
    pass.ChooseEach([&](size_t slot, const auto& test) HWY_ATTR {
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
      for (const uint32_t i : list) {
        if (const std::optional<HitId> solid = SolidOf(candidates.id(i)))
          windings_.Add(candidates.item(i), *solid,
                        WindingAbove(candidates.corners(i), candidates.point(i)));
      }
    }
  }

  // A point on a wall belongs to the solid too, and only the BVH has the walls.
  void TestWalls(uint32_t item) {
    const Vec3& p = points_[item];
    if (!view_.index.wall_bounds.Contains(p)) return;
    const MeshSource walls(view_, kWallTag);
    TraverseOne(
        search_, walls, BoxShape::VerticalLine(p, p.z, p.z), [&](const Block& leaf) HWY_ATTR {
          LaneSet lanes = 0;
          TRIHIT_FOR_EACH_VECTOR(lane) {
            const KeyInterval distances = SlabInterval(RelativeTo(p, MeshSource::Load(leaf, lane)));
            lanes |= ToLanes(hn::And(distances.possible, distances.lower <= Splat(0)), lane);
          }
          for (lanes &= leaf.lanes(); lanes != 0; lanes &= lanes - 1) {
            const int lane = std::countr_zero(lanes);
            const std::optional<HitId> solid = SolidOf(leaf.id(lane));
            if (solid && SlabDistance(leaf.corners(lane), p, 0))
              windings_.Add(item, *solid, {.touches = true});
          }
        });
  }

 private:
  // Returns the triangle's group if that is closed and visible. It also counts the work of the
  // exact test that follows.
  std::optional<HitId> SolidOf(uint32_t triangle) {
    search_.work_left -= 2;
    const uint32_t group = GroupOf(view_.mesh, triangle);
    const bool visible = view_.filter == nullptr || view_.filter->SeesGroupOf(triangle);
    if (!visible || view_.index.solids[group] == kNotSolid) return std::nullopt;
    return MakeHitId(view_.instance, group);
  }

  Search& search_;
  const MeshView view_;
  std::span<const Vec3> points_;
  WindingNumbers& windings_;
  std::array<int16_t, kBatchItems> levels_;
};

void SearchInstances(Search& search, std::span<const Vec3> points, WindingNumbers& windings) {
  ForEachUnderTree(search, points, [&](uint32_t item, const Vec3& p) HWY_ATTR {
    ForEachOnLine(search, SceneSource(search), BoxShape::VerticalLine(p, p.z),
                  [&](HitId id, const Corners& t) {
                    const Instance& instance = search.scene->instances[InstanceOf(id)];
                    const uint32_t group = GroupOf(*instance.mesh, TriangleOf(id));
                    if (instance.index->solids[group] == kNotSolid) return;
                    search.work_left -= 2;
                    windings.Add(item, MakeHitId(InstanceOf(id), group),
                                 Facing(t) != 0
                                     ? WindingAbove(t, p)
                                     : WindingTerm{.touches = SlabDistance(t, p, 0).has_value()});
                  });
  });
}

// Returns a solid's first triangle with an area. In a scene, that depends on how it is placed.
HitId FirstTriangle(Search& search, HitId solid) {
  const uint32_t group = TriangleOf(solid);
  if (search.scene == nullptr) return search.meshes[0].index.solids[group];
  const Instance& instance = search.scene->instances[InstanceOf(solid)];
  HitId id = MakeHitId(InstanceOf(solid), instance.index->group_starts[group]);
  // The solid has a triangle with an area, since it contains a point.
  for (; search.GoesOn(); --search.work_left, ++id) {
    if (GroupOf(*instance.mesh, TriangleOf(id)) == group && HasArea(search.CornersOf(id))) break;
  }
  return id;
}

void SearchInside(Search& search, std::span<const Vec3> points) {
  WindingNumbers windings(points.size());
  for (const MeshView& view : search.meshes) {
    if (!view.index.has_solid) continue;
    InsideVisitor visitor(search, view, points, windings);
    GridTraversal(search, view, points, visitor).Run();
    for (uint32_t item = 0; item < points.size(); ++item) visitor.TestWalls(item);
  }
  SearchInstances(search, points, windings);
  ClosestCollector solids(search, points.size(), 0);
  windings.Collect(solids);
  for (size_t i = 0; i < points.size() * search.max_hits; ++i) {
    const ShapeHit& hit = solids.entry(i);
    search.WriteHit(i, hit.key == 0 ? FirstTriangle(search, hit.id) : hit.id);
  }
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

Status CheckTarget(const Inside& /*inside*/, bool has_solid) {
  if (has_solid) return {};
  return {StatusCode::kFailedPrecondition,
          "the mesh has no closed group, so nothing is inside it; give each solid a group of its "
          "own, with no holes and with all faces wound the same way"};
}

}  // namespace trihit
#endif
