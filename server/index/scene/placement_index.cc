#include "server/index/scene/placement_index.h"

#include <algorithm>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"

namespace trihit {
namespace {

// Rounding is monotone, so the contract's formula on the extreme products gives exact bounds.
// `local` has the caller's axes.
Box PlacedBounds(const Pose& pose, const Box& local) {
  const auto term = [&](int axis) {
    const Float4 at_low = pose.columns[axis] * local.low[axis];
    const Float4 at_high = pose.columns[axis] * local.high[axis];
    return Box{Lesser(at_low, at_high), Greater(at_low, at_high)};
  };
  const Box x = term(0), y = term(1), z = term(2);
  return {((x.low + y.low) + z.low) + pose.columns[3],
          ((x.high + y.high) + z.high) + pose.columns[3]};
}

// Let M bound the sum of the sizes of a row's four terms, and u = 2^-24. The contract's formula is
// off by 4uM. A box's centre and extent add uM each, placing them 4uM each, and forming the sides
// uM. With 4uM for the margin of a BVH that makes 19uM, and the allowance is 32uM.
Float4 BoxMargin(const Pose& pose, Float4 largest_coordinates) {
  Float4 sum = Abs(pose.columns[3]);
  for (int axis = 0; axis < 3; ++axis) sum += Abs(pose.columns[axis]) * largest_coordinates[axis];
  const float size = 2 * (sum[0] + sum[1] + sum[2]);
  return size < 0x1p60F ? sum * 0x1p-19F + (size * kRelativeBoxMargin + 2 * kBoxMargin)
                        : Float4{} + kInfinity;
}

Status ValidateInstance(size_t number, const Transform& transform, const Box& placed) {
  const Int4 within = (placed.low >= -kMaxCoordinate) & (placed.high <= kMaxCoordinate);
  if (!std::ranges::all_of(transform.rows, [](float entry) { return std::isfinite(entry); }))
    return InvalidArgument(
        "its instance {} has NaN or infinity in its matrix; give twelve finite floats", number);
  if ((within[0] & within[1] & within[2]) == 0) {
    return InvalidArgument(
        "its instance {} takes the mesh's bounding box beyond +-1e9; move it nearer or scale it "
        "down",
        number);
  }
  if (Mirrors(transform)) {
    return InvalidArgument(
        "its instance {} is mirrored, since its determinant is negative; upload a mirrored copy "
        "of the mesh with `trihit put --mirror`, and place that without the negative scale",
        number);
  }
  return {};
}

}  // namespace

StatusOr<PlacementIndex> BuildPlacementIndex(const Box& bounds, UpAxis up,
                                             std::span<const Transform> transforms) {
  const Frame frame(up);
  const auto to_caller = [&](Float4 v) { return ToFloat4(frame.Out({v[0], v[1], v[2]})); };
  const Box local = {to_caller(bounds.low), to_caller(bounds.high)};
  const Box padded = WithMargin(local);
  const Float4 largest_coordinates = Greater(Abs(padded.low), Abs(padded.high));

  PlacementIndex index;
  index.poses.reserve(transforms.size());
  std::vector<TreeEntry> entries;
  entries.reserve(transforms.size());
  for (uint32_t i = 0; i < transforms.size(); ++i) {
    InstancePose& pose = index.poses.emplace_back(transforms[i], frame);
    const Box placed = PlacedBounds(pose, local);
    TRIHIT_RETURN_IF_ERROR(ValidateInstance(i, transforms[i], placed));
    pose.box_margin = BoxMargin(pose, largest_coordinates);
    const TreeEntry entry = {WithMargin(placed), kLeafBit | i};
    if (!index.identity && transforms[i] == Transform()) {
      index.identity = entry;
    } else {
      entries.push_back(entry);
    }
  }
  // Most trees need no more than this.
  index.nodes.reserve(entries.size() / 8 + 1);
  AppendTree(entries, index.nodes);
  return index;
}

}  // namespace trihit
