#include "tests/server/search/float_probe.h"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/server/search/float_probe.cc"
#include <hwy/foreach_target.h>

#include "server/search/flat_tests-inl.h"
#include "server/search/leaf_tests-inl.h"
#include "server/search/mesh_source-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

testing::ProbedSides FirstLane(const Sides& sides) {
  return {{hn::GetLane(sides.ab), hn::GetLane(sides.bc), hn::GetLane(sides.ca)},
          hn::GetLane(sides.error)};
}

testing::ProbedInterval FirstLane(const KeyInterval& keys) {
  const auto is_set = [](Mask mask) HWY_ATTR { return (ToLanes(mask, 0) & 1) != 0; };
  return {is_set(keys.possible), hn::GetLane(keys.lower), hn::GetLane(keys.upper),
          is_set(keys.crossing.maybe), is_set(keys.crossing.surely)};
}

testing::FloatProbe Probe(const Block& leaf, const Segment& segment, const Capsule& shape,
                          bool float_normal) {
  const auto& [p, end] = segment;
  const Triangles stored = MeshSource::Load(leaf, 0);
  const RelativeTriangles t =
      RelativeTo(p, float_normal ? WithFloatNormals(stored.a, stored.b, stored.c) : stored);
  const auto bounding_radius =
      static_cast<float>(shape.radius + SumOfSizes(Between({}, shape.half_axis)));
  const Points direction = Minus(Splat(end), Splat(p));
  const Floats length = hn::Abs(direction.x) + hn::Abs(direction.y) + hn::Abs(direction.z);
  return {kPlaneError,
          kSideError,
          kEdgeDistanceError,
          hn::GetLane(DistanceFromPlane(t)),
          hn::GetLane(DistanceFromEdges(t)),
          FirstLane(SidesAlong(t, t.normal, Splat(1))),
          FirstLane(SidesAlong(t, direction, length)),
          FirstLane(SidesFromAbove(LoadFlat(leaf, 0), Splat(p.x), Splat(p.y))),
          FirstLane(SlabInterval(t)),
          FirstLane(DistanceInterval(t)),
          FirstLane(SegmentInterval(t, direction, length)),
          FirstLane(SweepInterval<true>(t, direction, Splat(shape.half_axis), shape.radius,
                                        bounding_radius))};
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(Probe);

testing::FloatProbe testing::ProbeFloatStage(const Block& leaf, const Segment& segment,
                                             const Capsule& shape, bool float_normal) {
  return HWY_DYNAMIC_DISPATCH(Probe)(leaf, segment, shape, float_normal);
}

}  // namespace trihit
#endif
