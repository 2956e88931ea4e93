// Raycast: the first triangle along a segment.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "server/geometry/segment.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/raycast.cc"
#include <hwy/foreach_target.h>

#include "server/search/leaf_tests-inl.h"
#include "server/search/traverse_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// What every box test of one segment shares.
struct Ray {
  Float4 start;
  Float4 inverse;
  // The rows of BvhNode::sides through which it enters and leaves.
  Int4 near, far;
  Vec3 way;
  // At least the way's length.
  float length;
};

HWY_INLINE void SetRay(const Segment& segment, Ray& ray) {
  // A segment that moves less than this along an axis is taken to move this much. That is so far
  // within kBoxMargin that it stays in every box that it was in, and nothing overflows.
  constexpr float kLeastMove = kBoxMargin / 1024;
  const auto& [start, end] = segment;
  ray.start = Float4{start.x, start.y, start.z, 0};
  const Float4 way = Float4{end.x, end.y, end.z, 0} - ray.start;
  const Int4 backward = way < 0;
  const Float4 size = Greater(way, -way);
  const Float4 inverse_size = 1 / Greater(size, Float4{} + kLeastMove);
  ray.inverse = backward ? -inverse_size : inverse_size;
  ray.near = Int4{0, 1, 2, 0} + (backward & 3);
  ray.far = Int4{3, 4, 5, 0} - (backward & 3);
  ray.way = {way[0], way[1], way[2]};
  ray.length = size[0] + size[1] + size[2];
}

// Keys and reaches are shares of the segment, from 0 to 1.
struct SegmentKind {
  // A box's share carries four roundings, and a settled key two.
  static constexpr float kStretch = 1 + 0x1p-20F;

  using Item = Segment;

  const Segment* items;
  const Ray* rays;

  static float first_bound(uint32_t) { return 1; }
  static float MaxReach(float bound) { return bound * kStretch + FLT_MIN; }

  HWY_INLINE Floats Reach(uint32_t item, const BvhNode& node, uint32_t lane) const {
    const Ray& ray = rays[item];
    const Points in = Shares(ray, ray.near, node, lane);
    const Points out = Shares(ray, ray.far, node, lane);
    const Floats enter = hn::Max(hn::Max(in.x, in.y), hn::Max(in.z, Splat(0)));
    const Floats leave = hn::MulAdd(Min3(out.x, out.y, out.z), Splat(kStretch), Splat(FLT_MIN));
    return hn::IfThenElse(enter <= leave, enter, Splat(kInfinity));
  }

  static HWY_INLINE Points Shares(const Ray& ray, const Int4& rows, const BvhNode& node,
                                  uint32_t lane) {
    const Points side = {LoadLanes(&node.sides[rows[0]][lane]),
                         LoadLanes(&node.sides[rows[1]][lane]),
                         LoadLanes(&node.sides[rows[2]][lane])};
    return {(side.x - Splat(ray.start[0])) * Splat(ray.inverse[0]),
            (side.y - Splat(ray.start[1])) * Splat(ray.inverse[1]),
            (side.z - Splat(ray.start[2])) * Splat(ray.inverse[2])};
  }

  HWY_INLINE Bracket Test(uint32_t item, const Block& block, uint32_t lane) const {
    return BracketSegment(ViewFrom(items[item].start, block, lane), Splat(rays[item].way),
                          Splat(rays[item].length));
  }

  static HWY_INLINE std::optional<Settled> Settle(const Segment& segment, const Corners& t,
                                                  LineCrossing crossing) {
    const std::optional<double> share = HitFraction(t, segment, crossing);
    return share ? std::optional(At(segment, *share)) : std::nullopt;
  }

  static HWY_INLINE Settled QuickSettle(const Segment& segment, const Corners& t) {
    return At(segment, QuickHitFraction(t, segment));
  }

  static HWY_INLINE Settled At(const Segment& segment, double share) {
    const Vector<double> way = Between(segment.start, segment.end);
    return {static_cast<float>(share),
            static_cast<float>(share * std::sqrt(trihit::Dot(way, way)))};
  }
};

void RunRaycast(Search& search, std::span<const Segment> segments) {
  std::array<Ray, kBatchItems> rays;
  for (size_t item = 0; item < segments.size(); ++item) SetRay(segments[item], rays[item]);
  const SegmentKind kind{segments.data(), rays.data()};
  BvhWalk<SegmentKind>(search, kind, segments.size()).Run();
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunRaycast);

void SearchRaycast(Search& search, std::span<const Segment> segments) {
  HWY_DYNAMIC_DISPATCH(RunRaycast)(search, segments);
}

}  // namespace trihit
#endif
