// Says where in a BVH each group's triangles are, so that a filter can hide whole subtrees.

#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/index/bvh/bvh.h"

namespace trihit {

struct GroupIndex {
  // The children of a node under which a group has triangles.
  struct Entry {
    BvhRef node;
    uint16_t lanes;
    uint16_t group;
  };

  struct Summary {
    // These two cover the triangles that have an area.
    Box bounds;
    uint32_t triangle_count = 0;
    uint32_t first_entry = 0;
    uint32_t entry_count = 0;
  };

  // A node comes after those below it.
  std::span<const Entry> EntriesOf(uint32_t group) const {
    return std::span(entries).subspan(summaries[group].first_entry, summaries[group].entry_count);
  }

  size_t bytes() const {
    return entries.size() * sizeof(Entry) + summaries.size() * sizeof(Summary) +
           used_lanes.size() * sizeof(uint16_t);
  }

  // This is empty if the groups are so scattered that nearly every node has many of them.
  std::vector<Entry> entries;
  std::vector<Summary> summaries;
  // Each node's children.
  std::vector<uint16_t> used_lanes;
  // No other index in this process has had this number.
  uint64_t serial = 0;
};

GroupIndex BuildGroupIndex(const Mesh& mesh, const Bvh& bvh);

}  // namespace trihit
