#include "server/index/footprints.h"

#include "server/index/bvh/bvh.h"

namespace trihit {

Footprints::Footprints(std::span<const Box> boxes) {
  Box bounds;
  for (const Box& box : boxes) bounds.Include(box);
  origin_ = bounds.low;
  scale_ = (kCells - 3) / Greater(bounds.high - bounds.low, Float4{} + kBoxMargin);
  for (const Box& box : boxes) {
    const Int4 low = CellOf(box.low), high = CellOf(box.high);
    for (int row = low[1]; row <= high[1]; ++row)
      rows_[row] |= (uint64_t{2} << high[0]) - (uint64_t{1} << low[0]);
  }
}

}  // namespace trihit
