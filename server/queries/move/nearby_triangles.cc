#include "server/queries/move/nearby_triangles.h"

#include <cfloat>
#include <functional>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/move/nearby_triangles.cc"
#include <hwy/foreach_target.h>

#include "server/search/traverse_one-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

using character::AxisPath;
using character::Candidates;
using character::Point;
using character::TriangleColumns;

// One coordinate of the three corners of a vector of triangles.
HWY_INLINE Points CornersOnAxis(const Block& block, uint32_t lane, int axis) {
  constexpr std::array<std::array<Row, 3>, 3> kRows = {
      {{kAx, kBx, kCx}, {kAy, kBy, kCy}, {kAz, kBz, kCz}}};
  const auto [a, b, c] = kRows[axis];
  return {LoadLanes(block.row(a) + lane), LoadLanes(block.row(b) + lane),
          LoadLanes(block.row(c) + lane)};
}

// The lanes whose triangle's box meets `region`.
template <typename Source>
HWY_INLINE LaneSet LanesInBox(const Source& source, const typename Source::Leaf& leaf,
                              const Box& region) {
  LaneSet lanes = 0;
  TRIHIT_FOR_EACH_VECTOR(lane) {
    const auto meets = [&](int axis, Floats a, Floats b, Floats c) HWY_ATTR {
      return hn::And(Min3(a, b, c) <= Splat(region.high[axis]),
                     Max3(a, b, c) >= Splat(region.low[axis]));
    };
    const Triangles t = source.Load(leaf, lane);
    lanes |= ToLanes(hn::And(hn::And(meets(0, t.a.x, t.b.x, t.c.x), meets(1, t.a.y, t.b.y, t.c.y)),
                             meets(2, t.a.z, t.b.z, t.c.z)),
                     lane);
  }
  return lanes & leaf.lanes();
}

// Copies some of a block's lanes to the end of `table`, which takes the first of the block's rows.
template <typename Table>
HWY_INLINE void Append(const Block& block, const uint32_t* instances, LaneSet lanes, Table& table) {
  for (uint32_t first = 0; first < kLanes; first += 8) {
    const LaneSet part = lanes >> first & 0xFF;
    if (part == 0) continue;
    const uint32_t count = table.count;
#pragma GCC unroll 16
    for (uint32_t row = 0; row < table.rows.size(); ++row) {
      Pack<8>(reinterpret_cast<const uint32_t*>(block.row(row) + first), part,
              reinterpret_cast<uint32_t*>(&table.rows[row][count]));
    }
    Pack<8>(instances + first, part, &table.instances[count]);
    table.count = count + std::popcount(part);
  }
}

HWY_INLINE void Append(const MeshSource& source, const Block& leaf, LaneSet lanes,
                       TriangleColumns& columns) {
  std::array<uint32_t, kLanes> instances;
  instances.fill(InstanceOf(source.Id(leaf, 0)));
  Append(leaf, instances.data(), lanes, columns);
}

// The bounds need normals as accurate as those that a BVH stores.
HWY_INLINE void Append(const SceneSource& source, const PlacedLeaf& leaf, LaneSet lanes,
                       TriangleColumns& columns) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    const Corners t = source.CornersAt(leaf, lane);
    WriteLane(&columns.rows[0][columns.count], columns.block(0).count, leaf.block.id(lane), t,
              UnitNormal(t));
    columns.instances[columns.count++] = leaf.instance;
  }
}

// With u = 2^-24: a corner less the origin is off by u of itself, the stored normal by u, and the
// sum of products by 3u. Times the normal's error, the triangle's extent counts as the corner does.
// 8u covers those, and the error of the narrow phase.
void DeriveBounds(TriangleColumns& columns) {
  const std::array origin = {columns.origin.x, columns.origin.y, columns.origin.z};
  for (uint32_t i = 0; i < columns.count; i += kWidth) {
    Floats offset = Splat(0);
    Floats size = Splat(0);
    for (int axis = 0; axis < 3; ++axis) {
      const Floats at = Splat(origin[axis]);
      const auto [a, b, c] = Minus(CornersOnAxis(columns.block(0), i, axis), {at, at, at});
      const Floats low = Min3(a, b, c), high = Max3(a, b, c);
      StoreLanes(low, &columns.low[axis][i]);
      StoreLanes(high, &columns.high[axis][i]);
      offset = offset + a * LoadLanes(&columns.rows[kNormalX + axis][i]);
      size = size + hn::Abs(a) + (high - low);
    }
    StoreLanes(offset, &columns.offset[i]);
    StoreLanes(size * Splat(0x1p-21F), &columns.offset_error[i]);
  }
}

// The only reader of the index. Fills `columns` with the visible triangles whose own boxes meet
// `region`, a set that does not depend on how the index was built. Whenever the columns overflow,
// it calls `on_full`, and either empties them and goes on or, if that returns false, fails.
bool Gather(Search& search, const Box& region, TriangleColumns& columns,
            const std::function<bool()>& on_full) {
  const Float4 centre = (region.low + region.high) / 2;
  columns.origin = {centre[0], centre[1], centre[2]};
  columns.count = 0;
  BoxShape shape = {region};
  bool goes_on = true;
  const auto gather = [&]<typename Source>(const Source& source) HWY_ATTR {
    TraverseOne(search, source, shape, [&](const typename Source::Leaf& leaf) HWY_ATTR {
      Append(source, leaf,
             source.VisibleLanes(leaf, LanesInBox(source, leaf, shape.box), search.work_left),
             columns);
      if (columns.count <= TriangleColumns::kCapacity) return;
      DeriveBounds(columns);
      goes_on = on_full();
      columns.count = 0;
      // Nothing meets an empty box, so the traversal ends.
      if (!goes_on) shape.box = {};
    });
  };
  for (const MeshView& view : search.meshes) gather(MeshSource(view));
  if (search.has_tree()) gather(SceneSource(search));
  DeriveBounds(columns);
  return goes_on;
}

// Visits the triangles whose box and plane both come within `distance` of the axis on its path, and
// returns their number.
uint32_t Cull(const TriangleColumns& columns, const AxisPath& path, double distance,
              character::CandidateVisitor& visitor) {
  const Point from = path.from - character::ToPoint(columns.origin);
  const Point to = from + path.motion;
  const std::array start = {static_cast<float>(from.x), static_cast<float>(from.y),
                            static_cast<float>(from.z)};
  const std::array end = {static_cast<float>(to.x), static_cast<float>(to.y),
                          static_cast<float>(to.z)};
  const auto length = static_cast<float>(path.axis_length);
  // The margin covers rounding the path to float, the sums below, and the path's own error.
  const double extent = SumOfSizes(from) + SumOfSizes(path.motion) + path.axis_length + distance;
  const auto reach =
      static_cast<float>(distance + 0x1p-20 * extent + 0x1p-42 * SumOfSizes(path.from) + FLT_MIN);
  std::array<float, 3> low, high;
  for (int axis = 0; axis < 3; ++axis) {
    low[axis] = std::min(start[axis], end[axis]);
    high[axis] = std::max(start[axis], end[axis]);
  }
  high[2] += length;

  Candidates candidates;
  candidates.count = 0;
  uint32_t visited = 0;
  for (uint32_t first = 0; first < columns.count; first += kLanes) {
    LaneSet lanes = 0;
    for (uint32_t lane = 0; lane < kLanes && first + lane < columns.count; lane += kWidth) {
      const uint32_t i = first + lane;
      Floats box_gap = Splat(0);
      Floats at_start = hn::Neg(LoadLanes(&columns.offset[i]));
      Floats at_end = at_start;
      for (int axis = 0; axis < 3; ++axis) {
        const Floats gap = Max3(LoadLanes(&columns.low[axis][i]) - Splat(high[axis]),
                                Splat(low[axis]) - LoadLanes(&columns.high[axis][i]), Splat(0));
        box_gap = box_gap + gap * gap;
        const Floats normal = LoadLanes(&columns.rows[kNormalX + axis][i]);
        at_start = at_start + normal * Splat(start[axis]);
        at_end = at_end + normal * Splat(end[axis]);
      }
      const Floats rise = LoadLanes(&columns.rows[kNormalZ][i]) * Splat(length);
      const Floats in_front = hn::Min(at_start, at_end) + hn::Min(rise, Splat(0));
      const Floats behind = hn::Neg(hn::Max(at_start, at_end) + hn::Max(rise, Splat(0)));
      const Floats within = Splat(reach) + LoadLanes(&columns.offset_error[i]);
      lanes |= ToLanes(
          hn::And(box_gap <= within * within + Splat(FLT_MIN), hn::Max(in_front, behind) <= within),
          lane);
    }
    Append(columns.block(first), &columns.instances[first],
           lanes & FirstLanes(columns.count - first), candidates);
    const bool is_last = first + kLanes >= columns.count;
    if (candidates.count > (is_last ? 0 : Candidates::kCapacity - kLanes)) {
      visitor.Visit(candidates);
      visited += std::exchange(candidates.count, 0);
    }
  }
  return visited;
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(Gather);
HWY_EXPORT(Cull);

namespace character {
namespace {

// In the units of Search::work_left.
constexpr int64_t kScanWork = 24;
constexpr int64_t kCandidateWork = 3;

// A long path is halved at most this often. That takes about one split for each hundred triangles
// along the way, and up to 32 to find a small level on it. The shortest part bounds the stack.
constexpr int kMaxSplits = 1024;
constexpr double kShortestPart = 0x1p-32;

// Rounds outward.
Box ToBox(const Region& region) {
  const auto floats = [](const Point& p) {
    return Float4{static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z), 0};
  };
  const auto margin = [](Float4 side) { return Greater(side, -side) * 0x1p-22F + FLT_MIN; };
  const Box box = {floats(region.low), floats(region.high)};
  return {box.low - margin(box.low), box.high + margin(box.high)};
}

// The box around everything within `distance` of the axis on its path.
[[gnu::always_inline]] inline Region RegionAround(const AxisPath& path, double distance) {
  const Point to = path.from + path.motion;
  const Point pad = {distance, distance, distance};
  return {Min(path.from, to) - pad, Max(path.from, to) + Up(path.axis_length) + pad};
}

}  // namespace

inline bool NearbyTriangles::Holds(const Region& region) const {
  if (!region_) return false;
  const Point room = Min(region.low - region_->low, region_->high - region.high);
  return Min(Min(room.x, room.y), room.z) >= 0;
}

void NearbyTriangles::ForEach(const AxisPath& path, double distance, CandidateVisitor& visitor) {
  if (!search_.GoesOn()) return;
  if (Holds(RegionAround(path, distance))) return VisitLoaded(path, distance, visitor);
  splits_left_ = kMaxSplits;
  ForEachBetween(path, 0, 1, distance, visitor);
}

void NearbyTriangles::ForEachBetween(const AxisPath& path, double first_t, double last_t,
                                     double distance, CandidateVisitor& visitor) {
  if (first_t > visitor.max_t || !search_.GoesOn()) return;
  const AxisPath part = {path.At(first_t), path.motion * (last_t - first_t), path.axis_length};
  const double reach = distance + 0x1p-50 * MaxNorm(path.from);
  // The room to spare serves the next sweeps.
  if (Load(RegionAround(part, 2 * reach))) {
    VisitLoaded(part, reach, visitor);
  } else if (MaxNorm(part.motion) > 4 * reach && last_t - first_t > kShortestPart &&
             splits_left_ > 0) {
    // The halves of a diagonal path have far smaller boxes, and an impact spares the second half.
    --splits_left_;
    const double middle = (first_t + last_t) / 2;
    ForEachBetween(path, first_t, middle, distance, visitor);
    ForEachBetween(path, middle, last_t, distance, visitor);
  } else {
    const auto visit = [&] {
      VisitLoaded(part, reach, visitor);
      return true;
    };
    const Box box = ToBox(RegionAround(part, reach));
    if (HWY_DYNAMIC_DISPATCH(Gather)(search_, box, columns_, std::cref(visit))) visit();
  }
}

bool NearbyTriangles::Load(const Region& region) {
  region_ = region;
  if (!HWY_DYNAMIC_DISPATCH(Gather)(search_, ToBox(region), columns_, [] { return false; })) {
    region_.reset();
  }
  return region_.has_value();
}

void NearbyTriangles::VisitLoaded(const AxisPath& path, double distance,
                                  CandidateVisitor& visitor) {
  const uint32_t visited = HWY_DYNAMIC_DISPATCH(Cull)(columns_, path, distance, visitor);
  search_.work_left -= kScanWork + columns_.count / kLanes + kCandidateWork * visited;
}

}  // namespace character
}  // namespace trihit
#endif
