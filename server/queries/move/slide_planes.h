// The planes of the contacts that one slide has met, and where they let the feet go. The capsule
// and a triangle are both convex, so a straight way on the open side of a contact's plane never
// comes nearer to that triangle.

#pragma once

#include <optional>

#include "server/queries/move/body.h"
#include "server/queries/move/collider.h"
#include "server/queries/move/fixed_vector.h"
#include "server/queries/move/half_spaces.h"

namespace trihit::character {

// A slide sweeps at most this many times.
inline constexpr size_t kMaxSlideSweeps = 8;

class SlidePlanes {
 public:
  struct Plane {
    // The positions of the feet that leave the whole skin.
    HalfSpace open;
    // As in Touch.
    double contact_top;
    double surface_top;
  };

  // Starts with the surfaces that the capsule rests against.
  SlidePlanes(const Body& body, const Stance& stance);

  // `touch` is as seen from `feet`. At most kMaxSlideSweeps may be added.
  void Add(const Touch& touch, const Point& feet);

  std::span<const Plane> planes() const { return planes_; }

  // The position nearest to `wanted` in plan view, at the height of the plane `base`. Gentle floors
  // and ceilings change only that height. Steep surfaces turn the move aside, never up or down.
  Point HorizontalGoal(const Point& feet, const Point& wanted, const HalfSpace& base) const;

  // The position nearest to `wanted` that is not lower than `feet` in a rise, or higher in a fall.
  Point VerticalGoal(const Point& feet, const Point& wanted) const;

 private:
  static constexpr size_t kCapacity = kMaxTouches + kMaxSlideSweeps;
  using Spaces = FixedVector<HalfSpace, kCapacity + 1>;

  template <typename Solve>
  Point Goal(const Point& feet, const Point& motion, const Solve& solve) const;
  std::optional<Point> SolveHorizontal(const Spaces& spaces, const Point& motion,
                                       const HalfSpace& base) const;

  const Body& body_;
  double slop_;
  FixedVector<Plane, kCapacity> planes_;
};

}  // namespace trihit::character
