#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "trihit/mesh.h"

namespace trihit::formats {

enum class Cut {
  kClean,
  // The outline crosses itself, so some of the triangles overlap.
  kTangled,
  // The limit on work, which grows with the number of corners, was reached.
  kTooIntricate,
};

// Appends the n - 2 triangles of a face with n >= 3 corners, with the same winding. They are a fan
// around the first corner unless that would fold over.
Cut CutPolygon(std::span<const Vec3> vertices, std::span<const uint32_t> corners,
               std::vector<Triangle>& triangles);

}  // namespace trihit::formats
