// Vector algebra on a SIMD vector of doubles. No operation is fused or approximate, so every target
// rounds alike.

#if defined(TRIHIT_SERVER_QUERIES_MOVE_DOUBLE_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_QUERIES_MOVE_DOUBLE_LANES_INL_H_
#undef TRIHIT_SERVER_QUERIES_MOVE_DOUBLE_LANES_INL_H_
#else
#define TRIHIT_SERVER_QUERIES_MOVE_DOUBLE_LANES_INL_H_
#endif

#include <hwy/highway.h>

#include <array>

#include "server/index/block.h"
#include "server/queries/move/point.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::character::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::CappedTag<double, 8>;
using Doubles = hn::Vec<DoubleTag>;
using Mask = hn::Mask<DoubleTag>;
inline constexpr uint32_t kWidth = hn::MaxLanes(DoubleTag());

HWY_INLINE Doubles Splat(double value) { return hn::Set(DoubleTag(), value); }
HWY_INLINE Doubles LoadFloats(const float* from) {
  return hn::PromoteTo(DoubleTag(), hn::LoadU(hn::Rebind<float, DoubleTag>(), from));
}

HWY_INLINE LaneSet ToLanes(Mask mask) {
  std::array<uint8_t, 8> bytes;
  hn::StoreMaskBits(DoubleTag(), mask, bytes.data());
  return bytes[0];
}

// To the range from 0 to `high`.
HWY_INLINE Doubles Clamp(Doubles value, Doubles high) {
  return hn::Min(hn::Max(value, Splat(0)), high);
}

struct Points {
  Doubles x, y, z;
};

HWY_INLINE Points Splat(const Point& p) { return {Splat(p.x), Splat(p.y), Splat(p.z)}; }
HWY_INLINE Points operator+(const Points& a, const Points& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
HWY_INLINE Points operator-(const Points& a, const Points& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
HWY_INLINE Points operator*(const Points& a, Doubles k) { return {a.x * k, a.y * k, a.z * k}; }
HWY_INLINE Doubles Dot(const Points& a, const Points& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
HWY_INLINE Points Cross(const Points& a, const Points& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
HWY_INLINE Doubles MaxNorm(const Points& p) {
  return hn::Max(hn::Max(hn::Abs(p.x), hn::Abs(p.y)), hn::Abs(p.z));
}
HWY_INLINE Points Select(Mask mask, const Points& yes, const Points& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z)};
}

// The same in memory, where one lane can be read or written.
using LaneDoubles = std::array<double, kWidth>;
struct LanePoints {
  LaneDoubles x, y, z;

  Point operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }
  void Set(int lane, const Point& p) {
    x[lane] = p.x;
    y[lane] = p.y;
    z[lane] = p.z;
  }
  HWY_INLINE Points Load() const {
    const DoubleTag d;
    return {hn::LoadU(d, x.data()), hn::LoadU(d, y.data()), hn::LoadU(d, z.data())};
  }
};

// Adding 0 turns -0 into 0, since targets differ in which of them Min and Max return.
HWY_INLINE LaneDoubles Spill(Doubles values) {
  LaneDoubles lanes;
  hn::StoreU(values + Splat(0), DoubleTag(), lanes.data());
  return lanes;
}
HWY_INLINE LanePoints Spill(const Points& p) { return {Spill(p.x), Spill(p.y), Spill(p.z)}; }

}  // namespace trihit::character::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_QUERIES_MOVE_DOUBLE_LANES_INL_H_
