#include "server/index/bvh/split.h"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

namespace trihit::testing {
namespace {

// Each triangle dwarfs the one before, so the cheapest cut takes off only the last.
TEST(Split, LeavesNoPartTooSmallForTheMemoryBound) {
  for (const float direction : {1.0F, -1.0F}) {
    std::vector<BoxedTriangle> triangles;
    for (uint32_t id = 0; id < 20; ++id) {
      const float size = direction * std::ldexp(1.0F, 4 * static_cast<int>(id) - 50);
      triangles.push_back(BoxedTriangle::Of(id, {{0, 0, 0}, {1, 0, 0}, {0, size, 0}}));
    }
    const auto [left, right] = Split({triangles, CentresOf(triangles)}, 0);
    EXPECT_EQ(std::min(left.triangles.size(), right.triangles.size()), kMinPartSize);
    EXPECT_EQ(left.triangles.size() + right.triangles.size(), triangles.size());
  }
}

}  // namespace
}  // namespace trihit::testing
