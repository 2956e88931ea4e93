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

BvhRef WriteNodes(const Subtree* tree, LargeArray<BvhNode>& nodes, BvhRef& written) {
  const BvhRef ref = written++;
  uint32_t lane = 0;
  if (tree != nullptr) {
    ForEachPart(*tree, OwnLanes(*tree), [&](const Subtree& part) {
      nodes[ref].SetChild(lane++, part.box,
                          part.fork ? WriteNodes(&part, nodes, written) : part.leaf, part.tags);
    });
  }
  for (; lane < kLanes; ++lane) nodes[ref].SetChild(lane, Box(), 0, 0);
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

LargeArray<BvhNode> Collapse(const Subtree* tree, const Subtree* second) {
  LargeArray<BvhNode> nodes((tree != nullptr ? CountNodes(*tree) : 1) +
                            (second != nullptr ? CountNodes(*second) + 1 : 0));
  BvhRef written = 0;
  WriteNodes(tree, nodes, written);
  if (second != nullptr) {
    const BvhRef second_root = WriteNodes(second, nodes, written);
    BvhNode& parent = nodes[WriteNodes(nullptr, nodes, written)];
    parent.SetChild(0, second->box, second_root, second->tags);
    if (tree != nullptr) parent.SetChild(1, tree->box, Bvh::kRoot, tree->tags);
  }
  return nodes;
}

}  // namespace trihit
