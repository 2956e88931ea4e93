// Thick and Nearest: the nearest triangle within a radius, by two measures.

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "server/geometry/proximity.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/proximity.cc"
#include <hwy/foreach_target.h>

#include "server/search/leaf_tests-inl.h"
#include "server/search/traverse_batch-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// No valid point is this far from a mesh.
constexpr float kBeyondAll = 4e9F;

// A box's reach is its squared distance from the point.
struct PointKind {
  using Item = Vec3;

  const Vec3* items;
  float radius;

  float first_bound(uint32_t) const { return radius; }

  // The reach carries five roundings, and a settled key two.
  static float MaxReach(float bound) { return bound * bound * (1 + 0x1p-19F) + FLT_MIN; }

  HWY_INLINE Floats Reach(uint32_t item, const BvhNode& node, uint32_t lane) const {
    const Points p = Splat(items[item]);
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
    return BracketThick(ViewFrom(items[item], block, lane));
  }

  HWY_INLINE std::optional<Settled> Settle(const Vec3& p, const Corners& t,
                                           LineCrossing crossing) const {
    const std::optional<double> distance = SlabDistance(t, p, radius, crossing);
    return distance ? std::optional(At(*distance)) : std::nullopt;
  }

  HWY_INLINE Settled QuickSettle(const Vec3& p, const Corners& t) const {
    const double distance = QuickPlaneDistance(t, p);
    return At(IsWellWithin(distance, radius) ? distance : NAN);
  }

  static HWY_INLINE Settled At(double distance) {
    // Adding 0 turns -0 into 0.
    const float value = static_cast<float>(distance) + 0.0F;
    return {std::abs(value), value};
  }
};

struct NearestKind : PointKind {
  HWY_INLINE Bracket Test(uint32_t item, const Block& block, uint32_t lane) const {
    return BracketNearest(ViewFrom(items[item], block, lane));
  }

  HWY_INLINE std::optional<Settled> Settle(const Vec3& p, const Corners& t,
                                           LineCrossing crossing) const {
    const Settled settled = At(Distance(t, p, crossing));
    return std::isnan(settled.key) ? std::nullopt : std::optional(settled);
  }

  HWY_INLINE Settled QuickSettle(const Vec3& p, const Corners& t) const {
    return At(std::abs(QuickPlaneDistance(t, p)));
  }

  // The key keeps all its digits: from afar, places well apart are equally far in float.
  HWY_INLINE Settled At(double distance) const {
    const auto value = static_cast<float>(distance);
    return {value > radius ? NAN : distance, value};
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
