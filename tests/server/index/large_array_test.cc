#include "server/index/large_array.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <numeric>

namespace trihit::testing {
namespace {

TEST(LargeArray, KeepsItsStartWhenItShrinks) {
  for (const auto& [from, to] : {std::pair<uint32_t, uint32_t>{100, 10},
                                 {1'000'000, 10},
                                 {1'000'000, 100'001},
                                 {1'000'000, 1'000'000}}) {
    LargeArray<uint32_t> array(from);
    std::iota(array.data(), array.data() + from, 0);
    array.Shrink(to);
    ASSERT_EQ(array.bytes(), 4 * size_t{to});
    EXPECT_EQ(std::accumulate(array.data(), array.data() + to, uint64_t{0}),
              uint64_t{to} * (to - 1) / 2);
  }
}

}  // namespace
}  // namespace trihit::testing
