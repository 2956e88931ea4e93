// Finds the grid cell of each point of a batch. It is the SIMD form of GridLayout::Find.

#if defined(TRIHIT_SERVER_SEARCH_GRID_CELLS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_GRID_CELLS_INL_H_
#undef TRIHIT_SERVER_SEARCH_GRID_CELLS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_GRID_CELLS_INL_H_
#endif

#include <span>

#include "server/search/lanes-inl.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

class GridCells {
 public:
  // A point that is far from all that the filter sees counts as outside the grid.
  HWY_INLINE GridCells(const GridLayout& layout, const TriangleFilter* filter,
                       std::span<const Vec3> points) {
    const uint32_t outside_cell = layout.outside_cell();
    size_t item = 0;
    for (; item + kWidth <= points.size(); item += kWidth)
      Find(layout, outside_cell, &points[item], item);
    if (item < points.size()) {
      std::array<Vec3, kWidth> rest = {};
      std::ranges::copy(points.subspan(item), rest.begin());
      Find(layout, outside_cell, rest.data(), item);
    }
    const Footprints* const seen = filter != nullptr ? filter->footprints() : nullptr;
    for (size_t i = 0; seen != nullptr && i < points.size(); ++i)
      cells_[i] = seen->MayCover(points[i]) ? cells_[i] : outside_cell;
  }

  uint32_t cell(size_t item) const { return cells_[item]; }
  // Returns the point's position within its cell, as EdgeTest takes it.
  int16_t position(size_t item) const { return static_cast<int16_t>(positions_[item]); }

 private:
  // The steps keep kPositionBits of their fraction.
  struct FineSteps {
    Mask on_grid;
    Ints steps;
  };

  static HWY_INLINE FineSteps StepsAlong(const GridAxis& axis, Floats coordinates) {
    const Floats steps = (coordinates - Splat(axis.origin)) * Splat(axis.steps_per_unit);
    const Mask on_grid = hn::And(steps >= Splat(0), steps < Splat(axis.steps));
    return {on_grid, hn::ConvertTo(IntTag(),
                                   hn::IfThenElseZero(on_grid, steps) * Splat(1 << kPositionBits))};
  }

  HWY_INLINE void Find(const GridLayout& layout, uint32_t outside_cell, const Vec3* points,
                       size_t item) {
    constexpr int kFineBits = kTileBits + kPositionBits;
    Floats px, py, pz;
    hn::LoadInterleaved3(FloatTag(), &points->x, px, py, pz);
    const FineSteps x = StepsAlong(layout.x, px);
    const FineSteps y = StepsAlong(layout.y, py);
    const Ints tile =
        hn::GatherIndex(IntTag(), reinterpret_cast<const int32_t*>(layout.tiles.data()),
                        hn::ShiftRight<kFineBits>(y.steps) * SplatInt(layout.tiles_across) +
                            hn::ShiftRight<kFineBits>(x.steps));
    const Ints shift_x = tile & SplatInt(Tile::kShiftMask);
    const Ints shift_y = hn::ShiftRight<Tile::kShiftBits>(tile) & SplatInt(Tile::kShiftMask);
    const Ints first = hn::ShiftRight<2 * Tile::kShiftBits>(tile) & SplatInt(Tile::kMaxCells - 1);
    const Ints fine_x = (x.steps & SplatInt((1 << kFineBits) - 1)) >> shift_x;
    const Ints fine_y = (y.steps & SplatInt((1 << kFineBits) - 1)) >> shift_y;
    const Ints cell = first + hn::ShiftRight<kPositionBits>(fine_x) +
                      (hn::ShiftRight<kPositionBits>(fine_y) << (SplatInt(kTileBits) - shift_x));
    const auto on_grid = hn::RebindMask(IntTag(), hn::And(x.on_grid, y.on_grid));
    StoreLanes(hn::IfThenElse(on_grid, cell, SplatInt(outside_cell)), &cells_[item]);
    const Ints position = (fine_x & SplatInt(255)) | hn::ShiftLeft<kPositionBits>(fine_y);
    StoreLanes(position, &positions_[item]);
  }

  std::array<uint32_t, kBatchItems> cells_;
  std::array<uint32_t, kBatchItems> positions_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_GRID_CELLS_INL_H_
