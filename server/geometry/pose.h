// Where an instance of a mesh stands.

#pragma once

#include <array>

#include "server/geometry/frame.h"
#include "trihit/scene.h"

namespace trihit {

// A Transform for points in the mesh's Frame. The contract fixes the order of the sums by the
// caller's axes, so the columns keep that order and only the rows are rotated.
struct Pose {
  std::array<Float4, 4> columns;

  Pose(const Transform& transform, const Frame& frame) {
    const auto& m = transform.rows;
    for (size_t i = 0; i < columns.size(); ++i)
      columns[i] = ToFloat4(frame.In(Vec3{m[i], m[i + 4], m[i + 8]}));
  }

  Vec3 Place(const Vec3& point, const Frame& frame) const {
    const auto [x, y, z] = frame.Out(point);
    const Float4 placed = ((columns[0] * x + columns[1] * y) + columns[2] * z) + columns[3];
    return {placed[0], placed[1], placed[2]};
  }

  Corners Place(const Corners& t, const Frame& frame) const {
    return {Place(t.a, frame), Place(t.b, frame), Place(t.c, frame)};
  }
};

// Decides exactly whether the determinant is negative. The entries may be any finite floats.
bool Mirrors(const Transform& transform);

}  // namespace trihit
