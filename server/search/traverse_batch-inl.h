// Traverses the BVH for a whole batch of shapes at once.
//
// One query alone stalls at every node, on memory or on a branch that cannot be predicted. So the
// items take turns. Each descends to its nearest child and pushes the others on a shared stack.
// When all have reached a leaf and tightened their bounds, the children that are still within those
// bounds are popped and descend in turn. Each step is several short loops, whose iterations a
// processor overlaps far better than those of one long loop.
//
// Which children are popped together depends on the rest of the batch. That would show in the
// answer of a collector that stops at its first hit, so then each item has its own stack and goes
// strictly depth first.
//
// The source supplies boxes and triangles (mesh_source-inl.h), and the collector decides what is
// kept (collector.h). The shape defines the key, such as a distance, by which hits are ordered.
// It has an array of `items` and these methods:
//
//   LowerBound(item, boxes)
//     A measure of the least key in each box. It is 0 or more, or infinity for a miss.
//   MaxLowerBound(key)
//     A finite limit. A box with a greater measure has no hit within the key.
//   TestFloat(item, triangles)
//     A KeyInterval, which encloses the key of each triangle that may be hit.
//   QuickRefine(Item, corners)
//     The KeyAndValue for LineCrossing::kThrough, with no branch. A NaN key defers to Refine.
//   Refine(Item, corners, crossing)
//     The decision, in which a NaN key is a miss. It is optional; see DecidesInDouble.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#endif

#include <bit>
#include <span>
#include <utility>

#include "server/search/float_filter-inl.h"
#include "server/search/scene_source-inl.h"
#include "server/search/scratch.h"
#include "server/search/single_search-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A node with children that an item has yet to visit.
struct StackEntry {
  LaneFloats lower_bounds;
  Cursor node;
  uint16_t item;
  uint16_t lanes;
};

template <typename Source, typename Shape, typename Collector>
class BatchTraversal {
 public:
  BatchTraversal(Search& search, const Source& source, const Shape& shape, Collector& collector)
      : filter_(search, source, shape, collector),
        search_(search),
        source_(source),
        shape_(shape),
        collector_(collector) {}

  void Run(size_t item_count) {
    for (uint32_t item = 0; item < item_count; ++item) {
      if constexpr (kDepthFirst) {
        if (collector_.HasHit(item)) continue;
        depths_[item] = 0;
        unfinished_[unfinished_count_++] = item;
      }
      at_nodes_.Set(at_nodes_.count++, source_.root(), item);
    }
    do {
      while (at_nodes_.count > 0) Descend();
      TestLeaves();
      if constexpr (kDepthFirst) {
        PopOneEach();
      } else {
        Pop();
      }
    } while (at_nodes_.count + at_leaves_.count > 0 && search_.GoesOn());
    filter_.Flush();
  }

 private:
  using Words = Tasks::Words;

  static constexpr bool kDepthFirst = Collector::kStopsAtFirstHit;
  static constexpr size_t kLookAhead = 8;
  // This many tasks hide the wait for memory. More would start with looser bounds.
  static constexpr size_t kPoppedAtOnce = 128;

  // The new tasks that are at nodes replace at_nodes_, and those at leaves join at_leaves_.
  HWY_INLINE void PartitionNewTasks() {
    at_nodes_.count = 0;
    std::fill_n(&new_.refs[new_.count], kLanes, 0);
    for (size_t first = 0; first < new_.count; first += kLanes) {
      LaneSet leaves = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        static_assert(kLeafBit == 1U << 31);
        const auto leaf = LoadLanes(&new_.refs[first + lane]) < SplatInt(0);
        leaves |= ToLanes(hn::RebindMask(FloatTag(), leaf), lane);
      }
      at_leaves_.Append(new_, first, leaves);
      at_nodes_.Append(new_, first, ~leaves & FirstLanes(new_.count - first));
    }
  }

  // Takes every task that is at a node one level down.
  HWY_INLINE void Descend() {
    TestNodes();
    const size_t count = at_nodes_.count;
    Words single, several, list;
    for (size_t i = 0; i < (count + kLanes - 1) / kLanes * kLanes; ++i) {
      several[i] = hit_children_[i] & (hit_children_[i] - 1);
      single[i] = several[i] == 0 ? hit_children_[i] : 0;
    }
    const Source source = source_;
    size_t new_count = 0;
    for (const uint32_t i : ListNonzero(single.data(), count, list.data())) {
      new_.Set(new_count++, source.Child(at_nodes_.cursor(i), std::countr_zero(single[i])),
               at_nodes_.item(i));
    }
    new_.count = new_count;
    PickNearest(ListNonzero(several.data(), count, list.data()));
    search_.work_left -= static_cast<int64_t>(count);
    PartitionNewTasks();
  }

  HWY_NOINLINE void TestNodes() {
    const size_t count = at_nodes_.count;
    const Source source = source_;
    const Shape shape = shape_;
    const Collector& collector = collector_;
    for (size_t i = count; i < count + kLookAhead; ++i) at_nodes_.Set(i, source.root(), 0);
    for (size_t i = 0; i < count; ++i) {
      source.PrefetchNode(at_nodes_.cursor(i + kLookAhead));
      const uint32_t item = at_nodes_.item(i);
      const Cursor node = at_nodes_.cursor(i);
      const Floats limit = Splat(shape.MaxLowerBound(collector.Bound(item)));
      LaneSet lanes = 0;
      source.TestChildren(shape, item, node, [&](uint32_t lane, Floats bounds) HWY_ATTR {
        StoreLanes(bounds, &lower_bounds_[i][lane]);
        lanes |= ToLanes(bounds <= limit, lane);
      });
      hit_children_[i] = lanes;
    }
    std::fill_n(&hit_children_[count], kLanes, 0);
  }

  // Each of these tasks hit several children. It goes on to the nearest, and pushes the others.
  HWY_NOINLINE void PickNearest(std::span<const uint32_t> tasks) {
    // Each item's own stack takes every kBatchItems-th entry, and grows by at most one in a step.
    const size_t size = stack_size_ + (kDepthFirst ? kBatchItems : tasks.size());
    stack_.Reserve(size);
    StackEntry* const stack = stack_.data();
    const size_t top = std::exchange(stack_size_, kDepthFirst ? stack_size_ : size);
    const auto pushed = [&](size_t i) -> StackEntry& {
      if constexpr (!kDepthFirst) return stack[top + i];
      const uint32_t item = at_nodes_.item(tasks[i]);
      return stack[depths_[item] * kBatchItems + item];
    };
    Words picks;
    for (size_t i = 0; i < tasks.size(); ++i) {
      const LaneFloats& bounds = lower_bounds_[tasks[i]];
      TRIHIT_FOR_EACH_VECTOR(lane)
      StoreLanes(LoadLanes(&bounds[lane]), &pushed(i).lower_bounds[lane]);
      picks[i] = NearestLane(bounds);
    }
    const Source source = source_;
    const size_t first = std::exchange(new_.count, new_.count + tasks.size());
    for (size_t i = 0; i < tasks.size(); ++i) {
      const uint32_t lane = picks[i];
      const Cursor node = at_nodes_.cursor(tasks[i]);
      const uint32_t item = at_nodes_.item(tasks[i]);
      new_.Set(first + i, source.Child(node, lane), item);
      StackEntry& entry = pushed(i);
      entry.node = node;
      entry.item = static_cast<uint16_t>(item);
      entry.lanes = static_cast<uint16_t>(hit_children_[tasks[i]] & ~(1U << lane));
      if constexpr (kDepthFirst) stack_size_ = std::max(stack_size_, ++depths_[item] * kBatchItems);
    }
  }

  HWY_INLINE void TestLeaves() {
    filter_.Test(at_leaves_);
    search_.work_left -= static_cast<int64_t>(2 * std::exchange(at_leaves_.count, 0));
  }

  // Makes new tasks of the children on top of the stack that are still within their item's bound.
  HWY_NOINLINE void Pop() {
    std::array<uint32_t, kPoppedAtOnce + 2 * kLanes> children;
    uint32_t* end = children.data();
    const StackEntry* const stack = stack_.data();
    const Collector& collector = collector_;
    size_t size = stack_size_;
    while (size > 0 && end < children.data() + kPoppedAtOnce) {
      const StackEntry& entry = stack[--size];
      const float limit = shape_.MaxLowerBound(collector.Bound(entry.item));
      end = AppendLanes(entry.lanes & LanesAtMost(entry.lower_bounds, limit), size, end);
    }
    stack_size_ = size;

    const Source source = source_;
    const size_t count = new_.count = end - children.data();
    for (size_t i = 0; i < count; ++i) {
      const StackEntry& entry = stack[children[i] / kLanes];
      new_.Set(i, source.Child(entry.node, children[i] % kLanes), entry.item);
    }
    PartitionNewTasks();
  }

  // Makes one new task for each item that has neither a hit nor an empty stack.
  HWY_NOINLINE void PopOneEach() {
    size_t count = 0;
    for (const uint32_t item : std::span(unfinished_.data(), unfinished_count_)) {
      unfinished_[count] = item;
      const bool has_nodes = depths_[item] != 0;
      count += !collector_.HasHit(item) & has_nodes;
    }
    const Source source = source_;
    for (size_t i = 0; i < count; ++i) {
      const uint32_t item = unfinished_[i];
      StackEntry& entry = stack_.data()[(depths_[item] - 1) * kBatchItems + item];
      new_.Set(i, source.Child(entry.node, std::countr_zero(entry.lanes)), item);
      entry.lanes &= entry.lanes - 1;
      depths_[item] -= entry.lanes == 0 ? 1 : 0;
    }
    new_.count = unfinished_count_ = count;
    PartitionNewTasks();
  }

  FloatFilter<Source, Shape, Collector> filter_;
  // These two have an entry for each task in at_nodes_.
  alignas(64) std::array<LaneFloats, kBatchItems> lower_bounds_;
  Words hit_children_;
  Tasks at_nodes_;
  Tasks at_leaves_;
  Tasks new_;
  Search& search_;
  const Source source_;
  const Shape shape_;
  Collector& collector_;
  // Its size follows the tree's depth.
  Scratch<StackEntry> stack_;
  size_t stack_size_ = 0;
  // These three are used only when going depth first.
  Words depths_;
  Words unfinished_;
  size_t unfinished_count_ = 0;
};

// It is not inlined, so that only one traversal's state is on the stack at a time.
template <typename Source, typename Shape, typename Collector>
HWY_NOINLINE void TraverseBatch(Search& search, const Source& source, const Shape& shape,
                                Collector& collector, size_t item_count) {
  BatchTraversal(search, source, shape, collector).Run(item_count);
}

// Searches the mesh or the whole scene. The direct instances come first, since they tighten the
// bounds most.
template <typename Shape, typename Collector>
void TraverseAll(Search& search, const Shape& shape, Collector& collector, size_t item_count) {
  for (const MeshView& view : search.meshes) {
    const MeshSource source(view);
    if (item_count > kMaxItemsOneByOne<Collector>) {
      TraverseBatch(search, source, shape, collector, item_count);
    } else {
      for (uint32_t item = 0; item < item_count; ++item)
        SearchForOne(search, source, shape, collector, item);
    }
  }
  if (search.has_tree()) TraverseBatch(search, SceneSource(search), shape, collector, item_count);
}

// Writes the outcomes and the distances of the hits that the collector keeps, among those whose key
// is at most `max_key`.
template <typename Collector = ClosestCollector, typename Shape>
void FindHits(Search& search, const Shape& shape, size_t item_count, float max_key) {
  Collector collector(search, item_count, max_key);
  TraverseAll(search, shape, collector, item_count);
  collector.Write(search, search.out.distances);
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
