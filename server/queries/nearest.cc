// Nearest finds the triangle that is closest to a point.

#include "server/geometry/proximity.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/nearest.cc"
#include <hwy/foreach_target.h>

#include "server/queries/point_shape-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

struct NearestShape : PointShape {
  using PointShape::PointShape;

  HWY_INLINE KeyInterval TestFloat(uint32_t item, const Triangles& triangles) const {
    return DistanceInterval(RelativeTo(items[item], triangles));
  }

  HWY_INLINE KeyAndValue Refine(const Vec3& p, const Corners& t, LineCrossing crossing) const {
    return HitAt(Distance(t, p, crossing));
  }

  HWY_INLINE KeyAndValue QuickRefine(const Vec3& p, const Corners& t) const {
    return HitAt(std::abs(QuickPlaneDistance(t, p)));
  }

  // The key keeps all its digits, because from afar, places well apart are equally far in float.
  HWY_INLINE KeyAndValue HitAt(double distance) const {
    const auto value = static_cast<float>(distance);
    return {value > radius ? NAN : distance, value};
  }
};

void SearchNearest(Search& search, const Nearest& nearest, std::span<const Vec3> points) {
  const NearestShape shape(points, nearest.max_distance);
  FindHits(search, shape, points.size(), shape.radius);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(SearchNearest);

void Run(Search& search, const Nearest& nearest, std::span<const Vec3> points) {
  HWY_DYNAMIC_DISPATCH(SearchNearest)(search, nearest, points);
  WriteDetails(search, points, NearestPoint);
}

}  // namespace trihit
#endif
