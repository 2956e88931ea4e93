#include "server/search/simd_target.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace trihit::testing {
namespace {

// Highway knows targets that trihit does not name, such as SSSE3, and each release adds some.
TEST(LimitSimd, DisablesEveryTargetThatItDoesNotName) {
  LimitSimd(SimdLevel::kSse4);
  const int64_t enabled = hwy::SupportedTargets();
  LimitSimd(SimdLevel::kAvx512);
  EXPECT_EQ(enabled & ~(HWY_SSE4 | HWY_NEON | HWY_SCALAR), 0);
}

}  // namespace
}  // namespace trihit::testing
