// These are plain loops, which the compiler vectorizes for each SIMD target.

#include <bit>

#include "proto/model/contract_limits.h"
#include "server/geometry/frame.h"
#include "server/search/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/search/to_mesh_frame.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {
namespace {

// Applies IsValidCoordinate to each, in integers and with no branch.
HWY_INLINE bool AreValid(std::span<const float> coordinates) {
  int32_t room = 0;
  for (const float coordinate : coordinates)
    room |=
        std::bit_cast<int32_t>(kMaxCoordinate) - (std::bit_cast<int32_t>(coordinate) & INT32_MAX);
  return room >= 0;
}

template <UpAxis kUp, typename Point>
HWY_INLINE void Rotate(std::span<const Point> given, Vec3* HWY_RESTRICT out) {
  const Frame frame(kUp);
  for (size_t i = 0; i < given.size(); ++i) {
    const Vec3 p = frame.In(given[i]);
    out[i].x = p.x;
    out[i].y = p.y;
    out[i].z = p.z;
  }
}

template <typename Point>
HWY_INLINE bool CopyAndCheck(std::span<const Point> given, UpAxis up, Vec3* out) {
  if (up == UpAxis::kY) {
    Rotate<UpAxis::kY>(given, out);
  } else {
    Rotate<UpAxis::kZ>(given, out);
  }
  return AreValid({&given.data()->x, given.size_bytes() / sizeof(float)});
}

bool Copy2d(std::span<const Vec2> given, UpAxis up, Vec3* out) {
  return CopyAndCheck(given, up, out);
}

bool Copy3d(std::span<const Vec3> given, UpAxis up, Vec3* out) {
  return CopyAndCheck(given, up, out);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(Copy2d);
HWY_EXPORT(Copy3d);

bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out) {
  return HWY_DYNAMIC_DISPATCH(Copy2d)(given, up, out);
}

bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out) {
  return HWY_DYNAMIC_DISPATCH(Copy3d)(given, up, out);
}

bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out) {
  static_assert(sizeof(Segment) == 2 * sizeof(Vec3));
  return ToMeshFrame({reinterpret_cast<const Vec3*>(given.data()), 2 * given.size()}, up,
                     reinterpret_cast<Vec3*>(out));
}

}  // namespace trihit
#endif
