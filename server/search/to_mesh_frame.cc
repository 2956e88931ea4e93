// ToMeshFrame: plain loops, here so that the compiler vectorizes them for each target.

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

// IsValidCoordinate for each, in integers and with no branch.
HWY_INLINE bool AreValid(std::span<const float> coordinates) {
  int32_t room = 0;
  for (const float coordinate : coordinates)
    room |=
        std::bit_cast<int32_t>(kMaxCoordinate) - (std::bit_cast<int32_t>(coordinate) & INT32_MAX);
  return room >= 0;
}

template <UpAxis kUp, typename Point>
HWY_INLINE void Turn(std::span<const Point> given, Vec3* HWY_RESTRICT out) {
  const Frame frame(kUp);
  for (size_t i = 0; i < given.size(); ++i) {
    const Vec3 p = frame.In(given[i]);
    out[i].x = p.x;
    out[i].y = p.y;
    out[i].z = p.z;
  }
}

template <typename Point>
HWY_INLINE bool TakeAny(std::span<const Point> given, UpAxis up, Vec3* out) {
  if (up == UpAxis::kY) {
    Turn<UpAxis::kY>(given, out);
  } else {
    Turn<UpAxis::kZ>(given, out);
  }
  return AreValid({&given.data()->x, given.size_bytes() / sizeof(float)});
}

bool TakeFlat(std::span<const Vec2> given, UpAxis up, Vec3* out) { return TakeAny(given, up, out); }

bool TakeSolid(std::span<const Vec3> given, UpAxis up, Vec3* out) {
  return TakeAny(given, up, out);
}

}  // namespace
}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(TakeFlat);
HWY_EXPORT(TakeSolid);

bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out) {
  return HWY_DYNAMIC_DISPATCH(TakeFlat)(given, up, out);
}

bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out) {
  return HWY_DYNAMIC_DISPATCH(TakeSolid)(given, up, out);
}

bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out) {
  static_assert(sizeof(Segment) == 2 * sizeof(Vec3));
  return ToMeshFrame({reinterpret_cast<const Vec3*>(given.data()), 2 * given.size()}, up,
                     reinterpret_cast<Vec3*>(out));
}

}  // namespace trihit
#endif
