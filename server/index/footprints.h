#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "server/index/box.h"

namespace trihit {

// A coarse picture of where some boxes stand, seen from above. It spares most vertical lines a
// search.
class Footprints {
 public:
  // By default, every point may be covered.
  Footprints() { rows_.fill(UINT64_MAX); }
  explicit Footprints(std::span<const Box> boxes);

  bool MayCover(const Vec3& p) const {
    const Int4 cell = CellOf(ToFloat4(p));
    return (rows_[cell[1]] >> cell[0] & 1) != 0;
  }

 private:
  static constexpr int kCells = 64;

  // This never decreases, so a point in a box gets a cell between those of its corners. The boxes
  // leave the outermost cells free, for the points beyond them.
  Int4 CellOf(Float4 at) const {
    return __builtin_convertvector(
        Lesser(Greater((at - origin_) * scale_ + 1, Float4{}), Float4{} + (kCells - 1)), Int4);
  }

  Float4 origin_ = {};
  Float4 scale_ = {};
  std::array<uint64_t, kCells> rows_ = {};
};

}  // namespace trihit
