// What a Sketch says about a point.

#if defined(TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#endif

#include "server/index/grid/edge_block.h"
#include "server/search/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

using ShortTag = hn::CappedTag<int16_t, kSketchLanes>;
using Shorts = hn::Vec<ShortTag>;
using ShortMask = hn::Mask<ShortTag>;

// Only the portable target needs more than one vector.
#define TRIHIT_FOR_EACH_SKETCH_VECTOR(lane) \
  for (uint32_t lane = 0; (lane) < kSketchLanes; (lane) += hn::MaxLanes(ShortTag()))

HWY_INLINE Shorts SplatShort(int16_t value) { return hn::Set(ShortTag(), value); }

HWY_INLINE LaneSet ToLanes(ShortMask mask, uint32_t first_lane) {
  std::array<uint8_t, 8> bytes;
  hn::StoreMaskBits(ShortTag(), mask, bytes.data());
  return LaneSet{bytes[0]} << first_lane;
}

// A sketch, and a point in its cell.
class Sighting {
 public:
  struct Verdict {
    ShortMask maybe;
    ShortMask surely;
  };

  // `position` is x + 256 y.
  HWY_INLINE Sighting(const Sketch& sketch, int16_t position)
      : sketch_(sketch), position_(SplatShort(position)) {}

  HWY_INLINE Verdict Covers(uint32_t lane) const {
    const Shorts least = hn::Min(hn::Min(Score(0, lane), Score(1, lane)), Score(2, lane));
    return {least > SplatShort(0), least > SplatShort(kSureScore)};
  }

  // The HeightLevels of the lowest corners and the highest.
  HWY_INLINE Shorts Lows(uint32_t lane) const { return Level(Sketch::kLowEdge, lane); }
  HWY_INLINE Shorts Highs(uint32_t lane) const { return Level(Sketch::kHighEdge, lane); }

 private:
  HWY_INLINE Shorts Level(size_t edge, uint32_t lane) const {
    return hn::LoadU(ShortTag(), &sketch_.edges[edge].c[lane]) & SplatShort(HeightLevels::kLast);
  }

  HWY_INLINE Shorts Score(size_t edge, uint32_t lane) const {
    const Shorts slopes = hn::LoadU(ShortTag(), &sketch_.edges[edge].slopes[lane]);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    // Highway 1.0 lacks this instruction, which does all of the lines below.
    const Shorts rise{_mm_maddubs_epi16(position_.raw, slopes.raw)};
#else
    const Shorts a = hn::ShiftRight<8>(hn::ShiftLeft<8>(slopes));
    const Shorts b = hn::ShiftRight<8>(slopes);
    const Shorts rise =
        a * (position_ & SplatShort(255)) + b * (hn::ShiftRight<8>(position_) & SplatShort(255));
#endif
    return rise + hn::LoadU(ShortTag(), &sketch_.edges[edge].c[lane]);
  }

  const Sketch& sketch_;
  Shorts position_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
