// A structure of arrays, with one row for each float of T, so that a loop over it vectorizes.

#pragma once

#include <array>
#include <cstddef>

#include "server/geometry/corners.h"
#include "trihit/query.h"

namespace trihit {

template <typename T, size_t kSize>
struct Rows;

template <size_t kSize>
struct Rows<Vec3, kSize> {
  alignas(64) std::array<float, kSize> x, y, z;

  Vec3 operator[](size_t i) const { return {x[i], y[i], z[i]}; }
  void Set(size_t i, const Vec3& v) {
    x[i] = v.x;
    y[i] = v.y;
    z[i] = v.z;
  }
};

template <size_t kSize>
struct Rows<Segment, kSize> {
  Rows<Vec3, kSize> start, end;

  Segment operator[](size_t i) const { return {start[i], end[i]}; }
  void Set(size_t i, const Segment& segment) {
    start.Set(i, segment.start);
    end.Set(i, segment.end);
  }
};

template <size_t kSize>
struct Rows<Corners, kSize> {
  Rows<Vec3, kSize> a, b, c;

  Corners operator[](size_t i) const { return {a[i], b[i], c[i]}; }
  void Set(size_t i, const Corners& t) {
    a.Set(i, t.a);
    b.Set(i, t.b);
    c.Set(i, t.c);
  }
};

}  // namespace trihit
