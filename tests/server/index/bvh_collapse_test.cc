#include <gmock/gmock.h>

#include <numeric>

#include "server/index/bvh/collapse.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

// Leaves `first` to `last`, as unit cubes in a row. `cut` says where each range is split.
SubtreeWithCosts RowOfCubes(uint32_t first, uint32_t last, const auto& cut) {
  if (first == last) {
    const auto x = static_cast<float>(first);
    return SubtreeWithCosts::OfLeaf({Float4{x, 0, 0}, Float4{x + 1, 1, 1}}, 0, kLeafBit + first);
  }
  const uint32_t middle = cut(first, last);
  SubtreeWithCosts left = RowOfCubes(first, middle, cut);
  return SubtreeWithCosts::Join(std::move(left), RowOfCubes(middle + 1, last, cut));
}

void ListLeaves(const LargeArray<BvhNode>& nodes, BvhRef ref, std::vector<uint32_t>& leaves) {
  if (ref >= kLeafBit) return leaves.push_back(ref - kLeafBit);
  uint32_t lane = 0;
  for (; lane < kLanes && nodes[ref].sides[0][lane] != kInfinity; ++lane)
    ListLeaves(nodes, nodes[ref].children[lane], leaves);
  EXPECT_GE(lane, ref == Bvh::kRoot ? 1 : kMinChildren);
}

TEST(Collapse, KeepsEveryLeafOfAnyTreeInNodesThatAreFullEnough) {
  Random random(1);
  for (uint32_t count = 1; count < 200; ++count) {
    const auto anywhere = [&](uint32_t first, uint32_t last) {
      return count % 5 == 0 ? first : first + random.Below(last - first);
    };
    const SubtreeWithCosts top = RowOfCubes(0, count - 1, anywhere);
    std::vector<uint32_t> leaves;
    ListLeaves(Collapse(&top.tree), Bvh::kRoot, leaves);
    std::vector<uint32_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    ASSERT_EQ(leaves, all);
  }
}

TEST(Collapse, NeedsTwoLevelsForSixteenSquaredLeaves) {
  const SubtreeWithCosts top =
      RowOfCubes(0, 255, [](uint32_t first, uint32_t last) { return (first + last) / 2; });
  EXPECT_EQ(Collapse(&top.tree).size(), 17);
}

}  // namespace
}  // namespace trihit::testing
