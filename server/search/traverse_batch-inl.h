// Searches the BVH for a whole batch at once.
//
// One query alone stalls at every step, on a branch that cannot be predicted or on memory. So here
// every item takes a step in turn. Each dives to its nearest child and sets the node aside; when
// all have reached a leaf and tightened their bounds, the nodes set aside give up whichever
// children are still in reach, and those dive in turn. A step is several short loops, whose turns a
// processor overlaps far better than those of one long loop.
//
// Beside what Shortlist needs, a Kind has:
//   Floats Reach(item, node, lane)  How far each child's box is: 0 or more, or infinity for none.
//   float MaxReach(bound)           A box that is further holds no key within `bound`. Finite.

#if defined(TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#undef TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
#endif

#include <utility>
#include <vector>

#include "server/search/float_filter-inl.h"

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
      : shortlist_(search, kind, item_count), search_(search), kind_(kind), bvh_(search.index.bvh) {
    for (uint32_t item = 0; item < item_count; ++item) nodes_.Set(item, Bvh::kRoot, item);
    nodes_.count = item_count;
  }

  void Run() {
    do {
      while (nodes_.count > 0) Dive();
      TestLeaves();
      Resume();
    } while (nodes_.count + leaves_.count > 0 && search_.work_left >= 0);
    shortlist_.Settle();
  }

 private:
  using Words = std::array<uint32_t, kBatchItems + 2 * kLanes>;

  // Each takes an item to a node or a leaf.
  struct Tasks {
    size_t count = 0;
    Words refs;
    Words items;

    HWY_INLINE void Set(size_t i, BvhRef ref, uint32_t item) {
      refs[i] = ref;
      items[i] = item;
    }

    HWY_INLINE void Append(const Tasks& from, size_t first, LaneSet lanes) {
      const size_t at = std::exchange(count, count + std::popcount(lanes));
      Pack<kLanes>(&from.refs[first], lanes, &refs[at]);
      Pack<kLanes>(&from.items[first], lanes, &items[at]);
    }
  };
  static constexpr size_t kLookAhead = 8;
  // Enough to hide the wait for memory. More would start with looser bounds.
  static constexpr size_t kResumedAtOnce = 128;

  // The fresh_ tasks at nodes replace nodes_, and those at leaves join leaves_.
  HWY_INLINE void FileFresh() {
    nodes_.count = 0;
    std::fill_n(&fresh_.refs[fresh_.count], kLanes, 0);
    for (size_t first = 0; first < fresh_.count; first += kLanes) {
      LaneSet leaves = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        static_assert(kLeafBit == 1U << 31);
        const auto leaf = LoadLanes(&fresh_.refs[first + lane]) < SplatInt(0);
        leaves |= ToLanes(hn::RebindMask(FloatTag(), leaf), lane);
      }
      leaves_.Append(fresh_, first, leaves);
      nodes_.Append(fresh_, first, ~leaves & FirstLanes(fresh_.count - first));
    }
  }

  // Takes every task that is at a node one level down.
  HWY_INLINE void Dive() {
    TestNodes();
    const size_t count = nodes_.count;
    Words lone, several, list;
    for (size_t i = 0; i < (count + kLanes - 1) / kLanes * kLanes; ++i) {
      several[i] = in_reach_[i] & (in_reach_[i] - 1);
      lone[i] = several[i] == 0 ? in_reach_[i] : 0;
    }
    size_t fresh = 0;
    for (const uint32_t i : ListNonzero(lone.data(), count, list.data())) {
      fresh_.Set(fresh++, bvh_.nodes[nodes_.refs[i]].children[std::countr_zero(lone[i])],
                 nodes_.items[i]);
    }
    fresh_.count = fresh;
    PickNearest(ListNonzero(several.data(), count, list.data()));
    search_.work_left -= static_cast<int64_t>(count);
    FileFresh();
  }

  HWY_NOINLINE void TestNodes() {
    const size_t count = nodes_.count;
    const BvhNode* const nodes = bvh_.nodes.data();
    const Kind kind = kind_;
    const TriangleFilter* const filter = search_.filter;
    std::fill_n(&nodes_.refs[count], kLookAhead, Bvh::kRoot);
    for (size_t i = 0; i < count; ++i) {
      if (const BvhRef soon = nodes_.refs[i + kLookAhead]; soon != Bvh::kRoot) {
        for (const LaneFloats& side : nodes[soon].sides) __builtin_prefetch(&side);
        __builtin_prefetch(&nodes[soon].children);
      }
      const uint32_t item = nodes_.items[i];
      const BvhNode& node = nodes[nodes_.refs[i]];
      const Floats max_reach = Splat(kind.MaxReach(shortlist_.bound(item)));
      LaneSet lanes = 0;
      TRIHIT_FOR_EACH_VECTOR(lane) {
        Floats reach = kind.Reach(item, node, lane);
        if (filter != nullptr) reach = HideUnseen(reach, node, lane, filter->tags());
        StoreLanes(reach, &reaches_[i][lane]);
        lanes |= ToLanes(reach <= max_reach, lane);
      }
      in_reach_[i] = lanes;
    }
    std::fill_n(&in_reach_[count], kLanes, 0);
  }

  static HWY_INLINE Floats HideUnseen(Floats reach, const BvhNode& node, uint32_t lane, Tags tags) {
    const Ints shared = LoadLanes(&node.tags[lane]) & SplatInt(tags);
    return hn::IfThenElse(hn::RebindMask(FloatTag(), shared == hn::Zero(IntTag())),
                          Splat(kInfinity), reach);
  }

  // For tasks with several children in reach: goes on to the nearest, and sets the rest aside.
  HWY_NOINLINE void PickNearest(std::span<const uint32_t> tasks) {
    const size_t size = stack_size_ + tasks.size();
    if (stack_.size() < size) stack_.resize(2 * size);
    SetAside* const asides = stack_.data() + std::exchange(stack_size_, size);
    Words picks;
    for (size_t i = 0; i < tasks.size(); ++i) {
      Ints nearest = SplatInt(INT32_MAX);
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Floats reach = LoadLanes(&reaches_[tasks[i]][lane]);
        StoreLanes(reach, &asides[i].reach[lane]);
        // Floats that are not negative sort as integers. The last four bits make room for the lane.
        const Ints coarse = hn::BitCast(IntTag(), reach) & SplatInt(INT32_MAX - (kLanes - 1));
        nearest = hn::Min(nearest, coarse | hn::Iota(IntTag(), lane));
      }
      picks[i] = hn::GetLane(hn::MinOfLanes(IntTag(), nearest));
    }
    const BvhNode* const nodes = bvh_.nodes.data();
    const size_t first = std::exchange(fresh_.count, fresh_.count + tasks.size());
    for (size_t i = 0; i < tasks.size(); ++i) {
      const uint32_t lane = picks[i] % kLanes;
      const BvhRef ref = nodes_.refs[tasks[i]];
      const uint32_t item = nodes_.items[tasks[i]];
      fresh_.Set(first + i, nodes[ref].children[lane], item);
      asides[i].node = ref;
      asides[i].item = static_cast<uint16_t>(item);
      asides[i].lanes = static_cast<uint16_t>(in_reach_[tasks[i]] & ~(1U << lane));
    }
  }

  HWY_INLINE void TestLeaves() {
    const size_t count = std::exchange(leaves_.count, 0);
    shortlist_.Offer({leaves_.refs.data(), count}, leaves_.items.data());
    search_.work_left -= static_cast<int64_t>(2 * count);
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
    const BvhNode* const nodes = bvh_.nodes.data();
    const size_t count = fresh_.count = end - children.data();
    for (size_t i = 0; i < count; ++i) {
      const SetAside& aside = stack[children[i] / kLanes];
      fresh_.Set(i, nodes[aside.node].children[children[i] % kLanes], aside.item);
    }
    FileFresh();
  }

  Shortlist<Kind> shortlist_;
  // These two are for each of nodes_.
  alignas(64) std::array<LaneFloats, kBatchItems> reaches_;
  Words in_reach_;
  Tasks nodes_;
  Tasks leaves_;
  Tasks fresh_;
  Search& search_;
  const Kind& kind_;
  const Bvh& bvh_;
  std::vector<SetAside>& stack_ = ThreadStack();
  size_t stack_size_ = 0;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_TRAVERSE_BATCH_INL_H_
