#include "server/queries/move/narrow_phase.h"

#include <bit>
#include <cfloat>
#include <tuple>

#include "server/geometry/evaluate.h"
#include "server/geometry/orientation.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/queries/move/narrow_phase.cc"
#include <hwy/foreach_target.h>

#include "server/queries/move/double_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::character::HWY_NAMESPACE {
namespace {

// Each of Newton's steps at least quarters the product of the gap and the closing speed, so this
// many outlast a double's digits.
constexpr int kMaxNewtonSteps = 64;

struct Separations {
  Doubles distance;
  Points normal;
  Points point;
};

// One vector of triangles.
class Triangles {
 public:
  HWY_INLINE Triangles(const Candidates& candidates, uint32_t first)
      : block_(candidates.block()),
        instances_(candidates.instances.data()),
        first_(first),
        lanes_((1U << std::min(candidates.count - first, kWidth)) - 1),
        corners_{Load(kAx, kAy, kAz), Load(kBx, kBy, kBz), Load(kCx, kCy, kCz)},
        edges_{corners_[1] - corners_[0], corners_[2] - corners_[1], corners_[0] - corners_[2]} {
    const Doubles size = MaxNorm(edges_[0]);
    const Doubles other_size = MaxNorm(edges_[1]);
    const Points area = Cross(edges_[0], edges_[1]);
    const Doubles inverse = Splat(1) / hn::Sqrt(Dot(area, area));
    normal_ = area * inverse;
    // With u = 2^-53, each component of `area` is off by at most 8u times the two sizes, and the
    // vector by 14u. That tilts the plane, over the triangle's extent.
    Doubles tilt = Splat(0x1p-49) * size * other_size * inverse;
    if (const Mask thin = tilt > Splat(kAccuracy); HWY_UNLIKELY((ToLanes(thin) & lanes_) != 0)) {
      normal_ = Select(thin, AccurateNormals(block_, first_, ToLanes(thin) & lanes_), normal_);
      tilt = hn::IfThenElse(thin, Splat(2 * kAccuracy), tilt);
    }
    error_ = Splat(2) * (size + other_size) * tilt + Splat(0x1p-47) * MaxNorm(corners_[0]);
  }

  // The lanes that hold a triangle.
  LaneSet lanes() const { return lanes_; }

  // A bound on the error of distances from an axis that comes from `from`.
  HWY_INLINE Doubles Error(const Point& from) const {
    return error_ + Splat(0x1p-47 * character::MaxNorm(from));
  }

  // `low` is the axis's lower end.
  HWY_INLINE Separations From(const Points& low, Doubles axis_length, Doubles error) const {
    const Doubles zero = Splat(0);
    const std::array<Points, 3> corners = {corners_[0] - low, corners_[1] - low, corners_[2] - low};
    const Doubles of_low = hn::Neg(Dot(normal_, corners[0]));
    const Doubles rise = normal_.z * axis_length;
    const Doubles side = hn::IfThenElse(of_low + rise * Splat(0.5) < zero, Splat(-1), Splat(1));
    const Points facing = normal_ * side;
    // Against a vertical face the upper end is taken, which shows that the face is too tall a step.
    const Doubles end = hn::IfThenZeroElse(facing.z > zero, axis_length);
    const Doubles of_end = side * (of_low + normal_.z * end);

    // The nearest point is on an edge, unless the axis's nearest point to the plane is over the
    // face.
    const Doubles z = hn::IfThenElse(of_end < zero, hn::Neg(of_low) / normal_.z, end);
    const auto inside = [&](int i) HWY_ATTR {
      return Dot(Cross(Points{corners[i].x, corners[i].y, corners[i].z - z}, edges_[i]), normal_);
    };
    const Mask over_face = hn::Min(hn::Min(inside(0), inside(1)), inside(2)) >= zero;
    const Points on_face = Points{zero, zero, z} - facing * hn::Max(of_end, zero);

    const Separations edges = FromEdges(corners, axis_length);
    // So near an edge, the direction to it is only rounding.
    const Mask on_edge = edges.distance <= error;
    return {hn::IfThenElse(over_face, of_end,
                           hn::IfThenElse(on_edge, hn::Min(of_end, zero), edges.distance)),
            Select(hn::Or(over_face, on_edge), facing, edges.normal),
            low + Select(over_face, on_face, edges.point)};
  }

  // Calls take(lane, separation) for each of `lanes`.
  template <typename Take>
  HWY_INLINE void Extract(const Separations& found, LaneSet lanes, const Take& take) const {
    if (lanes == 0) return;
    const LaneDoubles distance = Spill(found.distance);
    const LanePoints normal = Spill(found.normal);
    const LanePoints point = Spill(found.point);
    const LaneDoubles face_z = Spill(normal_.z);
    const LaneDoubles top = Spill(hn::Max(hn::Max(corners_[0].z, corners_[1].z), corners_[2].z));
    for (; lanes != 0; lanes &= lanes - 1) {
      const int i = std::countr_zero(lanes);
      take(i, Separation{distance[i], normal[i], point[i], face_z[i], top[i],
                         MakeHitId(instances_[first_ + i], block_.id(first_ + i))});
    }
  }

 private:
  HWY_INLINE Points Load(Row x, Row y, Row z) const {
    return {LoadFloats(block_.row(x) + first_), LoadFloats(block_.row(y) + first_),
            LoadFloats(block_.row(z) + first_)};
  }

  static HWY_INLINE Points AccurateNormals(const Block& block, uint32_t first, LaneSet lanes) {
    LanePoints normals = {};
    for (; lanes != 0; lanes &= lanes - 1) {
      const int i = std::countr_zero(lanes);
      normals.Set(i, UnitNormal(block.corners(first + i)));
    }
    return normals.Load();
  }

  // The closest points of two segments (Ericson, "Real-Time Collision Detection", 5.1.9), relative
  // to the axis's lower end. Those of their lines are found in plan view, where the axis is a
  // point.
  HWY_INLINE Separations FromEdges(const std::array<Points, 3>& corners,
                                   Doubles axis_length) const {
    const Doubles zero = Splat(0);
    const auto to_axis = [&](const Points& p) HWY_ATTR {
      return Points{zero, zero, Clamp(p.z, axis_length)} - p;
    };
    Doubles least = Splat(DBL_MAX);
    Points point = corners[0];
    // The direction of the nearest edge, or zero at a corner, and one over its squared length.
    Points along = {zero, zero, zero};
    Doubles along_inverse = zero;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const Points& start = corners[i];
      const Points& edge = edges_[i];
      const Doubles plan_square = edge.x * edge.x + edge.y * edge.y;
      const Doubles inverse = Splat(1) / (plan_square + edge.z * edge.z);
      const Doubles plan_dot = hn::Neg(start.x * edge.x + start.y * edge.y);
      // A vertical edge divides 0 by DBL_MIN.
      const Doubles plan_t = Clamp(plan_dot / (plan_square + Splat(DBL_MIN)), Splat(1));
      const Doubles z = Clamp(start.z + plan_t * edge.z, axis_length);
      const Doubles free_t = (plan_dot + (z - start.z) * edge.z) * inverse;
      const Doubles t = Clamp(free_t, Splat(1));
      const Points on_edge = start + edge * t;
      const Points gap = to_axis(on_edge);
      const Doubles squared = Dot(gap, gap);
      const Mask nearer = squared < least;
      least = hn::Min(squared, least);
      point = Select(nearer, on_edge, point);
      along = Select(nearer, edge, along);
      along_inverse =
          hn::IfThenElse(nearer, hn::IfThenElseZero(t == free_t, inverse), along_inverse);
    }
    // Rounding on a long edge tilts the normal along it, which would let a long slide sink into it.
    const Points tilted = to_axis(point);
    const Points gap = tilted - along * (Dot(tilted, along) * along_inverse);
    const Doubles distance = hn::Sqrt(Dot(gap, gap));
    return {distance, gap * (Splat(1) / distance), point};
  }

  Block block_;
  const uint32_t* instances_;
  uint32_t first_;
  LaneSet lanes_;
  std::array<Points, 3> corners_;
  // From each corner to the next.
  std::array<Points, 3> edges_;
  Points normal_;
  Doubles error_;
};

Separation* SeparationsOf(const Candidates& candidates, const AxisPath& path, double distance,
                          Separation* out) {
  for (uint32_t first = 0; first < candidates.count; first += kWidth) {
    const Triangles triangles(candidates, first);
    const Separations found =
        triangles.From(Splat(path.from), Splat(path.axis_length), triangles.Error(path.from));
    triangles.Extract(found, triangles.lanes() & ToLanes(found.distance <= Splat(distance)),
                      [&](int, const Separation& separation) { *out++ = separation; });
  }
  return out;
}

// Conservative advancement. The distance is a convex function of t, so its tangent is a lower
// bound: a step to where the tangent reaches the goal never overshoots.
void FirstImpactOf(const Candidates& candidates, const AxisPath& path, double distance,
                   double tolerance, std::optional<Impact>& best) {
  const Doubles zero = Splat(0);
  for (uint32_t first = 0; first < candidates.count; first += kWidth) {
    const Triangles triangles(candidates, first);
    const Doubles error = triangles.Error(path.from);
    const Doubles goal = hn::Max(Splat(distance), Splat(4) * error);
    Doubles t = zero;
    LaneSet active = triangles.lanes();
    for (int steps = 1; active != 0; ++steps) {
      Separations now =
          triangles.From(Splat(path.from) + Splat(path.motion) * t, Splat(path.axis_length), error);
      const Doubles closing = hn::Neg(Dot(now.normal, Splat(path.motion)));
      const Doubles gap = hn::Max(now.distance - goal, zero);
      // Within the error, which side the axis is on is not known, so it may not move at all.
      const Mask touches = now.distance <= Splat(2) * error;
      const Mask reaches = hn::AndNot(touches, gap < closing * (Splat(1) - t));
      const Doubles step = hn::IfThenElseZero(reaches, gap / closing);
      t = t + step;
      now.distance = now.distance - closing * step;
      active &= ToLanes(hn::And(hn::Or(touches, reaches), t <= Splat(best ? best->t : 1)));
      const LaneSet arrived =
          steps == kMaxNewtonSteps ? active : ToLanes(gap <= hn::Max(Splat(tolerance), error));
      triangles.Extract(now, active & arrived, [&](int lane, const Separation& at) HWY_ATTR {
        const double at_t = Spill(t)[lane];
        if (!best || std::tie(at_t, at.triangle) < std::tie(best->t, best->separation.triangle)) {
          best = Impact{at_t, at};
        }
      });
      active &= ~arrived;
    }
  }
}

}  // namespace
}  // namespace trihit::character::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit::character {

HWY_EXPORT(SeparationsOf);
HWY_EXPORT(FirstImpactOf);

std::span<const Separation> FindSeparations(const Candidates& triangles, const AxisPath& path,
                                            double distance, Separation* out) {
  return {out, HWY_DYNAMIC_DISPATCH(SeparationsOf)(triangles, path, distance, out)};
}

void FindFirstImpact(const Candidates& triangles, const AxisPath& path, double distance,
                     double tolerance, std::optional<Impact>& first) {
  HWY_DYNAMIC_DISPATCH(FirstImpactOf)(triangles, path, distance, tolerance, first);
}

}  // namespace trihit::character
#endif
