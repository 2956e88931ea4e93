// Builds a tree of 16-wide nodes over boxes, quickly enough to do so in every tick. It sorts the
// boxes along a Morton curve and splits where the codes differ, as a linear BVH does.

#pragma once

#include <span>
#include <vector>

#include "server/index/bvh/bvh.h"
#include "server/index/work.h"

namespace trihit {

// A child of a node. With kLeafBit, `ref` is the number of an instance.
struct TreeEntry {
  Box box;
  BvhRef ref;
};

// Appends at most one node more than there are entries, and returns the root. Each child has all
// tags. If it gives up, the tree is incomplete.
BvhRef AppendTree(std::span<const TreeEntry> entries, std::vector<BvhNode>& nodes,
                  const ReportWork& report = {});

}  // namespace trihit
