#include "server/index/bvh/collapse.h"

#include <algorithm>

namespace trihit {
namespace {

// Calls visit(part) for each of the `lanes` parts that `tree` is best cut into.
template <typename Visit>
void ForEachPart(const Subtree& tree, uint32_t lanes, const Visit& visit) {
  if (lanes == 1) return visit(tree);
  const uint32_t left = tree.fork->left_lanes[lanes];
  ForEachPart(tree.fork->left, left, visit);
  ForEachPart(tree.fork->right, lanes - left, visit);
}

uint32_t OwnLanes(const Subtree& tree) { return tree.fork ? tree.fork->own_lanes : 1; }

size_t CountNodes(const Subtree& tree) {
  size_t count = 1;
  ForEachPart(tree, OwnLanes(tree),
              [&](const Subtree& part) { count += part.fork ? CountNodes(part) : 0; });
  return count;
}

void SetLane(BvhNode& node, uint32_t lane, const Subtree& part, BvhRef ref) {
  for (int axis = 0; axis < 3; ++axis) {
    node.sides[axis][lane] = part.box.low[axis];
    node.sides[axis + 3][lane] = part.box.high[axis];
  }
  node.children[lane] = ref;
  node.tags[lane] = part.tags;
}

BvhRef WriteNodes(const Subtree* tree, LargeArray<BvhNode>& nodes, BvhRef& written) {
  const BvhRef ref = written++;
  uint32_t lane = 0;
  if (tree != nullptr) {
    ForEachPart(*tree, OwnLanes(*tree), [&](const Subtree& part) {
      SetLane(nodes[ref], lane++, part, part.fork ? WriteNodes(&part, nodes, written) : part.leaf);
    });
  }
  for (; lane < kLanes; ++lane) SetLane(nodes[ref], lane, Subtree(), 0);
  return ref;
}

}  // namespace

SubtreeWithCosts SubtreeWithCosts::OfLeaf(const Box& box, Tags tags, BvhRef leaf) {
  SubtreeWithCosts result{{box, tags, leaf}};
  result.costs.fill(kInfinity);
  result.costs[1] = 0;
  return result;
}

SubtreeWithCosts SubtreeWithCosts::Join(SubtreeWithCosts left, SubtreeWithCosts right) {
  SubtreeWithCosts joined{{left.tree.box, left.tree.tags | right.tree.tags}};
  joined.tree.box.Include(right.tree.box);
  joined.tree.fork =
      std::make_unique<Subtree::Fork>(Subtree::Fork{std::move(left.tree), std::move(right.tree)});
  Subtree::Fork& fork = *joined.tree.fork;
  auto& costs = joined.costs;
  costs.fill(kInfinity);
  for (uint8_t on_left = 1; on_left < kLanes; ++on_left) {
    if (left.costs[on_left] == kInfinity) continue;
    for (uint32_t lanes = on_left + 1; lanes <= kLanes; ++lanes) {
      const float cost = left.costs[on_left] + right.costs[lanes - on_left];
      fork.left_lanes[lanes] = cost < costs[lanes] ? on_left : fork.left_lanes[lanes];
      costs[lanes] = std::min(costs[lanes], cost);
    }
  }
  // Among equal costs the fuller node wins. Only the root may have fewer than kMinChildren.
  uint8_t best = 2;
  for (uint8_t lanes = 3; lanes <= kLanes; ++lanes) {
    if (costs[lanes] < kInfinity && (best < kMinChildren || costs[lanes] <= costs[best]))
      best = lanes;
  }
  fork.own_lanes = best;
  if (best >= kMinChildren) costs[1] = costs[best] + joined.tree.box.HalfArea();
  return joined;
}

LargeArray<BvhNode> Collapse(const Subtree* tree) {
  LargeArray<BvhNode> nodes(tree != nullptr ? CountNodes(*tree) : 1);
  BvhRef written = 0;
  WriteNodes(tree, nodes, written);
  return nodes;
}

}  // namespace trihit
