#include "server/search/group_visibility.h"

#include <algorithm>
#include <array>
#include <bit>

#include "proto/model/filtering.h"

namespace trihit {

std::shared_ptr<const GroupVisibility> GroupVisibility::Of(const Mesh& mesh, const MeshIndex& index,
                                                           const GroupSelection& selection,
                                                           int64_t& work) {
  // The most recently used comes first.
  thread_local std::array<std::shared_ptr<const GroupVisibility>, 16> cache;
  auto* found = std::ranges::find_if(cache, [&](const auto& known) {
    return known && known->index_serial_ == index.groups.serial && known->selection_ == selection;
  });
  if (found == cache.end()) {
    auto computed = std::make_shared<GroupVisibility>();
    computed->index_serial_ = index.groups.serial;
    computed->selection_ = selection;
    work -= computed->Compute(mesh, index);
    *--found = std::move(computed);
  }
  std::rotate(cache.begin(), found, found + 1);
  return cache.front();
}

int64_t GroupVisibility::Compute(const Mesh& mesh, const MeshIndex& index) {
  const GroupIndex& groups = index.groups;
  seen_.assign(groups.summaries.size(), selection_.skipped);
  size_t named_triangles = 0;
  for (const uint32_t group : selection_.groups) {
    seen_[group] = !selection_.skipped;
    named_triangles += groups.summaries[group].triangle_count;
  }
  int64_t cost = std::ssize(groups.used_lanes) / 256 + std::ssize(selection_.groups);
  if (groups.entries.empty()) {
    lanes_ = groups.used_lanes;
  } else if (selection_.skipped && 4 * named_triangles < groups.entries.size()) {
    // Reading the few skipped triangles is quicker than the entries of all other groups.
    UnmarkSkipped(mesh, index);
    cost += static_cast<int64_t>(named_triangles / 2);
  } else {
    cost += MarkSeen(mesh, groups);
  }
  for (root_ = Bvh::kRoot; std::has_single_bit(lanes_[root_]);) {
    const BvhRef child = index.bvh.nodes[root_].children[std::countr_zero(lanes_[root_])];
    if ((child & kLeafBit) != 0) break;
    root_ = child;
  }
  return cost;
}

int64_t GroupVisibility::MarkSeen(const Mesh& mesh, const GroupIndex& index) {
  lanes_.assign(index.used_lanes.size(), 0);
  std::vector<Box> boxes;
  size_t entry_count = 0, triangle_count = 0;
  const auto mark = [&](uint32_t group) {
    const GroupIndex::Summary& summary = index.summaries[group];
    if (!seen_[group] || summary.triangle_count == 0) return;
    for (const GroupIndex::Entry& entry : index.EntriesOf(group)) lanes_[entry.node] |= entry.lanes;
    boxes.push_back(summary.bounds);
    entry_count += summary.entry_count;
    triangle_count += summary.triangle_count;
  };
  if (selection_.skipped) {
    for (uint32_t group = 0; group < seen_.size(); ++group) mark(group);
  } else {
    std::ranges::for_each(selection_.groups, mark);
  }
  if (2 * triangle_count <= mesh.triangles.size()) footprints_.emplace(boxes);
  return static_cast<int64_t>(entry_count / 8 + 2 * boxes.size());
}

// A child may be judged before another skipped group has emptied it. That group then has an entry
// for the child too, so it is judged again.
void GroupVisibility::UnmarkSkipped(const Mesh& mesh, const MeshIndex& index) {
  lanes_ = index.groups.used_lanes;
  const auto is_hidden = [&](BvhRef child) {
    if ((child & kLeafBit) == 0) return lanes_[child] == 0;
    const Block leaf = index.bvh.leaf(child);
    for (uint32_t lane = 0; lane < leaf.count; ++lane) {
      if (seen_[GroupOf(mesh, leaf.id(lane))]) return false;
    }
    return true;
  };
  for (const uint32_t group : selection_.groups) {
    for (const GroupIndex::Entry& entry : index.groups.EntriesOf(group)) {
      for (LaneSet rest = entry.lanes & lanes_[entry.node]; rest != 0; rest &= rest - 1) {
        const int lane = std::countr_zero(rest);
        if (is_hidden(index.bvh.nodes[entry.node].children[lane])) lanes_[entry.node] -= 1U << lane;
      }
    }
  }
}

}  // namespace trihit
