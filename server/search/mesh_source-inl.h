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

// One vector of a node's children.
struct Boxes {
  const BvhNode& node;
  uint32_t lane;

  // Sides 0 to 2 are the low x, y and z, and sides 3 to 5 are the high ones.
  HWY_INLINE Floats Side(int side) const { return LoadLanes(&node.sides[side][lane]); }
};

class MeshSource {
 public:
  using Leaf = Block;

  explicit MeshSource(const Search& search)
      : MeshSource(search, search.filter != nullptr ? search.filter->tags() : kAllTags) {}
  // Only the subtrees that have one of `tags` are visible.
  MeshSource(const Search& search, Tags tags)
      : nodes_(search.index.bvh.nodes.data()),
        bvh_(&search.index.bvh),
        filter_(search.filter),
        tags_(tags),
        prefetch_leaf_(search.index.bvh.leaves.bytes()) {}

  HWY_INLINE Boxes ChildBoxes(BvhRef node, uint32_t lane) const { return {nodes_[node], lane}; }
  HWY_INLINE BvhRef Child(BvhRef node, uint32_t lane) const { return nodes_[node].children[lane]; }

  // Replaces the bounds of the children that hold no visible triangle by infinity.
  HWY_INLINE Floats HideChildren(Floats bounds, BvhRef node, uint32_t lane) const {
    if (tags_ == kAllTags) return bounds;
    const Ints shared = LoadLanes(&nodes_[node].tags[lane]) & SplatInt(tags_);
    return hn::IfThenElse(hn::RebindMask(FloatTag(), shared == SplatInt(0)), Splat(kInfinity),
                          bounds);
  }

  HWY_INLINE Leaf LeafAt(BvhRef leaf) const { return bvh_->leaf(leaf); }

  static HWY_INLINE Triangles Load(const Leaf& leaf, uint32_t lane) {
    const auto row = [&](Row index) HWY_ATTR { return LoadLanes(leaf.row(index) + lane); };
    return {{row(kAx), row(kAy), row(kAz)},
            {row(kBx), row(kBy), row(kBz)},
            {row(kCx), row(kCy), row(kCz)},
            {row(kNormalX), row(kNormalY), row(kNormalZ)},
            row(kSize)};
  }

  // Returns those of `lanes` that the filter lets through, and counts the tests in `work_left`.
  HWY_INLINE LaneSet VisibleLanes(const Leaf& leaf, LaneSet lanes, int64_t& work_left) const {
    if (filter_ == nullptr) return lanes;
    work_left -= std::popcount(lanes);
    return filter_->VisibleLanes(leaf, lanes, [&](uint32_t lane) { return leaf.corners(lane); });
  }

  HWY_INLINE void PrefetchNode(BvhRef node) const {
    for (const LaneFloats& side : nodes_[node].sides) __builtin_prefetch(&side);
    __builtin_prefetch(&nodes_[node].children);
  }
  HWY_INLINE void PrefetchLeaf(BvhRef leaf) const { prefetch_leaf_(LeafAt(leaf)); }
  size_t leaf_look_ahead() const { return prefetch_leaf_.look_ahead(); }

 private:
  static constexpr Tags kAllTags = ~Tags{0};

  const BvhNode* nodes_;
  const Bvh* bvh_;
  const TriangleFilter* filter_;
  Tags tags_;
  BlockPrefetcher<kLeafRows> prefetch_leaf_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_MESH_SOURCE_INL_H_
