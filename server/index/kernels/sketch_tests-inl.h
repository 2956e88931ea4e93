// What a Sketch says about a point.

#if defined(TRIHIT_SERVER_INDEX_KERNELS_SKETCH_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_INDEX_KERNELS_SKETCH_TESTS_INL_H_
#undef TRIHIT_SERVER_INDEX_KERNELS_SKETCH_TESTS_INL_H_
#else
#define TRIHIT_SERVER_INDEX_KERNELS_SKETCH_TESTS_INL_H_
#endif

#include "server/index/kernels/lanes-inl.h"
#include "server/index/sketch.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

using ShortTag = hn::CappedTag<int16_t, kSketchLanes>;
using Shorts = hn::Vec<ShortTag>;
using ShortMask = hn::Mask<ShortTag>;

// One turn, but for the portable target.
#define TRIHIT_FOR_EACH_SKETCH_VECTOR(lane) \
  for (uint32_t lane = 0; (lane) < kSketchLanes; (lane) += hn::MaxLanes(ShortTag()))

HWY_INLINE Shorts SplatShort(int16_t value) { return hn::Set(ShortTag(), value); }

template <typename Byte>
HWY_INLINE Shorts LoadBytes(const std::array<Byte, kSketchLanes>& bytes, uint32_t lane) {
  return hn::PromoteTo(ShortTag(), hn::LoadU(hn::Rebind<Byte, ShortTag>(), &bytes[lane]));
}

HWY_INLINE LaneSet ToLanes(ShortMask mask, uint32_t first_lane) {
  std::array<uint8_t, 8> bytes;
  hn::StoreMaskBits(ShortTag(), mask, bytes.data());
  return LaneSet{bytes[0]} << first_lane;
}

// A sketch, and a point in its cell.
struct Sighting {
  const Sketch& sketch;
  int16_t x, y;

  struct Verdict {
    ShortMask maybe;
    ShortMask surely;
  };

  HWY_INLINE Verdict Covers(uint32_t lane) const {
    const auto score = [&](const Sketch::Edges& edges) HWY_ATTR {
      return LoadBytes(edges.a, lane) * SplatShort(x) + LoadBytes(edges.b, lane) * SplatShort(y) +
             hn::ShiftLeft<kOffsetBits>(LoadBytes(edges.c, lane));
    };
    const Shorts least =
        hn::Min(hn::Min(score(sketch.edges[0]), score(sketch.edges[1])), score(sketch.edges[2]));
    return {least > SplatShort(0), least > SplatShort(kSureScore)};
  }
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_INDEX_KERNELS_SKETCH_TESTS_INL_H_
