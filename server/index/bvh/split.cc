#include "server/index/bvh/split.h"

#include <algorithm>
#include <array>
#include <optional>

#include "server/index/block.h"

namespace trihit {
namespace {

constexpr int kBins = 16;
constexpr int kDeepestUnevenSplit = 48;
// A long range is binned from about this many of its triangles.
constexpr size_t kSamples = 512;

Float4 Centre(const BoxedTriangle& triangle) { return triangle.box.low + triangle.box.high; }

class Binning {
 public:
  explicit Binning(const Box& centres) : origin_(centres.low) {
    const Float4 extent = centres.high - centres.low;
    // The scale is slightly under kBins, so that the highest centre lands in the last bin.
    scale_ = extent > 0x1p-100F ? kBins * 0.999F / extent : Float4{};
  }

  Int4 Bins(Float4 centre) const {
    return __builtin_convertvector((centre - origin_) * scale_, Int4);
  }

 private:
  Float4 origin_;
  Float4 scale_;
};

struct Bin {
  Box box;
  size_t count = 0;

  void Include(const Bin& other) {
    box.Include(other.box);
    count += other.count;
  }
  // A leaf costs the same however full it is.
  float Cost() const {
    const size_t leaves = (count + kLanes - 1) / kLanes;
    return box.HalfArea() * static_cast<float>(leaves);
  }
};

struct Cut {
  int axis;
  int first_right_bin;
};

std::optional<Cut> BestCut(std::span<const BoxedTriangle> triangles, const Binning& binning,
                           size_t stride) {
  std::array<std::array<Bin, kBins>, 3> bins;
  for (size_t i = 0; i < triangles.size(); i += stride) {
    const Int4 at = binning.Bins(Centre(triangles[i]));
    const Bin one{triangles[i].box, stride};
    bins[0][at[0]].Include(one);
    bins[1][at[1]].Include(one);
    bins[2][at[2]].Include(one);
  }
  std::optional<Cut> best;
  float best_cost = kInfinity;
  for (int axis = 0; axis < 3; ++axis) {
    std::array<float, kBins> right_cost;
    Bin right;
    for (int bin = kBins - 1; bin > 0; --bin) {
      right.Include(bins[axis][bin]);
      right_cost[bin] = right.count > 0 ? right.Cost() : kInfinity;
    }
    Bin left;
    for (int bin = 1; bin < kBins; ++bin) {
      left.Include(bins[axis][bin - 1]);
      const float cost = left.count > 0 ? left.Cost() + right_cost[bin] : kInfinity;
      if (cost < best_cost) {
        best_cost = cost;
        best = Cut{axis, bin};
      }
    }
  }
  return best;
}

using Parts = std::pair<TriangleRange, TriangleRange>;

// Moves the triangles left of the cut to the front, in one pass and with no branch to mispredict.
Parts Partition(std::span<BoxedTriangle> triangles, const Binning& binning, Cut cut) {
  size_t count = 0;
  Box left, right;
  for (BoxedTriangle& place : triangles) {
    const BoxedTriangle triangle = place;
    place = triangles[count];
    triangles[count] = triangle;
    const Float4 centre = Centre(triangle);
    const int32_t is_left = binning.Bins(centre)[cut.axis] < cut.first_right_bin ? 1 : 0;
    count += is_left;
    // Setting all bits makes a NaN, which leaves the other side's box as it is.
    const Int4 if_left = Int4{} - is_left;
    const auto for_left = std::bit_cast<Float4>(std::bit_cast<Int4>(centre) | ~if_left);
    const auto for_right = std::bit_cast<Float4>(std::bit_cast<Int4>(centre) | if_left);
    left = {Lesser(for_left, left.low), Greater(for_left, left.high)};
    right = {Lesser(for_right, right.low), Greater(for_right, right.high)};
  }
  return {{triangles.first(count), left}, {triangles.subspan(count), right}};
}

// Puts on the left the `count` triangles that come first along `axis`.
Parts SplitAt(std::span<BoxedTriangle> triangles, int axis, size_t count) {
  std::ranges::nth_element(
      triangles, triangles.begin() + count, {},
      [axis](const BoxedTriangle& triangle) { return Centre(triangle)[axis]; });
  const std::span left = triangles.first(count);
  const std::span right = triangles.subspan(count);
  return {{left, CentresOf(left)}, {right, CentresOf(right)}};
}

Parts Halve(const TriangleRange& range) {
  const Float4 extent = range.centres.high - range.centres.low;
  const int axis = extent[0] >= std::max(extent[1], extent[2]) ? 0 : extent[1] >= extent[2] ? 1 : 2;
  const size_t half = range.triangles.size() / 2;
  return SplitAt(range.triangles, axis, half > kLanes ? half / kLanes * kLanes : half);
}

}  // namespace

Box CentresOf(std::span<const BoxedTriangle> triangles) {
  Box centres;
  for (const BoxedTriangle& triangle : triangles)
    centres.Include({Centre(triangle), Centre(triangle)});
  return centres;
}

std::pair<TriangleRange, TriangleRange> Split(const TriangleRange& range, int depth) {
  const Binning binning(range.centres);
  std::optional<Cut> cut;
  if (depth < kDeepestUnevenSplit) {
    const size_t stride = range.triangles.size() / kSamples | 1;
    cut = BestCut(range.triangles, binning, stride);
    // A sample can miss the few triangles that lie far from the rest.
    if (!cut && stride > 1) cut = BestCut(range.triangles, binning, 1);
  }
  if (!cut) return Halve(range);
  const Parts parts = Partition(range.triangles, binning, *cut);
  const size_t left = parts.first.triangles.size();
  const size_t allowed = std::clamp(left, kMinPartSize, range.triangles.size() - kMinPartSize);
  return left == allowed ? parts : SplitAt(range.triangles, cut->axis, allowed);
}

}  // namespace trihit
