#include "server/index/bvh/group_index.h"

#include <algorithm>
#include <atomic>

#include "proto/model/filtering.h"

namespace trihit {
namespace {

static_assert(kMaxGroups <= UINT16_MAX);

class GroupIndexBuilder {
 public:
  GroupIndexBuilder(const Mesh& mesh, const Bvh& bvh) : mesh_(mesh), bvh_(bvh) {
    static std::atomic<uint64_t> built = 0;
    index_.serial = ++built;
    index_.summaries.resize(std::max<size_t>(mesh.group_names.size(), 1));
    index_.used_lanes.resize(bvh.nodes.size());
    // A compact group is in a few nodes at each level.
    max_entries_ = mesh.triangles.size() / 2 + 8 * index_.summaries.size();
  }

  GroupIndex Build() && {
    Visit(Bvh::kRoot);
    std::vector<Entry>& entries = index_.entries;
    if (entries.size() > max_entries_) entries.clear();
    std::ranges::stable_sort(entries, {}, &Entry::group);
    entries.shrink_to_fit();
    for (size_t i = entries.size(); i-- > 0;) {
      GroupIndex::Summary& summary = index_.summaries[entries[i].group];
      summary.first_entry = i;
      ++summary.entry_count;
    }
    return std::move(index_);
  }

 private:
  using Entry = GroupIndex::Entry;

  // Returns the node's entries.
  std::vector<Entry> Visit(BvhRef ref) {
    const BvhNode& node = bvh_.nodes[ref];
    std::vector<Entry> found;
    const auto add = [](std::vector<Entry>& list, const Entry& entry) {
      if (list.empty() || list.back().group != entry.group) return list.push_back(entry);
      list.back().lanes |= entry.lanes;
    };
    for (uint32_t lane = 0; lane < kLanes && node.tags[lane] != 0; ++lane) {
      const auto bit = static_cast<uint16_t>(1U << lane);
      index_.used_lanes[ref] |= bit;
      const BvhRef child = node.children[lane];
      if ((child & kLeafBit) == 0) {
        for (const Entry& below : Visit(child)) add(found, {ref, bit, below.group});
        continue;
      }
      const Block leaf = bvh_.leaf(child);
      for (uint32_t i = 0; i < leaf.count; ++i) {
        const auto group = static_cast<uint16_t>(GroupOf(mesh_, leaf.id(i)));
        index_.summaries[group].bounds.Include(Box::Around(leaf.corners(i)));
        ++index_.summaries[group].triangle_count;
        add(found, {ref, bit, group});
      }
    }
    if (index_.entries.size() > max_entries_) return {};
    std::ranges::sort(found, {}, &Entry::group);
    std::vector<Entry> merged;
    for (const Entry& entry : found) add(merged, entry);
    index_.entries.insert(index_.entries.end(), merged.begin(), merged.end());
    return merged;
  }

  const Mesh& mesh_;
  const Bvh& bvh_;
  size_t max_entries_;
  GroupIndex index_;
};

}  // namespace

GroupIndex BuildGroupIndex(const Mesh& mesh, const Bvh& bvh) {
  return GroupIndexBuilder(mesh, bvh).Build();
}

}  // namespace trihit
