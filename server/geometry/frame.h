#pragma once

#include "server/geometry/corners.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit {

// Rotates a mesh's coordinates so that z is up, and back. It is a rotation, not a mirror, so
// normals and signs carry over.
class Frame {
 public:
  explicit Frame(UpAxis up) : swaps_axes_(up == UpAxis::kY) {}

  // If this is true, the caller's 2D (x, y) is the frame's (y, x).
  bool swaps_axes() const { return swaps_axes_; }

  Vec3 In(const Vec3& v) const { return swaps_axes_ ? Vec3{v.z, v.x, v.y} : v; }
  Vec3 In(const Vec2& v) const { return swaps_axes_ ? Vec3{v.y, v.x, 0} : Vec3{v.x, v.y, 0}; }
  Segment In(const Segment& segment) const { return {In(segment.start), In(segment.end)}; }

  Vec3 Out(const Vec3& v) const { return swaps_axes_ ? Vec3{v.y, v.z, v.x} : v; }

 private:
  bool swaps_axes_;
};

// Returns the corners in the mesh's Frame.
inline Corners CornersOf(const Mesh& mesh, size_t triangle) {
  const Frame frame(mesh.up_axis);
  const auto [a, b, c] = mesh.triangles[triangle];
  return {frame.In(mesh.vertices[a]), frame.In(mesh.vertices[b]), frame.In(mesh.vertices[c])};
}

}  // namespace trihit
