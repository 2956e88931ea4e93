// A block stores up to 16 triangles as a structure of arrays, one to a SIMD lane, in order of
// index.
//
// It has a row for each coordinate. A row is exactly as long as the block has triangles, so no
// memory goes to padding. A kernel always loads 16 lanes and masks the surplus, which comes from
// the following rows.

#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "proto/model/contract_limits.h"
#include "server/geometry/corners.h"

namespace trihit {

inline constexpr uint32_t kLanes = 16;

// A bit for each lane.
using LaneSet = uint32_t;

// Lists the positions of the set bits of each byte.
inline constexpr auto kSetBits = [] {
  std::array<std::array<uint32_t, 8>, 256> table = {};
  for (uint32_t byte = 0; byte < table.size(); ++byte) {
    for (uint32_t rest = byte, i = 0; rest != 0; rest &= rest - 1)
      table[byte][i++] = std::countr_zero(rest);
  }
  return table;
}();

// A block of the rectangle grid is flat, which means that it ends before kAz.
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
  kNormalZ,  // The normal has unit length.
  kSize,     // No edge is longer.
};
inline constexpr uint32_t kFlatRows = kAz;
inline constexpr uint32_t kLeafRows = kSize + 1;

// This bit makes an id a normal float. A denormal in a surplus lane slows some CPUs a hundredfold.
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

// Fills the first kFlatRows rows of one lane, given the lane's address in the first row.
inline void WriteFlatLane(float* lane, size_t count, uint32_t id, const Corners& t) {
  lane[kId * count] = std::bit_cast<float>(id + kIdTag);
  lane[kAx * count] = t.a.x;
  lane[kAy * count] = t.a.y;
  lane[kBx * count] = t.b.x;
  lane[kBy * count] = t.b.y;
  lane[kCx * count] = t.c.x;
  lane[kCy * count] = t.c.y;
}

// Fills the rows before kSize.
inline void WriteLane(float* lane, size_t count, uint32_t id, const Corners& t,
                      const Vector<double>& normal) {
  WriteFlatLane(lane, count, id, t);
  lane[kAz * count] = t.a.z;
  lane[kBz * count] = t.b.z;
  lane[kCz * count] = t.c.z;
  lane[kNormalX * count] = static_cast<float>(normal.x);
  lane[kNormalY * count] = static_cast<float>(normal.y);
  lane[kNormalZ * count] = static_cast<float>(normal.z);
}

}  // namespace trihit
