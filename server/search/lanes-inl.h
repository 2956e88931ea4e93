// Helpers for the 16 lanes of a block or node, on vectors of any width. Like every -inl.h file,
// this one is compiled once for each SIMD target.

#if defined(TRIHIT_SERVER_SEARCH_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_LANES_INL_H_
#undef TRIHIT_SERVER_SEARCH_LANES_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "server/index/block.h"
#include "server/index/box.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, kLanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;

// The relative error of one rounding to float, which the error bounds call u.
inline constexpr float kUnitRoundoff = 0x1p-24F;

// What a float test allows for its error, relative to the lengths involved. leaf_tests-inl.h
// derives it.
inline constexpr float kRelativeSlack = 32 * kUnitRoundoff;

// The number of lanes in one vector. A loop over a block steps by this, and is unrolled.
inline constexpr uint32_t kWidth = hn::MaxLanes(FloatTag());
#define TRIHIT_FOR_EACH_VECTOR(lane) \
  _Pragma("GCC unroll 2") for (uint32_t lane = 0; (lane) < kLanes; (lane) += kWidth)

using LaneFloats = std::array<float, kLanes>;

HWY_INLINE Floats Splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats LoadLanes(const float* from) { return hn::LoadU(FloatTag(), from); }
HWY_INLINE void StoreLanes(Floats values, float* to) { hn::StoreU(values, FloatTag(), to); }
HWY_INLINE Ints LoadLanes(const uint32_t* from) {
  return hn::LoadU(IntTag(), reinterpret_cast<const int32_t*>(from));
}

HWY_INLINE Ints SplatInt(uint32_t value) { return hn::Set(IntTag(), static_cast<int32_t>(value)); }
HWY_INLINE void StoreLanes(Ints values, uint32_t* to) {
  hn::StoreU(values, IntTag(), reinterpret_cast<int32_t*>(to));
}

HWY_INLINE Floats Min3(Floats a, Floats b, Floats c) { return hn::Min(hn::Min(a, b), c); }
HWY_INLINE Floats Max3(Floats a, Floats b, Floats c) { return hn::Max(hn::Max(a, b), c); }

// Converts the mask of the vector that starts at `first_lane` to its part of a block's LaneSet.
HWY_INLINE LaneSet ToLanes(Mask mask, uint32_t first_lane) {
  std::array<uint8_t, 8> bytes;
  hn::StoreMaskBits(FloatTag(), mask, bytes.data());
  std::conditional_t<kWidth == 16, uint16_t, uint8_t> bits;
  std::memcpy(&bits, bytes.data(), sizeof(bits));
  return LaneSet{bits} << first_lane;
}

HWY_INLINE Mask FromLanes(LaneSet lanes, uint32_t first_lane) {
  const uint64_t bits = lanes >> first_lane & ((1U << kWidth) - 1);
  return hn::LoadMaskBits(FloatTag(), reinterpret_cast<const uint8_t*>(&bits));
}

HWY_INLINE LaneSet FirstLanes(size_t count) { return (1U << std::min<size_t>(count, kLanes)) - 1; }

HWY_INLINE LaneSet LanesAtMost(const LaneFloats& values, float limit) {
  LaneSet lanes = 0;
  TRIHIT_FOR_EACH_VECTOR(lane) lanes |= ToLanes(LoadLanes(&values[lane]) <= Splat(limit), lane);
  return lanes;
}

// Returns the least of the values in `lanes`, or infinity.
HWY_INLINE float LeastOf(const LaneFloats& values, LaneSet lanes) {
  Floats least = Splat(kInfinity);
  TRIHIT_FOR_EACH_VECTOR(lane) {
    least = hn::IfThenElse(FromLanes(lanes, lane), hn::Min(least, LoadLanes(&values[lane])), least);
  }
  return hn::GetLane(hn::MinOfLanes(FloatTag(), least));
}

// Returns the one of `lanes` with the least bound, in which the last four bits do not count. No
// bound may be negative.
HWY_INLINE uint32_t NearestLane(const LaneFloats& bounds, LaneSet lanes = ~LaneSet{0}) {
  Ints nearest = SplatInt(INT32_MAX);
  TRIHIT_FOR_EACH_VECTOR(lane) {
    // Such floats sort as integers, and the last four bits make room for the lane.
    const Ints coarse =
        hn::BitCast(IntTag(), LoadLanes(&bounds[lane])) & SplatInt(INT32_MAX - (kLanes - 1));
    const Ints least = hn::Min(nearest, coarse | hn::Iota(IntTag(), lane));
    nearest =
        lanes == ~LaneSet{0}
            ? least
            : hn::IfThenElse(hn::RebindMask(IntTag(), FromLanes(lanes, lane)), least, nearest);
  }
  return hn::GetLane(hn::MinOfLanes(IntTag(), nearest)) & (kLanes - 1);
}

// Appends tag * 16 + lane for each of `lanes`, with no branch, and returns the new end. May write
// kLanes entries.
HWY_INLINE uint32_t* AppendLanes(LaneSet lanes, uint32_t tag, uint32_t* end) {
#if HWY_TARGET == HWY_AVX3
  const Ints entries = hn::Iota(IntTag(), 0) + SplatInt(tag * kLanes);
  const auto mask = hn::RebindMask(IntTag(), FromLanes(lanes, 0));
  hn::StoreU(hn::Compress(entries, mask), IntTag(), reinterpret_cast<int32_t*>(end));
  return end + std::popcount(lanes);
#else
  // Highway 1.0's Compress copies a table to the stack at each call on these targets.
#pragma GCC unroll 2
  for (uint32_t half = 0; half < kLanes; half += 8) {
    const hn::CappedTag<uint32_t, 8> d;
    const uint32_t byte = lanes >> half & 0xFF;
    for (uint32_t i = 0; i < 8; i += hn::MaxLanes(d)) {
      hn::StoreU(hn::LoadU(d, &kSetBits[byte][i]) + hn::Set(d, tag * kLanes + half), d, end + i);
    }
    end += std::popcount(byte);
  }
  return end;
#endif
}

// Appends those of kCount words that are in `lanes`, with no branch, and returns the new end. May
// write kCount words.
template <uint32_t kCount>
HWY_INLINE uint32_t* Pack(const uint32_t* words, LaneSet lanes, uint32_t* end) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  const hn::CappedTag<uint32_t, 8> d;
  for (uint32_t first = 0; first < kCount; first += 8) {
    const uint32_t byte = lanes >> first & 0xFF;
    const auto order = hn::SetTableIndices(d, kSetBits[byte].data());
    hn::StoreU(hn::TableLookupLanes(hn::LoadU(d, words + first), order), d, end);
    end += std::popcount(byte);
  }
#else
  for (uint32_t lane = 0; lane < kCount; ++lane) {
    *end = words[lane];
    end += lanes >> lane & 1;
  }
#endif
  return end;
}

// Lists the indexes of those among the first `count` words that have any of kBits. It reads and may
// write up to a multiple of kLanes.
template <uint32_t kBits = UINT32_MAX>
HWY_INLINE std::span<const uint32_t> ListNonzero(const uint32_t* words, size_t count,
                                                 uint32_t* list) {
  uint32_t* end = list;
  for (uint32_t first = 0; first < count; first += kLanes) {
    LaneSet zeros = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const auto zero = (LoadLanes(words + first + lane) & SplatInt(kBits)) == SplatInt(0);
      zeros |= ToLanes(hn::RebindMask(FloatTag(), zero), lane);
    }
    end = AppendLanes(~zeros & FirstLanes(count - first), first / kLanes, end);
  }
  return {list, end};
}

// Prefetches a line that may be in main memory. It goes to the L2 cache, which can wait for several
// times as many lines at once as L1.
HWY_INLINE void PrefetchFar(const void* address) { __builtin_prefetch(address, 0, 2); }

// Prefetches blocks of an array with a fixed number of instructions, whatever their size.
template <uint32_t kRows>
class BlockPrefetcher {
 public:
  explicit BlockPrefetcher(size_t array_bytes) : far_(array_bytes > kCachedBytes) {}

  HWY_INLINE void operator()(const Block& block) const {
    if (far_) {
#pragma GCC unroll 16
      for (uint32_t row = 0; row <= kRows; ++row) PrefetchFar(block.row(row));
    } else {
#pragma GCC unroll 16
      for (uint32_t row = 0; row <= kRows; ++row) __builtin_prefetch(block.row(row));
    }
  }

  // Returns how many blocks ahead to prefetch.
  size_t look_ahead() const { return (far_ ? 256 : 96) / kRows; }

 private:
  // About this much stays in a server's last-level cache.
  static constexpr size_t kCachedBytes = size_t{16} << 20;

  bool far_;
};

// A point or direction in each lane.
struct Points {
  Floats x, y, z;
};

HWY_INLINE Points Splat(const Vec3& v) { return {Splat(v.x), Splat(v.y), Splat(v.z)}; }

HWY_INLINE Points Splat(Float4 v) { return {Splat(v[0]), Splat(v[1]), Splat(v[2])}; }

HWY_INLINE Points Minus(const Points& a, const Points& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

// These two are fused on some targets, so they may only feed a test that has an error bound.
HWY_INLINE Floats Dot(const Points& a, const Points& b) {
  return hn::MulAdd(a.x, b.x, hn::MulAdd(a.y, b.y, a.z * b.z));
}

HWY_INLINE Points Cross(const Points& a, const Points& b) {
  return {hn::NegMulAdd(a.z, b.y, a.y * b.z), hn::NegMulAdd(a.x, b.z, a.z * b.x),
          hn::NegMulAdd(a.y, b.x, a.x * b.y)};
}

// A triangle in each lane.
struct Triangles {
  Points a, b, c;
  // The normal has unit length, and no edge is longer than `size`.
  Points normal;
  Floats size;
  // This is kRelativeSlack, or more if the normal is less accurate than a stored one.
  Floats relative_slack;
};

// What a float test proves. The lanes that are `maybe` and not `surely` need an exact test.
struct Verdict {
  Mask maybe;
  Mask surely;
};

// On which side of each edge a line passes. A value beyond +-error has the true sign.
struct Sides {
  Floats ab, bc, ca;
  Floats error;
};

// The line passes through the triangle if all three sides have the same sign.
HWY_INLINE Verdict ShareSign(const Sides& sides) {
  const auto& [ab, bc, ca, error] = sides;
  const Floats margin = hn::Max(Min3(ab, bc, ca), hn::Neg(Max3(ab, bc, ca)));
  return {margin >= hn::Neg(error), margin > error};
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_LANES_INL_H_
