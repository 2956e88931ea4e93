// What the shapes of Thick and Nearest share: points that look for triangles within a radius.

#if defined(TRIHIT_SERVER_QUERIES_POINT_SHAPE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_QUERIES_POINT_SHAPE_INL_H_
#undef TRIHIT_SERVER_QUERIES_POINT_SHAPE_INL_H_
#else
#define TRIHIT_SERVER_QUERIES_POINT_SHAPE_INL_H_
#endif

#include <cfloat>

#include "server/search/traverse_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// The key is a distance, and a box's lower bound is its squared distance from the point.
struct PointShape {
  using Item = Vec3;
  // No valid point is this far from a mesh, and the square is finite.
  static constexpr float kMaxRadius = 4e9F;

  const Vec3* items;
  float radius;

  PointShape(std::span<const Vec3> points, float max_distance)
      : items(points.data()), radius(std::min(max_distance, kMaxRadius)) {}

  // A lower bound is off by 5u: the gap's rounding twice, and 3u for the dot product. The square
  // of a key is off by 5u too. The allowance is 32u, and FLT_MIN for underflow.
  static float MaxLowerBound(float key) { return key * key * (1 + 32 * kUnitRoundoff) + FLT_MIN; }

  HWY_INLINE Floats LowerBound(uint32_t item, const auto& boxes) const {
    const Points p = Splat(items[item]);
    const auto gap = [&](int axis, Floats at) HWY_ATTR {
      return at - hn::Min(hn::Max(at, boxes.Side(axis)), boxes.Side(axis + 3));
    };
    const Points gaps = {gap(0, p.x), gap(1, p.y), gap(2, p.z)};
    return Dot(gaps, gaps);
  }
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_QUERIES_POINT_SHAPE_INL_H_
