// A source gives a traversal its boxes and triangles, so that shapes need not know how they are
// stored. This one reads a mesh's BVH, and hides what the query's filter hides.

#if defined(TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_
#undef TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_
#endif

#include "server/search/lanes-inl.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

// A node or a leaf. In a scene, `tree` says of which instance's BVH. Otherwise it is 0.
struct Cursor {
  BvhRef ref;
  uint32_t tree;

  bool is_leaf() const { return (ref & kLeafBit) != 0; }
};

// One vector of a node's children.
struct Boxes {
  const BvhNode& node;
  uint32_t lane;

  // Sides 0 to 2 are the low x, y and z, and sides 3 to 5 are the high ones.
  HWY_INLINE Floats Side(int side) const { return LoadLanes(&node.sides[side][lane]); }

  // Replaces the bounds of the children that have none of `tags` by infinity.
  HWY_INLINE Floats Hide(Floats bounds, Tags tags) const {
    const Ints shared = LoadLanes(&node.tags[lane]) & SplatInt(tags);
    return hn::IfThenElse(hn::RebindMask(FloatTag(), shared == SplatInt(0)), Splat(kInfinity),
                          bounds);
  }
};

HWY_INLINE void Prefetch(const BvhNode& node) {
  for (const LaneFloats& side : node.sides) __builtin_prefetch(&side);
  __builtin_prefetch(&node.children);
}

class MeshSource {
 public:
  using Leaf = Block;

  explicit MeshSource(const MeshView& view)
      : MeshSource(view, view.filter != nullptr ? view.filter->slope().tags() : kAllTags) {}
  // Only the subtrees that have one of `tags` are visible.
  MeshSource(const MeshView& view, Tags tags)
      : nodes_(view.index.bvh.nodes.data()),
        bvh_(&view.index.bvh),
        filter_(view.filter),
        tags_(tags),
        instance_(view.instance),
        prefetch_leaf_(view.index.bvh.leaves.bytes()) {
    if (filter_ == nullptr || filter_->groups() == nullptr) return;
    seen_lanes_ = filter_->groups()->lanes();
    root_ = filter_->groups()->root();
  }

  Cursor root() const { return {root_, 0}; }
  HWY_INLINE Cursor Child(Cursor node, uint32_t lane) const {
    return {nodes_[node.ref].children[lane], 0};
  }

  // Calls take(lane, bounds) with the shape's lower bounds for each vector of children. A hidden
  // child gets infinity.
  HWY_INLINE void TestChildren(const auto& shape, uint32_t item, Cursor node,
                               const auto& take) const {
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const Boxes boxes = {nodes_[node.ref], lane};
      Floats bounds = shape.LowerBound(item, boxes);
      if (tags_ != kAllTags) bounds = boxes.Hide(bounds, tags_);
      if (seen_lanes_ != nullptr)
        bounds = hn::IfThenElse(FromLanes(seen_lanes_[node.ref], lane), bounds, Splat(kInfinity));
      take(lane, bounds);
    }
  }

  // Calls take(lane, KeyInterval) for each vector of triangles that may have a hit.
  static HWY_INLINE void TestLeaf(const auto& shape, uint32_t item, const Leaf& leaf,
                                  const auto& take) {
    TRIHIT_FOR_EACH_VECTOR(lane) take(lane, shape.TestFloat(item, Load(leaf, lane)));
  }

  HWY_INLINE Leaf LeafAt(Cursor leaf) const { return bvh_->leaf(leaf.ref); }
  HWY_INLINE HitId Id(const Leaf& leaf, uint32_t lane) const {
    return MakeHitId(instance_, leaf.id(lane));
  }
  static HWY_INLINE Corners CornersAt(const Leaf& leaf, uint32_t lane) {
    return leaf.corners(lane);
  }

  static HWY_INLINE Triangles Load(const Leaf& leaf, uint32_t lane) {
    const auto row = [&](Row index) HWY_ATTR { return LoadLanes(leaf.row(index) + lane); };
    return {{row(kAx), row(kAy), row(kAz)},
            {row(kBx), row(kBy), row(kBz)},
            {row(kCx), row(kCy), row(kCz)},
            {row(kNormalX), row(kNormalY), row(kNormalZ)},
            row(kSize),
            Splat(kRelativeSlack)};
  }

  // Returns those of `lanes` that may be hit, and counts the tests in `work_left`.
  HWY_INLINE LaneSet VisibleLanes(const Leaf& leaf, LaneSet lanes, int64_t& work_left) const {
    if (filter_ == nullptr) return lanes;
    LaneSet unsure = 0;
    if (const SlopeLimit& slope = filter_->slope(); slope.is_set()) {
      TRIHIT_FOR_EACH_VECTOR(lane) {
        const Floats z = LoadLanes(leaf.row(kNormalZ) + lane);
        lanes &= ~ToLanes(z < Splat(slope.surely_hidden_z()), lane);
        unsure |= ToLanes(z <= Splat(slope.surely_allowed_z()), lane);
      }
    }
    work_left -= std::popcount(lanes) / 4 + std::popcount(lanes & unsure);
    lanes = filter_->InSeenGroups(lanes, [&](uint32_t lane) { return leaf.id(lane); });
    return (lanes & ~unsure) |
           filter_->WithinSlope(lanes & unsure, [&](uint32_t lane) { return leaf.corners(lane); });
  }

  HWY_INLINE void PrefetchNode(Cursor node) const {
    if (node.ref != root_) Prefetch(nodes_[node.ref]);
  }
  HWY_INLINE void PrefetchLeaf(Cursor leaf) const { prefetch_leaf_(LeafAt(leaf)); }
  size_t leaf_look_ahead() const { return prefetch_leaf_.look_ahead(); }

 private:
  const BvhNode* nodes_;
  const Bvh* bvh_;
  const TriangleFilter* filter_;
  const uint16_t* seen_lanes_ = nullptr;
  BvhRef root_ = Bvh::kRoot;
  Tags tags_;
  uint32_t instance_;
  BlockPrefetcher<kLeafRows> prefetch_leaf_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_
