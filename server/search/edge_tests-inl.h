// The 16-bit stage, which tests a point against the quantized edges of an EdgeBlock.

#if defined(TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#undef TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
#endif

#include "server/index/grid/edge_block.h"
#include "server/search/lanes-inl.h"
#include "server/search/triangle_filter.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

using ShortTag = hn::CappedTag<int16_t, kEdgeLanes>;
using Shorts = hn::Vec<ShortTag>;
using ShortMask = hn::Mask<ShortTag>;

// Only the portable target needs more than one vector.
#define TRIHIT_FOR_EACH_EDGE_VECTOR(lane) \
  for (uint32_t lane = 0; (lane) < kEdgeLanes; (lane) += hn::MaxLanes(ShortTag()))

HWY_INLINE Shorts SplatShort(int16_t value) { return hn::Set(ShortTag(), value); }

HWY_INLINE LaneSet ToLanes(ShortMask mask, uint32_t first_lane) {
  std::array<uint8_t, 8> bytes;
  hn::StoreMaskBits(ShortTag(), mask, bytes.data());
  return LaneSet{bytes[0]} << first_lane;
}

class EdgeTest {
 public:
  struct Verdict {
    ShortMask maybe;
    ShortMask surely;
  };

  // `position` is x + 256 y, for a point in the block's cell.
  HWY_INLINE EdgeTest(const EdgeBlock& block, int16_t position)
      : block_(block), position_(SplatShort(position)) {}

  HWY_INLINE Verdict Contains(uint32_t lane) const {
    const Shorts least =
        hn::Min(hn::Min(EdgeFunction(0, lane), EdgeFunction(1, lane)), EdgeFunction(2, lane));
    return {least > SplatShort(0), least > SplatShort(kMaxEdgeError)};
  }

  // These return the HeightLevels of each triangle's lowest corner and of its highest.
  HWY_INLINE Shorts Lows(uint32_t lane) const { return Level(EdgeBlock::kLowEdge, lane); }
  HWY_INLINE Shorts Highs(uint32_t lane) const { return Level(EdgeBlock::kHighEdge, lane); }

  const EdgeBlock& block() const { return block_; }

 protected:
  HWY_INLINE Shorts Level(size_t edge, uint32_t lane) const {
    return hn::LoadU(ShortTag(), &block_.edges[edge].c[lane]) & SplatShort(HeightLevels::kLast);
  }

 private:
  HWY_INLINE Shorts EdgeFunction(size_t edge, uint32_t lane) const {
    const Shorts slopes = hn::LoadU(ShortTag(), &block_.edges[edge].slopes[lane]);
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
    // Highway 1.0 lacks this instruction, which does all of the lines below.
    const Shorts rise{_mm_maddubs_epi16(position_.raw, slopes.raw)};
#else
    const Shorts a = hn::ShiftRight<8>(hn::ShiftLeft<8>(slopes));
    const Shorts b = hn::ShiftRight<8>(slopes);
    const Shorts rise =
        a * (position_ & SplatShort(255)) + b * (hn::ShiftRight<8>(position_) & SplatShort(255));
#endif
    return rise + hn::LoadU(ShortTag(), &block_.edges[edge].c[lane]);
  }

  const EdgeBlock& block_;
  Shorts position_;
};

// Returns the greatest of some HeightLevels, in every lane.
HWY_INLINE Shorts GreatestLevel(Shorts levels) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSE4
  const Shorts last = SplatShort(HeightLevels::kLast);
  return last - hn::Broadcast<0>(Shorts{_mm_minpos_epu16((last - levels).raw)});
#else
  return hn::MaxOfLanes(ShortTag(), levels);
#endif
}

// The same test, in which a triangle surely contains the point only if it is surely visible too.
class FilteredEdgeTest : public EdgeTest {
 public:
  HWY_INLINE FilteredEdgeTest(const EdgeTest& test, const TriangleFilter& filter)
      : EdgeTest(test), filter_(filter) {}

  HWY_INLINE Verdict Contains(uint32_t lane) const {
    const Verdict contains = EdgeTest::Contains(lane);
    const Shorts slopes = Level(EdgeBlock::kSlopeEdge, lane);
    const SlopeLimit& limit = filter_.slope();
    ShortMask maybe = hn::AndNot(slopes > SplatShort(limit.last_unsure_level()), contains.maybe);
    if (filter_.groups() != nullptr) {
      const uint64_t seen = filter_.InSeenGroups(ToLanes(maybe, 0),
                                                 [&](uint32_t i) { return block().ids[lane + i]; });
      maybe = hn::LoadMaskBits(ShortTag(), reinterpret_cast<const uint8_t*>(&seen));
    }
    const ShortMask allowed = slopes < SplatShort(limit.first_unsure_level());
    return {maybe, hn::And(hn::And(maybe, allowed), contains.surely)};
  }

 private:
  const TriangleFilter& filter_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_EDGE_TESTS_INL_H_
