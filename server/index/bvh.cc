// Splits triangles in two until each part fits a leaf, and on the way back up gathers the parts
// into nodes. Gathering from below leaves every node but the root more than half full.

#include "server/index/bvh.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <mutex>

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"
#include "server/index/bvh_split.h"

namespace trihit {
namespace {

// Smaller ranges are not worth a thread.
constexpr size_t kSmallestFork = 8192;

struct Child {
  Box box;
  BvhRef ref = 0;
  Tags tags = 0;
};

// Subtrees that have no parent yet.
struct Siblings {
  std::array<Child, kLanes> children;
  uint32_t count = 0;
};

// At least one float further out, and at least kBoxMargin.
float Margin(float side) { return std::abs(side) * 0x1p-22F + 2 * kBoxMargin; }

class BvhBuilder {
 public:
  BvhBuilder(const Mesh& mesh, const Survey& survey, BuildTeam& team)
      : mesh_(mesh),
        survey_(survey),
        team_(team),
        triangles_(mesh.triangles.size() - survey.degenerate_count) {}

  Bvh Build() && {
    size_t count = 0;
    for (uint32_t id = 0; id < mesh_.triangles.size(); ++id) {
      if (survey_.shapes[id] != Shape::kDegenerate)
        triangles_[count++] = BoxedTriangle::Of(id, CornersOf(mesh_, id));
    }
    bvh_.leaves = LargeArray<float>(count * kLeafRows + kLanes);
    const std::span all(triangles_.data(), count);
    Siblings top;
    if (count > 0) Gather({all, CentresOf(all)}, 0, top);
    bvh_.root = MakeNode(top).ref;
    triangles_ = {};
    bvh_.nodes = LargeArray<BvhNode>(nodes_.size());
    std::ranges::copy(nodes_, bvh_.nodes.data());
    return std::move(bvh_);
  }

 private:
  // Fills `left`, which comes empty, with subtrees that together hold the range.
  void Gather(const TriangleRange& range, int depth, Siblings& left) {
    if (team_.cancelled()) return;
    if (range.triangles.size() <= kLanes) {
      left.children[left.count++] = MakeLeaf(range.triangles);
      return;
    }
    const auto parts = Split(range, depth);
    Siblings right;
    const auto gather_left = [&] { Gather(parts.first, depth + 1, left); };
    const auto gather_right = [&] { Gather(parts.second, depth + 1, right); };
    if (range.triangles.size() >= kSmallestFork) {
      team_.RunBoth(gather_left, gather_right);
    } else {
      gather_left();
      gather_right();
    }
    while (left.count + right.count > kLanes) {
      Siblings& larger = left.count >= right.count ? left : right;
      larger.children[0] = MakeNode(larger);
      larger.count = 1;
    }
    std::copy_n(right.children.begin(), right.count, left.children.begin() + left.count);
    left.count += right.count;
  }

  Child MakeLeaf(std::span<const BoxedTriangle> triangles) {
    const auto first = static_cast<uint32_t>(triangles.data() - triangles_.data());
    const auto count = static_cast<uint32_t>(triangles.size());
    std::array<uint32_t, kLanes> ids;
    ids.fill(UINT32_MAX);
    std::ranges::transform(triangles, ids.begin(), &BoxedTriangle::id);

    Child leaf{.ref = kLeafBit + first * kLanes + count - 1};
    for (const BoxedTriangle& triangle : triangles) {
      const uint32_t id = triangle.id();
      uint32_t rank = 0;
      for (const uint32_t other : ids) rank += other < id;
      float* const lane = &bvh_.leaves[size_t{first} * kLeafRows + rank];
      const Corners corners = CornersOf(mesh_, id);
      const Vector<double> normal = UnitNormal(corners);
      const Float4 extent = triangle.box.high - triangle.box.low;
      WriteFlatLane(lane, count, id, corners);
      lane[kAz * count] = corners.a.z;
      lane[kBz * count] = corners.b.z;
      lane[kCz * count] = corners.c.z;
      lane[kNormalX * count] = static_cast<float>(normal.x);
      lane[kNormalY * count] = static_cast<float>(normal.y);
      lane[kNormalZ * count] = static_cast<float>(normal.z);
      lane[kSize * count] = extent[0] + extent[1] + extent[2];
      leaf.box.Include(triangle.box);
      leaf.tags |=
          GroupTag(GroupOf(mesh_, id)) | (survey_.shapes[id] == Shape::kWall ? kWallTag : 0);
    }
    for (int axis = 0; axis < 3; ++axis) {
      leaf.box.low[axis] -= Margin(leaf.box.low[axis]);
      leaf.box.high[axis] += Margin(leaf.box.high[axis]);
    }
    return leaf;
  }

  Child MakeNode(const Siblings& siblings) {
    BvhNode node;
    Child parent;
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
      const Child child = lane < siblings.count ? siblings.children[lane] : Child{};
      for (int axis = 0; axis < 3; ++axis) {
        node.sides[axis][lane] = child.box.low[axis];
        node.sides[axis + 3][lane] = child.box.high[axis];
      }
      node.children[lane] = child.ref;
      node.tags[lane] = child.tags;
      parent.box.Include(child.box);
      parent.tags |= child.tags;
    }
    const std::lock_guard lock(nodes_mutex_);
    parent.ref = static_cast<BvhRef>(nodes_.size());
    nodes_.push_back(node);
    return parent;
  }

  const Mesh& mesh_;
  const Survey& survey_;
  BuildTeam& team_;
  LargeArray<BoxedTriangle> triangles_;
  std::mutex nodes_mutex_;
  std::deque<BvhNode> nodes_;  // Guarded by nodes_mutex_.
  Bvh bvh_;
};

}  // namespace

Bvh BuildBvh(const Mesh& mesh, const Survey& survey, BuildTeam& team) {
  return BvhBuilder(mesh, survey, team).Build();
}

size_t PeakBvhBytes(size_t triangle_count) {
  // A node has nine children or more. Leaves hold about twelve triangles; allow for three.
  const size_t node_bytes = (triangle_count / 3 / 8 + 1) * sizeof(BvhNode);
  return (triangle_count + kLanes) * (kLeafRows * sizeof(float) + sizeof(BoxedTriangle)) +
         2 * node_bytes;
}

}  // namespace trihit
