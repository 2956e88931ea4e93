// Searches the BVH for a whole batch at once.
//
// One query alone stalls at every step, on a branch that cannot be predicted or on memory. So here
// every item takes a step in turn. Each dives to its nearest child and sets the node aside; when
// all have reached a leaf and tightened their bounds, the nodes set aside give up whichever
// children are still in reach, and those dive in turn.
//
// Beside what Shortlist needs, a Kind has:
//   Floats Reach(item, node, lane)  How far each child's box is: 0 or more, or infinity for none.
//   float MaxReach(bound)           A box that is further holds no key within `bound`. Finite.

#if defined(TRIHIT_SERVER_INDEX_KERNELS_BVH_WALK_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_INDEX_KERNELS_BVH_WALK_INL_H_
#undef TRIHIT_SERVER_INDEX_KERNELS_BVH_WALK_INL_H_
#else
#define TRIHIT_SERVER_INDEX_KERNELS_BVH_WALK_INL_H_
#endif

#include <vector>

#include "server/index/kernels/shortlist-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A node with children that an item has yet to visit.
struct SetAside {
  LaneFloats reach;
  BvhRef node;
  uint16_t item;
  uint16_t lanes;
};

// Its size follows the tree's depth, and is kept from one batch to the next.
inline std::vector<SetAside>& ThreadStack() {
  thread_local std::vector<SetAside> stack;
  return stack;
}

template <typename Kind>
class BvhWalk {
 public:
  BvhWalk(Search& search, const Kind& kind, size_t item_count)
      : search_(search), kind_(kind), bvh_(search.index.bvh), shortlist_(search, kind, item_count) {
    for (uint32_t item = 0; item < item_count; ++item) nodes_[node_count_++] = {Bvh::kRoot, item};
  }

  void Run() {
    do {
      while (node_count_ > 0) Dive();
      TestLeaves();
      Resume();
    } while (node_count_ + leaf_count_ > 0 && search_.work_left >= 0);
    shortlist_.Settle();
  }

 private:
  struct Task {
    BvhRef ref;
    uint32_t item;
  };
  static constexpr size_t kMaxTasks = kBatchItems;
  static constexpr size_t kLookAhead = 6;
  // Enough to hide the wait for memory. More would start with looser bounds.
  static constexpr size_t kResumedAtOnce = 64;

  // Files each task under nodes or leaves, with no branch.
  HWY_INLINE void Sort(const Task* tasks, size_t count) {
    size_t nodes = 0;
    size_t leaves = leaf_count_;
    for (size_t i = 0; i < count; ++i) {
      const Task task = tasks[i];
      nodes_[nodes] = leaves_[leaves] = task;
      nodes += task.ref < kLeafBit;
      leaves += task.ref >= kLeafBit;
    }
    node_count_ = nodes;
    leaf_count_ = leaves;
  }

  // Takes every task that is at a node one level down.
  HWY_NOINLINE void Dive() {
    const size_t count = node_count_;
    if (stack_.size() < stack_size_ + count) stack_.resize(2 * (stack_size_ + count));
    const BvhNode* const nodes = bvh_.nodes.data();
    const Kind kind = kind_;
    const TriangleFilter* const filter = search_.filter;
    SetAside* top = stack_.data() + stack_size_;
    std::array<Task, kMaxTasks> next;
    size_t next_count = 0;
    for (size_t i = 0; i < count; ++i) {
      const BvhNode& soon = nodes[nodes_[std::min(i + kLookAhead, count - 1)].ref];
      Prefetch<6>({soon.sides[0].data(), kLanes});
      const auto [ref, item] = nodes_[i];
      const BvhNode& node = nodes[ref];
      const Floats max_reach = Splat(kind.MaxReach(shortlist_.bound(item)));
      LaneSet lanes = 0;
      Ints nearest = hn::Set(IntTag(), INT32_MAX);
      TRIHIT_FOR_EACH_VECTOR(lane) {
        Floats reach = kind.Reach(item, node, lane);
        if (filter != nullptr) reach = HideUnseen(reach, node, lane, filter->tags());
        StoreLanes(reach, &top->reach[lane]);
        lanes |= ToLanes(reach <= max_reach, lane);
        // Floats that are not negative sort as integers. The last four bits make room for the lane.
        const Ints coarse =
            hn::And(hn::BitCast(IntTag(), reach), hn::Set(IntTag(), INT32_MAX - (kLanes - 1)));
        nearest = hn::Min(nearest, hn::Or(coarse, hn::Iota(IntTag(), lane)));
      }
      const uint32_t lane = hn::GetLane(hn::MinOfLanes(IntTag(), nearest)) & (kLanes - 1);
      next[next_count] = {node.children[lane], item};
      next_count += lanes != 0;
      lanes &= ~(1U << lane);
      top->node = ref;
      top->item = static_cast<uint16_t>(item);
      top->lanes = static_cast<uint16_t>(lanes);
      top += lanes != 0;
    }
    stack_size_ = top - stack_.data();
    search_.work_left -= static_cast<int64_t>(count);
    Sort(next.data(), next_count);
  }

  static HWY_INLINE Floats HideUnseen(Floats reach, const BvhNode& node, uint32_t lane, Tags tags) {
    const Ints shared =
        hn::And(LoadLanes(&node.tags[lane]), hn::Set(IntTag(), static_cast<int32_t>(tags)));
    return hn::IfThenElse(hn::RebindMask(FloatTag(), shared == hn::Zero(IntTag())),
                          Splat(kInfinity), reach);
  }

  HWY_NOINLINE void TestLeaves() {
    const size_t count = leaf_count_;
    for (size_t i = 0; i < std::min(count, kLookAhead); ++i)
      Prefetch<kLeafRows>(bvh_.leaf(leaves_[i].ref));
    for (size_t i = 0; i < count; ++i) {
      Prefetch<kLeafRows>(bvh_.leaf(leaves_[std::min(i + kLookAhead, count - 1)].ref));
      shortlist_.Offer(leaves_[i].item, bvh_.leaf(leaves_[i].ref));
    }
    search_.work_left -= static_cast<int64_t>(2 * count);
    leaf_count_ = 0;
  }

  // Makes a batch of tasks from the nodes that were set aside last.
  HWY_NOINLINE void Resume() {
    std::array<uint32_t, kResumedAtOnce + 2 * kLanes> children;
    uint32_t* end = children.data();
    const SetAside* const stack = stack_.data();
    size_t size = stack_size_;
    while (size > 0 && end < children.data() + kResumedAtOnce) {
      const SetAside& aside = stack[--size];
      const float max_reach = kind_.MaxReach(shortlist_.bound(aside.item));
      end = AppendLanes(aside.lanes & LanesAtMost(aside.reach, max_reach), size, end);
    }
    stack_size_ = size;
    std::array<Task, kMaxTasks> tasks;
    const size_t count = end - children.data();
    for (size_t i = 0; i < count; ++i) {
      const SetAside& aside = stack[children[i] / kLanes];
      tasks[i] = {bvh_.nodes[aside.node].children[children[i] % kLanes], aside.item};
    }
    Sort(tasks.data(), count);
  }

  Search& search_;
  const Kind& kind_;
  const Bvh& bvh_;
  Shortlist<Kind> shortlist_;
  std::array<Task, kMaxTasks> nodes_;
  std::array<Task, kMaxTasks> leaves_;
  size_t node_count_ = 0;
  size_t leaf_count_ = 0;
  std::vector<SetAside>& stack_ = ThreadStack();
  size_t stack_size_ = 0;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_INDEX_KERNELS_BVH_WALK_INL_H_
