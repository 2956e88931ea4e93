#pragma once

#include <cstdint>
#include <limits>

#include "server/geometry/corners.h"

namespace trihit {

inline constexpr float kInfinity = std::numeric_limits<float>::infinity();

// A closed, axis-aligned box. It starts empty.
struct Box {
  Float4 low = {kInfinity, kInfinity, kInfinity, 0};
  Float4 high = {-kInfinity, -kInfinity, -kInfinity, 0};

  static Box Around(const Corners& t) {
    const Float4 a = {t.a.x, t.a.y, t.a.z, 0};
    const Float4 b = {t.b.x, t.b.y, t.b.z, 0};
    const Float4 c = {t.c.x, t.c.y, t.c.z, 0};
    return {Lesser(Lesser(a, b), c), Greater(Greater(a, b), c)};
  }

  void Include(const Box& other) {
    low = Lesser(low, other.low);
    high = Greater(high, other.high);
  }

  bool Contains(const Vec3& p) const {
    // This takes one branch in place of six that could not be predicted.
    const Float4 at = {p.x, p.y, p.z, 0};
    const Int4 within = (at >= low) & (at <= high);
    return (within[0] & within[1] & within[2]) != 0;
  }

  Float4 Centre() const { return (low + high) / 2; }

  float HalfArea() const {
    const Float4 size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

}  // namespace trihit
