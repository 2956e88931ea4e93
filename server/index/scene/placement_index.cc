#include "server/index/scene/placement_index.h"

#include <algorithm>
#include <cfloat>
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

// The box of a rotated box is loose, so it is cut down to the box of the placed bounding sphere.
// The margin covers the roundings here as it does those of a node's box.
Box TightenedBounds(const InstancePose& pose, const Box& placed, Float4 centre, float radius) {
  const auto& [x, y, z, translation] = pose.columns;
  const Float4 squares = x * x + y * y + z * z + FLT_MIN;
  const Float4 reach =
      Float4{std::sqrt(squares[0]), std::sqrt(squares[1]), std::sqrt(squares[2]), 0} * radius *
          (1 + 0x1p-20F) +
      pose.box_margin;
  const Float4 middle = x * centre[0] + y * centre[1] + z * centre[2] + translation;
  // After an overflow, the comparisons fail and leave the box as it was.
  return {Greater(middle - reach, placed.low), Lesser(middle + reach, placed.high)};
}

// The error is bounded by the measured residual, so it holds however badly the matrix is
// conditioned. The margin covers the 4uM of the contract's formula, the 3uM of the residual and 4uM
// for a segment's direction.
void SetInverse(InstancePose& pose, const Frame& frame, Float4 largest_in_frame) {
  const auto& m = pose.columns;
  const std::array columns =
      frame.swaps_axes() ? std::array{m[2], m[0], m[1]} : std::array{m[0], m[1], m[2]};
  const auto vector = [&](int i) { return Vector{columns[i][0], columns[i][1], columns[i][2]}; };
  const Vector<float> x = Cross(vector(1), vector(2)), y = Cross(vector(2), vector(0)),
                      z = Cross(vector(0), vector(1));
  const float scale = 1 / Dot(x, vector(0));
  pose.inverse = {Float4{x.x, y.x, z.x, 0} * scale, Float4{x.y, y.y, z.y, 0} * scale,
                  Float4{x.z, y.z, z.z, 0} * scale};

  const Float4 sums = Abs(pose.inverse[0]) + Abs(pose.inverse[1]) + Abs(pose.inverse[2]);
  const Float4 residual =
      Abs(pose.ApplyInverse(columns[0]) - Float4{1, 0, 0, 0}) * largest_in_frame[0] +
      Abs(pose.ApplyInverse(columns[1]) - Float4{0, 1, 0, 0}) * largest_in_frame[1] +
      Abs(pose.ApplyInverse(columns[2]) - Float4{0, 0, 1, 0}) * largest_in_frame[2];
  const auto greatest = [](Float4 v) { return std::max({v[0], v[1], v[2]}); };
  pose.inverse_norm = greatest(sums);
  const float error = 2 * greatest(residual) + pose.inverse_norm * greatest(pose.box_margin);
  // A greater norm could make a float test overflow. A NaN fails these comparisons too.
  if (sums[0] + sums[1] + sums[2] < 0x1p12F && error < greatest(largest_in_frame) / 16)
    pose.inverse_error = error;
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

PlacementIndexBuilder::PlacementIndexBuilder(const Box& bounds, float radius, UpAxis up,
                                             size_t instance_count)
    : frame_(up), radius_(radius) {
  const auto to_caller = [&](Float4 v) { return ToFloat4(frame_.Out({v[0], v[1], v[2]})); };
  const Box padded = WithMargin(bounds);
  bounds_ = {to_caller(bounds.low), to_caller(bounds.high)};
  largest_in_frame_ = Greater(Abs(padded.low), Abs(padded.high));
  largest_coordinates_ = to_caller(largest_in_frame_);
  index_.poses.reserve(instance_count);
  entries_.reserve(instance_count);
}

Status PlacementIndexBuilder::Add(const Transform& transform) {
  const auto number = static_cast<uint32_t>(index_.poses.size());
  InstancePose& pose = index_.poses.emplace_back(transform, frame_);
  const Box placed = PlacedBounds(pose, bounds_);
  TRIHIT_RETURN_IF_ERROR(ValidateInstance(number, transform, placed));
  pose.box_margin = BoxMargin(pose, largest_coordinates_);
  SetInverse(pose, frame_, largest_in_frame_);
  const TreeEntry entry = {TightenedBounds(pose, WithMargin(placed), bounds_.Centre(), radius_),
                           kLeafBit | number};
  if (!index_.identity && transform == Transform()) {
    index_.identity = entry;
  } else {
    entries_.push_back(entry);
  }
  return {};
}

PlacementIndex PlacementIndexBuilder::Finish(const ReportWork& report) && {
  // Most trees need no more than this.
  index_.nodes.reserve(entries_.size() / 8 + 1);
  AppendTree(entries_, index_.nodes, report);
  return std::move(index_);
}

}  // namespace trihit
