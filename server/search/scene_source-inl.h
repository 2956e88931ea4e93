// The source for the instances in a scene's tree. A leaf of that tree leads on into the BVH of the
// instance's mesh, whose boxes and triangles are placed as they are read. Shapes therefore see the
// very triangles of the flattened scene, and decide as they would there.
//
// A shape may offer ToMeshFrame(item, pose), which is quicker. Its result has LowerBound(boxes) and
// MayHit(triangles) for the mesh's own boxes and triangles, and only what these leave is placed.

#if defined(TRIHIT_SERVER_SEARCH_SCENE_SOURCE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_SCENE_SOURCE_INL_H_
#undef TRIHIT_SERVER_SEARCH_SCENE_SOURCE_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_SCENE_SOURCE_INL_H_
#endif

#include "server/geometry/orientation.h"
#include "server/search/leaf_tests-inl.h"
#include "server/search/mesh_source-inl.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

struct PlacedBoxes {
  Floats
      sides[6];  // NOLINT(modernize-avoid-c-arrays): a template would drop the vectors' attributes.

  HWY_INLINE Floats Side(int side) const { return sides[side]; }
};

struct PlacedLeaf {
  Block block;
  uint32_t instance;

  LaneSet lanes() const { return block.lanes(); }
};

template <typename Shape>
concept GoesToMeshFrame =
    requires(const Shape& shape, const InstancePose& pose) { shape.ToMeshFrame(0, pose); };

class SceneSource {
 public:
  using Leaf = PlacedLeaf;

  explicit SceneSource(const Search& search)
      : nodes_(search.scene->nodes.data()),
        instances_(search.scene->instances.data()),
        filter_(search.scene_filter),
        root_(search.scene->root),
        frame_(search.up_axis) {}

  // Tree 0 is the scene's own, and tree i + 1 is the BVH of instance i.
  Cursor root() const { return {root_, 0}; }

  HWY_INLINE Cursor Child(Cursor node, uint32_t lane) const {
    const Cursor child = {NodeAt(node).children[lane], node.tree};
    if (node.tree != 0 || !child.is_leaf()) return child;
    const uint32_t number = child.ref - kLeafBit;
    const Instance& instance = instances_[number];
    if (filter_ != nullptr && !filter_->MaySee(number, *instance.mesh))
      return {SceneIndex::kEmptyNode, 0};
    return {instance.index->bvh.placed_root, number + 1};
  }

  template <typename Shape>
  HWY_INLINE void TestChildren(const Shape& shape, uint32_t item, Cursor node,
                               const auto& take) const {
    const BvhNode& children = NodeAt(node);
    if (node.tree == 0) {
      TRIHIT_FOR_EACH_VECTOR(lane) take(lane, shape.LowerBound(item, Boxes{children, lane}));
      return;
    }
    const InstancePose& pose = *instances_[node.tree - 1].pose;
    if constexpr (GoesToMeshFrame<Shape>) {
      if (pose.inverse_error < kInfinity) [[likely]] {
        const auto local = shape.ToMeshFrame(item, pose);
        TRIHIT_FOR_EACH_VECTOR(lane) take(lane, local.LowerBound(Boxes{children, lane}));
        return;
      }
    }
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const Boxes boxes = {children, lane};
      // Placing an unused lane's empty box gives NaN, so those lanes are hidden by their tags.
      const bool overflows = pose.box_margin[0] == kInfinity;
      take(lane,
           boxes.Hide(overflows ? Splat(0) : shape.LowerBound(item, Place(pose, boxes)), kAllTags));
    }
  }

  template <typename Shape>
  HWY_INLINE void TestLeaf(const Shape& shape, uint32_t item, const Leaf& leaf,
                           const auto& take) const {
    LaneSet lanes = leaf.lanes();
    if constexpr (GoesToMeshFrame<Shape>) {
      if (const InstancePose& pose = *instances_[leaf.instance].pose;
          pose.inverse_error < kInfinity) {
        const auto local = shape.ToMeshFrame(item, pose);
        LaneSet left = 0;
        TRIHIT_FOR_EACH_VECTOR(lane)
        left |= ToLanes(local.MayHit(MeshSource::Load(leaf.block, lane)), lane);
        lanes &= left;
      }
    }
    while (lanes != 0) {
      const uint32_t lane = std::countr_zero(lanes) / kWidth * kWidth;
      take(lane, shape.TestFloat(item, Load(leaf, lane)));
      lanes &= ~(FirstLanes(kWidth) << lane);
    }
  }

  HWY_INLINE Leaf LeafAt(Cursor leaf) const {
    return {instances_[leaf.tree - 1].index->bvh.leaf(leaf.ref), leaf.tree - 1};
  }
  static HWY_INLINE HitId Id(const Leaf& leaf, uint32_t lane) {
    return MakeHitId(leaf.instance, leaf.block.id(lane));
  }
  HWY_INLINE Corners CornersAt(const Leaf& leaf, uint32_t lane) const {
    return instances_[leaf.instance].pose->Place(leaf.block.corners(lane), frame_);
  }

  HWY_INLINE Triangles Load(const Leaf& leaf, uint32_t lane) const {
    const Pose& pose = *instances_[leaf.instance].pose;
    const Triangles local = MeshSource::Load(leaf.block, lane);
    return WithFloatNormals(Place(pose, local.a), Place(pose, local.b), Place(pose, local.c));
  }

  // A transform can take a triangle's area away, so that is tested here too.
  HWY_INLINE LaneSet VisibleLanes(const Leaf& leaf, LaneSet lanes, int64_t& work_left) const {
    work_left -= 2 * std::popcount(lanes);
    LaneSet visible = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const int lane = std::countr_zero(lanes);
      const Corners t = CornersAt(leaf, lane);
      const bool seen = filter_ == nullptr ||
                        filter_->Sees(*instances_[leaf.instance].mesh, leaf.block.id(lane), t);
      visible |= LaneSet{seen && HasArea(t)} << lane;
    }
    return visible;
  }

  HWY_INLINE void PrefetchNode(Cursor node) const {
    Prefetch(NodeAt(node));
    if (node.tree == 0) return;
    const InstancePose* const pose = instances_[node.tree - 1].pose;
    __builtin_prefetch(&pose->columns[3]);
    __builtin_prefetch(&pose->inverse_error);
  }
  HWY_INLINE void PrefetchLeaf(Cursor leaf) const {
    BlockPrefetcher<kLeafRows>(0)(LeafAt(leaf).block);
  }
  static size_t leaf_look_ahead() { return 4; }

 private:
  HWY_INLINE const BvhNode& NodeAt(Cursor node) const {
    return (node.tree == 0 ? nodes_ : instances_[node.tree - 1].index->bvh.nodes.data())[node.ref];
  }

  HWY_INLINE Points CallersAxes(const Points& p) const {
    return frame_.swaps_axes() ? Points{p.y, p.z, p.x} : p;
  }

  // This is the contract's formula, so nothing may be fused or reordered.
  HWY_INLINE Points Place(const Pose& pose, const Points& local) const {
    const Points p = CallersAxes(local);
    const auto& m = pose.columns;
    const auto row = [&](int i) HWY_ATTR {
      return ((Splat(m[0][i]) * p.x + Splat(m[1][i]) * p.y) + Splat(m[2][i]) * p.z) +
             Splat(m[3][i]);
    };
    return {row(0), row(1), row(2)};
  }

  // InstancePose::box_margin covers the roundings here.
  HWY_INLINE PlacedBoxes Place(const InstancePose& pose, const Boxes& boxes) const {
    const Floats half = Splat(0.5F);
    const Points low =
        CallersAxes({boxes.Side(0) * half, boxes.Side(1) * half, boxes.Side(2) * half});
    const Points high =
        CallersAxes({boxes.Side(3) * half, boxes.Side(4) * half, boxes.Side(5) * half});
    const Points centre = {low.x + high.x, low.y + high.y, low.z + high.z};
    const Points extent = Minus(high, low);
    PlacedBoxes placed;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      const Points row = {Splat(pose.columns[0][i]), Splat(pose.columns[1][i]),
                          Splat(pose.columns[2][i])};
      const Floats middle = Dot(row, centre) + Splat(pose.columns[3][i]);
      const Floats reach =
          Dot({hn::Abs(row.x), hn::Abs(row.y), hn::Abs(row.z)}, extent) + Splat(pose.box_margin[i]);
      placed.sides[i] = middle - reach;
      placed.sides[i + 3] = middle + reach;
    }
    return placed;
  }

  const BvhNode* nodes_;
  const Instance* instances_;
  const SceneFilter* filter_;
  BvhRef root_;
  Frame frame_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_SCENE_SOURCE_INL_H_
