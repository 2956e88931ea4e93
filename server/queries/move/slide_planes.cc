#include "server/queries/move/slide_planes.h"

namespace trihit::character {
namespace {

// By how much of Body::Slop a goal may violate a plane.
constexpr double kGoalTolerance = 1.0 / 64;

double HeightAt(const HalfSpace& space, const Point& p) {
  return space.Violation(Horizontal(p)) / space.normal.z;
}

// Where, in plan view, the plane `below` is no higher than the plane `above`.
HalfSpace Between(const HalfSpace& below, const HalfSpace& above) {
  const double share = above.normal.z / (above.normal.z - below.normal.z);
  return {Horizontal(below.normal * share + above.normal * (1 - share)),
          below.offset * share + above.offset * (1 - share)};
}

}  // namespace

SlidePlanes::SlidePlanes(const Body& body, const Stance& stance)
    : body_(body), slop_(body.Slop(ToPoint(stance.feet))) {
  for (const Touch& touch : stance.touches) {
    if (touch.distance <= body.rest_distance() + 2 * slop_) Add(touch, ToPoint(stance.feet));
  }
}

void SlidePlanes::Add(const Touch& touch, const Point& feet) {
  const double offset = Dot(touch.normal, feet) + (body_.rest_distance() - touch.distance);
  planes_.push_back({{touch.normal, offset}, touch.contact_top, touch.surface_top});
}

// Restores the whole skin, so that the gap does not wear away from move to move. That may not fit,
// or fit only far away between planes that are almost parallel. The capsule then keeps a little
// less than its narrowest gap, so that walls which converge only by rounding do not jam it. Failing
// that too, it comes no nearer to any plane than it is.
template <typename Solve>
Point SlidePlanes::Goal(const Point& feet, const Point& motion, const Solve& solve) const {
  const auto is_near = [&](const Point& goal) {
    const Point moved = motion.z == 0 ? Horizontal(goal) : goal;
    return std::max(SquaredLength(moved), SquaredLength(moved - motion)) <=
           Square(Length(motion) + 2 * body_.skin);
  };
  Spaces spaces;
  double deepest = 0;
  for (const Plane& plane : planes_) {
    spaces.push_back({plane.open.normal, plane.open.Violation(feet)});
    deepest = std::max(deepest, spaces.end()[-1].offset);
  }
  if (const auto goal = solve(spaces, true); goal && is_near(*goal)) return feet + *goal;
  for (HalfSpace& space : spaces) space.offset -= std::min(deepest + slop_ / 4, body_.skin - slop_);
  if (const auto goal = solve(spaces, false); goal && is_near(*goal)) return feet + *goal;
  for (HalfSpace& space : spaces) space.offset = std::min(space.offset, 0.0);
  return feet + solve(spaces, false).value_or(Point{});
}

Point SlidePlanes::HorizontalGoal(const Point& feet, const Point& wanted,
                                  const HalfSpace& base) const {
  const Point motion = Horizontal(wanted - feet);
  return Goal(feet, motion, [&](const Spaces& spaces, bool restores_skin) {
    return SolveHorizontal(spaces, motion, {base.normal, restores_skin ? base.Violation(feet) : 0});
  });
}

// Eliminates the height (Fourier-Motzkin), which leaves a problem in the plane. A steep surface is
// cut by the base, and each floor by each ceiling.
std::optional<Point> SlidePlanes::SolveHorizontal(const Spaces& spaces, const Point& motion,
                                                  const HalfSpace& base) const {
  FixedVector<HalfSpace, kCapacity + kCapacity * kCapacity / 4> walls;
  for (const HalfSpace& space : spaces) {
    if (!body_.IsGentle(space.normal)) {
      const double ratio = space.normal.z / base.normal.z;
      walls.push_back(
          {Horizontal(space.normal - base.normal * ratio), space.offset - base.offset * ratio});
    }
    if (space.normal.z <= 0) continue;
    for (const HalfSpace& above : spaces) {
      if (above.normal.z < 0 && (body_.IsGentle(space.normal) || body_.IsGentle(above.normal))) {
        walls.push_back(Between(space, above));
      }
    }
  }
  std::optional<Point> goal = NearestPointIn(walls, motion, slop_ * kGoalTolerance);
  if (!goal) return std::nullopt;
  goal->z = HeightAt(base, *goal);
  for (const HalfSpace& space : spaces) {
    if (body_.IsGentle(space.normal) && space.Violation(*goal) > 0)
      goal->z = HeightAt(space, *goal);
  }
  return goal;
}

Point SlidePlanes::VerticalGoal(const Point& feet, const Point& wanted) const {
  const Point motion = wanted - feet;
  return Goal(feet, motion, [&](Spaces spaces, bool) {
    spaces.push_back({Up(motion.z > 0 ? 1 : -1), 0});
    return NearestPointIn(spaces, motion, slop_ * kGoalTolerance);
  });
}

}  // namespace trihit::character
