#include "server/search/simd_target.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "server/search/simd_target.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace trihit::HWY_NAMESPACE {

int64_t CurrentTarget() { return HWY_TARGET; }

}  // namespace trihit::HWY_NAMESPACE

#if HWY_ONCE
namespace trihit {

HWY_EXPORT(CurrentTarget);

std::optional<SimdLevel> ParseSimdLevel(std::string_view name) {
  if (name == "scalar") return SimdLevel::kScalar;
  if (name == "sse4") return SimdLevel::kSse4;
  if (name == "avx2") return SimdLevel::kAvx2;
  if (name == "avx512" || name == "auto") return SimdLevel::kAvx512;
  return std::nullopt;
}

void LimitSimd(SimdLevel most) {
  // Each release of Highway adds targets, so this lists the wanted ones and disables all others.
  int64_t wanted = HWY_SCALAR;
  if (most >= SimdLevel::kSse4) wanted |= HWY_SSE4 | HWY_NEON;
  if (most >= SimdLevel::kAvx2) wanted |= HWY_AVX2;
  if (most >= SimdLevel::kAvx512) wanted |= HWY_AVX3;
  // The baseline, such as NEON on arm64, is the least that was compiled.
  hwy::DisableTargets(~(wanted | HWY_STATIC_TARGET));
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

std::string_view SimdTargetName() {
  const int64_t target = HWY_DYNAMIC_DISPATCH(CurrentTarget)();
  if (target == HWY_AVX3) return "AVX-512";
  if (target == HWY_SCALAR) return "scalar";
  return hwy::TargetName(target);
}

}  // namespace trihit
#endif
