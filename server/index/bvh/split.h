// Divides triangles in two by the surface area heuristic, over bins (Wald, "On fast construction of
// SAH-based bounding volume hierarchies", 2007).

#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <utility>

#include "server/index/block.h"
#include "server/index/box.h"

namespace trihit {

// A triangle's box. Its index is stored in a spare lane, which keeps this to half a cache line.
struct BoxedTriangle {
  Box box;

  static BoxedTriangle Of(uint32_t id, const Corners& corners) {
    Box box = Box::Around(corners);
    box.low[3] = std::bit_cast<float>(id + kIdTag);
    return {box};
  }
  uint32_t id() const { return std::bit_cast<uint32_t>(float{box.low[3]}) - kIdTag; }
};

struct TriangleRange {
  std::span<BoxedTriangle> triangles;
  // The box around the triangles' centres. A centre is low + high, which saves the halving.
  Box centres;
};

Box CentresOf(std::span<const BoxedTriangle> triangles);

// This bounds the number of leaves, and so the memory.
inline constexpr size_t kMinPartSize = 4;

// Reorders a range of more than kLanes triangles, and returns two parts. From some `depth` on it
// returns halves, which bounds the tree's depth and the build's time on any mesh.
std::pair<TriangleRange, TriangleRange> Split(const TriangleRange& range, int depth);

}  // namespace trihit
