// Splits triangles in two until each part fits a leaf, and then collapses that tree.

#include "server/index/bvh/bvh.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"
#include "server/index/bvh/collapse.h"
#include "server/index/bvh/split.h"
#include "server/index/slope_level.h"

namespace trihit {
namespace {

// Smaller ranges are not worth a thread.
constexpr size_t kMinParallelRange = 8192;

class BvhBuilder {
 public:
  BvhBuilder(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads)
      : mesh_(mesh), stats_(stats), threads_(threads), triangles_(mesh.triangles.size()) {}

  Bvh Build() && {
    // The triangles with an area come first, and then those with three distinct corners on a line.
    const size_t with_area = mesh_.triangles.size() - stats_.degenerate_count;
    size_t count = 0, end = with_area;
    for (uint32_t id = 0; id < mesh_.triangles.size(); ++id) {
      const Corners t = CornersOf(mesh_, id);
      if (stats_.classes[id] != TriangleClass::kDegenerate) {
        triangles_[count++] = BoxedTriangle::Of(id, t);
      } else if (t.a != t.b && t.b != t.c && t.c != t.a) {
        triangles_[end++] = BoxedTriangle::Of(id, t);
      }
    }
    bvh_.leaves = LargeArray<float>(end * kLeafRows + kLanes);
    const auto divide = [&](size_t first, size_t last) {
      const std::span all(triangles_.data() + first, last - first);
      return all.empty() ? std::nullopt : std::optional(Divide({all, CentresOf(all)}, 0).tree);
    };
    const std::optional<Subtree> top = divide(0, with_area), collinear = divide(with_area, end);
    triangles_ = {};
    if (threads_.cancelled()) return {};
    bvh_.nodes = Collapse(top ? &*top : nullptr, collinear ? &*collinear : nullptr);
    if (collinear) bvh_.placed_root = bvh_.nodes.size() - 1;
    return std::move(bvh_);
  }

 private:
  SubtreeWithCosts Divide(const TriangleRange& range, int depth) {
    if (threads_.cancelled()) return {};
    if (range.triangles.size() <= kLanes) return MakeLeaf(range.triangles);
    const auto parts = Split(range, depth);
    SubtreeWithCosts left, right;
    const auto divide_left = [&] { left = Divide(parts.first, depth + 1); };
    const auto divide_right = [&] { right = Divide(parts.second, depth + 1); };
    if (range.triangles.size() >= kMinParallelRange) {
      threads_.RunBoth(divide_left, divide_right);
    } else {
      divide_left();
      divide_right();
    }
    return SubtreeWithCosts::Join(std::move(left), std::move(right));
  }

  SubtreeWithCosts MakeLeaf(std::span<const BoxedTriangle> triangles) {
    const auto first = static_cast<uint32_t>(triangles.data() - triangles_.data());
    const auto count = static_cast<uint32_t>(triangles.size());
    std::array<uint32_t, kLanes> ids;
    ids.fill(UINT32_MAX);
    std::ranges::transform(triangles, ids.begin(), &BoxedTriangle::id);

    Box box;
    Tags tags = 0;
    for (const BoxedTriangle& triangle : triangles) {
      const uint32_t id = triangle.id();
      uint32_t rank = 0;
      for (const uint32_t other : ids) rank += other < id;
      float* const lane = &bvh_.leaves[size_t{first} * kLeafRows + rank];
      const Corners corners = CornersOf(mesh_, id);
      const Vector<double> normal =
          stats_.classes[id] != TriangleClass::kDegenerate ? UnitNormal(corners) : Vector<double>{};
      const Float4 extent = triangle.box.high - triangle.box.low;
      WriteLane(lane, count, id, corners, normal);
      lane[kSize * count] = extent[0] + extent[1] + extent[2];
      box.Include(triangle.box);
      tags |= SlopeTag(SlopeLevel(normal.z)) |
              (stats_.classes[id] == TriangleClass::kWall ? kWallTag : 0);
    }
    return SubtreeWithCosts::OfLeaf(WithMargin(box), tags, kLeafBit + first * kLanes + count - 1);
  }

  const Mesh& mesh_;
  const MeshStats& stats_;
  BuildThreads& threads_;
  LargeArray<BoxedTriangle> triangles_;
  Bvh bvh_;
};

}  // namespace

Bvh BuildBvh(const Mesh& mesh, const MeshStats& stats, BuildThreads& threads) {
  return BvhBuilder(mesh, stats, threads).Build();
}

size_t PeakBvhBytes(size_t triangle_count) {
  constexpr size_t kHeapOverhead = 16;
  const size_t leaf_count = triangle_count / kMinPartSize + 1;
  const size_t node_bytes = (leaf_count / (kMinChildren - 1) + 3) * sizeof(BvhNode);
  return (triangle_count + kLanes) * kLeafRows * sizeof(float) +
         leaf_count * (sizeof(Subtree::Fork) + kHeapOverhead) +
         std::max(triangle_count * sizeof(BoxedTriangle), node_bytes);
}

}  // namespace trihit
