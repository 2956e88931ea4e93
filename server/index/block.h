// Triangles in full: up to 16 side by side, one to a SIMD lane, in order of index.
//
// A block is a table with a row for each coordinate. A row is exactly as long as the block has
// triangles, so no memory goes to padding. A kernel loads 16 lanes regardless and masks the
// surplus, which comes from the following rows.

#ifndef TRIHIT_SERVER_INDEX_BLOCK_H_
#define TRIHIT_SERVER_INDEX_BLOCK_H_

#include <array>
#include <bit>
#include <cstdint>

#include "proto/model/contract_limits.h"
#include "server/geometry/corners.h"

namespace trihit {

inline constexpr uint32_t kLanes = 16;

// A bit for each lane.
using LaneSet = uint32_t;

// For each byte, the places of its set bits.
inline constexpr auto kSetBits = [] {
  std::array<std::array<uint32_t, 8>, 256> table = {};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    for (uint32_t rest = byte, i = 0; rest != 0; rest &= rest - 1)
      table[byte][i++] = std::countr_zero(rest);
  }
  return table;
}();

// A flat block ends before kAz.
enum Row : uint32_t {
  kId,
  kAx,
  kAy,
  kBx,
  kBy,
  kCx,
  kCy,
  kAz,
  kBz,
  kCz,
  kNormalX,
  kNormalY,
  kNormalZ,  // Of unit length.
  kSize,     // No edge is longer.
};
inline constexpr uint32_t kFlatRows = kAz;
inline constexpr uint32_t kLeafRows = kSize + 1;

// Makes an id an ordinary float: as a surplus lane, a denormal would slow some CPUs a hundredfold.
inline constexpr uint32_t kIdTag = 1U << 30;
static_assert(kMaxTriangles < 1U << 27);

struct Block {
  const float* rows;
  uint32_t count;

  const float* row(uint32_t index) const { return rows + size_t{index} * count; }
  LaneSet lanes() const { return (1U << count) - 1; }
  uint32_t id(uint32_t lane) const { return std::bit_cast<uint32_t>(rows[lane]) - kIdTag; }

  Corners corners(uint32_t lane) const {
    return {{row(kAx)[lane], row(kAy)[lane], row(kAz)[lane]},
            {row(kBx)[lane], row(kBy)[lane], row(kBz)[lane]},
            {row(kCx)[lane], row(kCy)[lane], row(kCz)[lane]}};
  }
};

// Fills the first kFlatRows rows of one lane, given its place in the first row.
inline void WriteFlatLane(float* lane, size_t count, uint32_t id, const Corners& t) {
  lane[kId * count] = std::bit_cast<float>(id + kIdTag);
  lane[kAx * count] = t.a.x;
  lane[kAy * count] = t.a.y;
  lane[kBx * count] = t.b.x;
  lane[kBy * count] = t.b.y;
  lane[kCx * count] = t.c.x;
  lane[kCy * count] = t.c.y;
}

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_BLOCK_H_
