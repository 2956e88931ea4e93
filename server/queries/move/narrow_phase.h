// Triangles against the capsule's axis, which is an upright segment. Several are tested at once, in
// double. Each lane's result depends on its own triangle alone, and is the same bits on every CPU.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "server/index/block.h"
#include "server/queries/move/point.h"
#include "server/search/search.h"

namespace trihit::character {

// The axis as it moves in a straight line. Its lower end goes from `from` to `from + motion`.
struct AxisPath {
  Point from;
  Point motion;
  double axis_length;

  Point At(double t) const { return from + motion * t; }
};

// The ids and corners of triangles that have an area, in the rows of a Block.
struct Candidates {
  static constexpr uint32_t kCapacity = 64;
  static constexpr uint32_t kRows = kNormalX;

  // The block is as wide as the capacity, and only `count` of its lanes are in use.
  Block block() const { return {rows[0].data(), kCapacity}; }

  alignas(64) std::array<std::array<float, kCapacity>, kRows> rows;
  std::array<uint32_t, kCapacity> instances;
  uint32_t count;
};

// How one triangle lies to the axis.
struct Separation {
  // If the axis pierces the triangle, this is minus the depth to which it reaches behind the face,
  // and `normal` points to the side of the axis's centre.
  double distance;
  // Of unit length, from the triangle toward the axis. The whole triangle is on or behind the plane
  // with this normal through `point`.
  Point normal;
  // The triangle's nearest point.
  Point point;
  // The z of the triangle's own unit normal, and of its highest corner.
  double face_normal_z;
  double surface_top;
  HitId triangle;
};

struct Impact {
  // The fraction of the path, and the separation there.
  double t;
  Separation separation;
};

// Those of `triangles` that are within `distance` of the axis at the start of `path`. They are
// written to `out`, which must have room for all.
std::span<const Separation> FindSeparations(const Candidates& triangles, const AxisPath& path,
                                            double distance, Separation* out);

// Replaces `first` if the axis, while it approaches one of `triangles`, comes within `distance` of
// it earlier, or as early with a lower id. It may be up to `tolerance` further away there. However
// small `distance` is, the axis has not passed through the triangle.
void FindFirstImpact(const Candidates& triangles, const AxisPath& path, double distance,
                     double tolerance, std::optional<Impact>& first);

}  // namespace trihit::character
