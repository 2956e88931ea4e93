// What a cell looks like from above, to eight bits: up to eight triangles in two cache lines.
//
// A point in a cell has a position x, y, each from -128 to 127. At each edge of a triangle it
// scores a x + b y + 128 c, which fits 16 bits. If its least score is
//   0 or less,        it is outside the triangle;
//   over kSureScore,  it is inside;
// and between the two, which is about a sixtieth of the cell's width, only the corners can tell.

#ifndef TRIHIT_SERVER_INDEX_SKETCH_H_
#define TRIHIT_SERVER_INDEX_SKETCH_H_

#include <algorithm>
#include <array>
#include <cstdint>

namespace trihit {

inline constexpr uint32_t kSketchLanes = 8;
inline constexpr int kPositionBits = 8;
inline constexpr int kOffsetBits = 7;
// Pen derives it.
inline constexpr int16_t kSureScore = 512;

// Maps heights to a byte, and never decreases. A mesh lies between the first level and the last.
struct HeightLevels {
  static constexpr float kLast = 255;

  float origin = 0;
  float per_unit = 1;

  static HeightLevels Between(float low, float high) {
    return {low, static_cast<float>(std::min((kLast - 2) / (double{high} - low), 0x1p90))};
  }

  uint8_t Of(float height) const {
    return static_cast<uint8_t>(std::min(std::max((height - origin) * per_unit + 1, 0.0F), kLast));
  }
};

// Triangles are in order of index. An unused lane is all 0, which no point is inside.
struct alignas(128) Sketch {
  static constexpr uint32_t kLast = 0;
  static constexpr uint32_t kCrowded = UINT32_MAX;

  struct Edges {
    std::array<int8_t, kSketchLanes> a, b, c;
  };

  std::array<Edges, 3> edges;
  // The HeightLevels of the lowest and the highest corner.
  std::array<uint8_t, kSketchLanes> lows, highs;
  // The index of the cell's next sketch, kLast or kCrowded.
  uint32_t next;
  alignas(32) std::array<uint32_t, kSketchLanes> ids;
};
static_assert(sizeof(Sketch) == 128);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_SKETCH_H_
