// Locate finds the triangles with the lowest indexes that contain a point, seen from above.

#pragma once

#include <span>

#include "server/search/collector.h"

namespace trihit {

// In a grid, a hit is just the triangle's index.
using LocateCollector = LeastCollector<uint32_t>;

// All hits have the same key, so their ids order them.
inline ShapeHit LocateHit(HitId id) { return {0, 0, id}; }
inline ShapeHit ExpandLocateHit(uint32_t triangle, uint32_t instance) {
  return LocateHit(MakeHitId(instance, triangle));
}

// These find each point's first triangle in one mesh.
void LocateExactly(Search& search, const MeshView& view, std::span<const Vec3> points,
                   LocateCollector& hits);
void LocateClassically(Search& search, const MeshView& view, std::span<const Vec3> points,
                       Algorithm algorithm, LocateCollector& hits);

// These find the rest, which are a scene's placed triangles and, for several hits, those of the
// meshes too.
void LocateRestExactly(Search& search, std::span<const Vec3> points, ClosestCollector& hits);
void LocateRestClassically(Search& search, std::span<const Vec3> points, Algorithm algorithm,
                           ClosestCollector& hits);

}  // namespace trihit
