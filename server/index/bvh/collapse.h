// Turns a binary tree into one of 16-wide nodes, so that their boxes have the least area in all
// (Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through compressed wide
// BVHs", 2017).

#pragma once

#include <array>
#include <memory>

#include "server/index/bvh/bvh.h"

namespace trihit {

// Every node but the root has at least this many children, which bounds the nodes' memory.
inline constexpr uint32_t kMinChildren = 5;

// A binary tree of leaves.
struct Subtree {
  struct Fork;

  Box box;
  Tags tags = 0;
  // A subtree is a leaf if it has no fork.
  BvhRef leaf = 0;
  std::unique_ptr<Fork> fork;
};

struct Subtree::Fork {
  Subtree left, right;
  // If the subtree fills n lanes of a node, left_lanes[n] of them go to its left child.
  std::array<uint8_t, kLanes + 1> left_lanes;
  // The number of lanes that it fills if it becomes a node of its own.
  uint8_t own_lanes;
};

// A subtree that has no parent yet.
struct SubtreeWithCosts {
  Subtree tree;
  // If the subtree fills n lanes of a node, costs[n] is the least area of the nodes below those.
  std::array<float, kLanes + 1> costs;

  static SubtreeWithCosts OfLeaf(const Box& box, Tags tags, BvhRef leaf);
  static SubtreeWithCosts Join(SubtreeWithCosts left, SubtreeWithCosts right);
};

// The root comes first. If there is a `second` tree, the last node is a parent of both. Either may
// be null.
LargeArray<BvhNode> Collapse(const Subtree* tree, const Subtree* second = nullptr);

}  // namespace trihit
