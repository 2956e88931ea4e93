// The quantized edge functions of up to eight triangles of a cell, in two cache lines.
//
// A point in the cell has a position x, y, each from 0 to 255. An edge function is a x + b y + c,
// which fits 16 bits. It is higher than the true one, by less than kMaxEdgeError. So a point is
// outside a triangle if the least of the three is at most 0, and inside if that is over
// kMaxEdgeError. The band between is about a sixtieth of the cell's width, and needs the corners.

#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace trihit {

inline constexpr uint32_t kEdgeLanes = 8;
inline constexpr int kPositionBits = 8;
// EdgeQuantizer derives this bound.
inline constexpr int16_t kMaxEdgeError = 512;

// Quantizes heights to seven bits, and never decreases. The heights of the mesh get 1 to 126, so
// level 0 is below them all.
struct HeightLevels {
  static constexpr int16_t kLast = 127;

  float origin = 0;
  float per_unit = 1;

  static HeightLevels Between(float low, float high) {
    return {low, static_cast<float>(std::min((kLast - 2) / (double{high} - low), 0x1p90))};
  }

  int16_t Of(float height) const {
    const float level = (height - origin) * per_unit + 1;
    return static_cast<int16_t>(std::min(std::max(level, 0.0F), float{kLast}));
  }
};

// Triangles are in order of index. An unused lane is all 0, which no point is inside.
struct alignas(128) EdgeBlock {
  // If the cell has more triangles, the last lane holds a link in place of one. Its id is then this
  // bit and the index of the next block, or else kOverflow.
  static constexpr uint32_t kLinkBit = 1U << 31;
  static constexpr uint32_t kOverflow = UINT32_MAX;

  // The low seven bits of each edge's c are the level of the lowest corner, that of the highest,
  // and the SlopeLevel.
  static constexpr size_t kLowEdge = 0;
  static constexpr size_t kHighEdge = 1;
  static constexpr size_t kSlopeEdge = 2;

  struct Edges {
    // The low byte is a and the high byte is b. Both are signed.
    std::array<int16_t, kEdgeLanes> slopes;
    std::array<int16_t, kEdgeLanes> c;
  };

  std::array<Edges, 3> edges;
  std::array<uint32_t, kEdgeLanes> ids;

  static EdgeBlock Overflow() {
    EdgeBlock block = {};
    block.ids.back() = kOverflow;
    return block;
  }
};
static_assert(sizeof(EdgeBlock) == 128);

}  // namespace trihit
