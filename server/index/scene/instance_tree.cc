#include "server/index/scene/instance_tree.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace trihit {
namespace {

class InstanceTreeBuilder {
 public:
  InstanceTreeBuilder(std::span<const TreeEntry> entries, std::vector<BvhNode>& nodes,
                      const ReportWork& report)
      : entries_(entries), nodes_(nodes), report_(report), keys_(entries.size()) {
    for (uint32_t i = 0; i < keys_.size(); ++i) keys_[i] = {0, i};
  }

  BvhRef Build() { return AppendNode(keys_).ref; }

 private:
  struct Key {
    uint32_t code;
    uint32_t entry;
  };
  using Range = std::span<Key>;

  static constexpr int kAxisBits = 10;
  static constexpr int64_t kWorkPerNode = 25;

  // Parts of up to kLanes entries are not split, which keeps the lowest nodes full.
  TreeEntry AppendNode(Range range) {
    if (!GoesOn(report_, kWorkPerNode)) range = {};
    std::array<Range, kLanes> parts = {range};
    size_t count = 1;
    for (; count < kLanes; ++count) {
      Range& largest =
          *std::ranges::max_element(parts.begin(), parts.begin() + count, {}, &Range::size);
      if (largest.size() <= kLanes) break;
      const size_t left = SplitPoint(largest);
      parts[count] = largest.subspan(left);
      largest = largest.first(left);
    }

    std::array<TreeEntry, kLanes> children;
    size_t lanes = 0;
    for (size_t i = 0; i < count; ++i) {
      if (lanes + parts[i].size() + (count - 1 - i) <= kLanes) {
        for (const Key& key : parts[i]) children[lanes++] = entries_[key.entry];
      } else {
        children[lanes++] = AppendNode(parts[i]);
      }
    }
    BvhNode& node = nodes_.emplace_back();
    Box box;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      if (lane < lanes) {
        node.SetChild(lane, children[lane].box, children[lane].ref, kAllTags);
        box.Include(children[lane].box);
      } else {
        node.SetChild(lane, Box(), 0, 0);
      }
    }
    return {box, static_cast<BvhRef>(nodes_.size() - 1)};
  }

  // A range whose codes are all equal is sorted within its own bounds, so an instance that is
  // parked far away does not spoil the tree for the others.
  size_t SplitPoint(Range range) {
    if (range.front().code == range.back().code) Sort(range);
    const uint32_t bit = std::bit_floor(range.front().code ^ range.back().code);
    if (bit == 0) return range.size() / 2;
    return std::ranges::partition_point(range,
                                        [bit](const Key& key) { return (key.code & bit) == 0; }) -
           range.begin();
  }

  void Sort(Range range) {
    const auto centre = [&](const Key& key) {
      return entries_[key.entry].box.low + entries_[key.entry].box.high;
    };
    Box centres;
    for (const Key& key : range) centres.Include({centre(key), centre(key)});
    // One scale for all axes keeps the cells cubic in a flat world.
    const Float4 extent = centres.high - centres.low;
    const float scale =
        ((1 << kAxisBits) - 1) / std::max({extent[0], extent[1], extent[2], 0x1p-100F});
    for (Key& key : range) {
      if ((&key - range.data()) % 1024 == 1023) GoesOn(report_, 1024);
      Int4 bits = __builtin_convertvector((centre(key) - centres.low) * scale, Int4);
      bits = (bits | bits << 16) & 0x030000FF;
      bits = (bits | bits << 8) & 0x0300F00F;
      bits = (bits | bits << 4) & 0x030C30C3;
      bits = (bits | bits << 2) & 0x09249249;
      key.code = bits[0] << 2 | bits[1] << 1 | bits[2];
    }
    if (range.size() < 256) {
      std::ranges::sort(range, {}, &Key::code);
    } else {
      for (int shift = 0; shift < 3 * kAxisBits; shift += kAxisBits) {
        GoesOn(report_, std::ssize(range) / 2);
        SortByDigit(range, shift);
      }
    }
  }

  // One pass of a radix sort.
  void SortByDigit(Range range, int shift) {
    const auto digit = [shift](const Key& key) {
      return key.code >> shift & ((1 << kAxisBits) - 1);
    };
    std::array<uint32_t, 1 << kAxisBits> starts = {};
    for (const Key& key : range) ++starts[digit(key)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    scratch_.assign(range.begin(), range.end());
    for (const Key& key : scratch_) range[starts[digit(key)]++] = key;
  }

  std::span<const TreeEntry> entries_;
  std::vector<BvhNode>& nodes_;
  const ReportWork& report_;
  std::vector<Key> keys_;
  std::vector<Key> scratch_;
};

}  // namespace

BvhRef AppendTree(std::span<const TreeEntry> entries, std::vector<BvhNode>& nodes,
                  const ReportWork& report) {
  return InstanceTreeBuilder(entries, nodes, report).Build();
}

}  // namespace trihit
