// What a cell looks like from above, to eight bits: up to eight triangles in two cache lines.
//
// A point in a cell has a position x, y, each from 0 to 255. At each edge of a triangle it scores
// a x + b y + c, which fits 16 bits. If its least score is
//   0 or less,        it is outside the triangle;
//   over kMaxEdgeError,  it is inside;
// and between the two, which is about a sixtieth of the cell's width, only the corners can tell.

#ifndef TRIHIT_SERVER_INDEX_GRID_EDGE_BLOCK_H_
#define TRIHIT_SERVER_INDEX_GRID_EDGE_BLOCK_H_

#include <algorithm>
#include <array>
#include <cstdint>

namespace trihit {

inline constexpr uint32_t kEdgeLanes = 8;
inline constexpr int kPositionBits = 8;
// EdgeQuantizer derives it.
inline constexpr int16_t kMaxEdgeError = 512;

// Maps heights to seven bits, and never decreases. The heights that it is made for get 1 to 126, so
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
  // Where a cell has more triangles, the last lane holds none. Its id is a link: this bit and the
  // index of the next block, or else kOverflow.
  static constexpr uint32_t kLinkBit = 1U << 31;
  static constexpr uint32_t kOverflow = UINT32_MAX;

  // The last seven bits of c carry a level: at these edges, the lowest corner's and the highest's.
  static constexpr size_t kLowEdge = 0;
  static constexpr size_t kHighEdge = 1;

  struct Edges {
    // a in the low byte and b in the high, each signed.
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

#endif  // TRIHIT_SERVER_INDEX_GRID_EDGE_BLOCK_H_
