// Thick and Nearest: the nearest triangle within a radius, by two measures.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "server/geometry/proximity.h"
#include "server/index/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/index/kernels/proximity.cc"
#include <hwy/foreach_target.h>

#include "server/index/kernels/bvh_walk-inl.h"
#include "server/index/kernels/leaf_tests-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// No valid point is this far from a mesh.
constexpr float kBeyondAll = 4e9F;

// A box's reach is its squared distance from the point.
struct PointKind {
  const Vec3* points;
  float radius;

  float first_bound(uint32_t) const { return radius; }

  // The reach carries five roundings, and a settled key two.
  static float MaxReach(float bound) { return bound * bound * (1 + 0x1p-19F) + FLT_MIN; }

  HWY_INLINE Floats Reach(uint32_t item, const BvhNode& node, uint32_t lane) const {
    const Points p = Splat(points[item]);
    const Points gap = {Gap(node, 0, lane, p.x), Gap(node, 1, lane, p.y), Gap(node, 2, lane, p.z)};
    return Dot(gap, gap);
  }

  static HWY_INLINE Floats Gap(const BvhNode& node, int axis, uint32_t lane, Floats at) {
    return at - hn::Min(hn::Max(at, LoadLanes(&node.sides[axis][lane])),
                        LoadLanes(&node.sides[axis + 3][lane]));
  }
};

struct ThickKind : PointKind {
  HWY_INLINE Bracket Test(uint32_t item, const Block& block, uint32_t lane) const {
    return BracketThick(ViewFrom(points[item], block, lane));
  }

  HWY_INLINE std::optional<Settled> Settle(uint32_t item, const Corners& t, Passage passage) const {
    const std::optional<double> distance = SlabDistance(t, points[item], radius, passage);
    if (!distance) return std::nullopt;
    // Adding 0 turns -0 into 0.
    const float value = static_cast<float>(*distance) + 0.0F;
    return Settled{std::abs(value), value};
  }
};

struct NearestKind : PointKind {
  HWY_INLINE Bracket Test(uint32_t item, const Block& block, uint32_t lane) const {
    return BracketNearest(ViewFrom(points[item], block, lane));
  }

  HWY_INLINE std::optional<Settled> Settle(uint32_t item, const Corners& t, Passage passage) const {
    // The key keeps all its digits: from afar, places well apart are equally far in float.
    const double distance = Distance(t, points[item], passage);
    const auto value = static_cast<float>(distance);
    if (value > radius) return std::nullopt;
    return Settled{distance, value};
  }
};

void RunThick(Search& search, std::span<const Vec3> points, float half_thickness) {
  const ThickKind kind{{points.data(), std::min(half_thickness, kBeyondAll)}};
  BvhWalk<ThickKind>(search, kind, points.size()).Run();
}

void RunNearest(Search& search, std::span<const Vec3> points, float max_distance) {
  const NearestKind kind{{points.data(), std::min(max_distance, kBeyondAll)}};
  BvhWalk<NearestKind>(search, kind, points.size()).Run();
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(RunThick);
HWY_EXPORT(RunNearest);

void SearchThick(Search& search, std::span<const Vec3> points, float half_thickness) {
  HWY_DYNAMIC_DISPATCH(RunThick)(search, points, half_thickness);
}

void SearchNearest(Search& search, std::span<const Vec3> points, float max_distance) {
  HWY_DYNAMIC_DISPATCH(RunNearest)(search, points, max_distance);
}

}  // namespace trihit
#endif
