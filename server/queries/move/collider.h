// The two things that the controller asks of the world: what the capsule touches where it is, and
// how far it can go in a straight line. Neither answer depends on the order in which triangles are
// found, because ties go to the lowest id.

#pragma once

#include <cstdint>
#include <optional>

#include "server/queries/move/body.h"
#include "server/queries/move/fixed_vector.h"
#include "server/queries/move/narrow_phase.h"
#include "server/queries/move/nearby_triangles.h"

namespace trihit::character {

// A contact between the capsule and a surface.
struct Touch : Separation {
  // Whether it bears the capsule's weight.
  bool carries;
  // The height of the highest point of contact. This and `surface_top` cover all the triangles that
  // the contact stands for.
  double contact_top;
};

inline constexpr size_t kMaxTouches = 6;

// The capsule at one position. All of this follows from the position alone, so the next move starts
// with what this one ended with.
struct Stance {
  Vec3 feet;
  // From the axis to the nearest triangle, or Body::contact_distance if that is less.
  double distance;
  // The surfaces within Body::contact_distance, nearest first.
  FixedVector<Touch, kMaxTouches> touches;
  // If steep surfaces carry the capsule between them, the normal of a plane along their crease.
  std::optional<Point> wedge_normal;

  // The nearest contact that carries the capsule, or null if it is in the air.
  const Touch* ground() const {
    const Touch* found = std::ranges::find_if(touches, &Touch::carries);
    return found == touches.end() ? nullptr : found;
  }
  bool stands() const { return ground() != nullptr; }
};

struct Hit {
  // The fraction of the way at which to stop.
  double t;
  // The contact there.
  Touch touch;
};

class Collider {
 public:
  Collider(const Body& body, NearbyTriangles& nearby) : body_(body), nearby_(nearby) {}

  // Overwrites `stance`, and returns how many triangles the capsule touches.
  size_t Probe(const Vec3& feet, Stance& stance);

  // The first triangle that keeps a clear capsule from going straight to `to`. A triangle blocks
  // if the capsule would sink into the skin by more than Body::Slop, and the hit is where the whole
  // skin is left. A capsule that starts in the skin may stay as deep in it.
  std::optional<Hit> Sweep(const Stance& from, const Vec3& to);

  // Whether the capsule's centre meets a triangle on the way.
  bool CentreCrosses(const Vec3& from, const Vec3& to);

 private:
  const Body& body_;
  NearbyTriangles& nearby_;
};

}  // namespace trihit::character
