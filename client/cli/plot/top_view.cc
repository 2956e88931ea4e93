#include "client/cli/plot/top_view.h"

#include <algorithm>
#include <numbers>

#include "proto/base/errors.h"
#include "proto/model/filtering.h"

namespace trihit::cli {
namespace {

// This is a few seconds' work. At the default size it allows 300 layers over the whole map.
constexpr int64_t kMaxPixelVisits = 1'000'000'000;

constexpr double kWallWithinDegrees = 1;

struct Corner {
  Point2 at;
  double height;
};

Corner Between(const Corner& a, const Corner& b, double fraction) {
  return {a.at + (b.at - a.at) * fraction, a.height + (b.height - a.height) * fraction};
}

// The first of `count` pixels whose centre is at or after `at`.
int FirstPixel(double at, int count) {
  return static_cast<int>(std::clamp<double>(std::ceil(at - 0.5), 0, count));
}

class DepthBuffer {
 public:
  DepthBuffer(const Frame& frame, float below)
      : frame_(frame), below_(below), fragments_(frame.width() * frame.height()) {}

  void Fill(std::array<Corner, 3> corners, uint32_t triangle, Side side) {
    std::ranges::sort(corners, {}, [](const Corner& corner) { return corner.at.y; });
    const auto& [top, middle, bottom] = corners;
    const int end_row = FirstPixel(bottom.at.y, frame_.height());
    for (int row = FirstPixel(top.at.y, frame_.height()); row < end_row; ++row) {
      const double y = row + 0.5;
      const auto cross = [y](const Corner& a, const Corner& b) {
        return Between(a, b, (y - a.at.y) / (b.at.y - a.at.y));
      };
      Corner left = cross(top, bottom);
      Corner right = y < middle.at.y ? cross(top, middle) : cross(middle, bottom);
      if (left.at.x > right.at.x) std::swap(left, right);
      FillRow(row, left, right, triangle, side);
    }
  }

  // Draws an edge of a wall, where it is higher than what the buffer holds.
  void Trace(const Corner& from, const Corner& to, uint32_t triangle) {
    const auto shown = frame_.Clip(from.at, to.at);
    if (!shown) return;
    const Corner first = Between(from, to, (*shown)[0]);
    const Corner last = Between(from, to, (*shown)[1]);
    const int steps =
        1 + static_cast<int>((frame_.Clamp(last.at) - frame_.Clamp(first.at)).length());
    visits_ += steps;
    for (int step = 0; step <= steps; ++step) {
      const auto [at, height] = Between(first, last, static_cast<double>(step) / steps);
      Fragment& fragment = At(FirstPixel(at.x - 0.5, frame_.width() - 1),
                              FirstPixel(at.y - 0.5, frame_.height() - 1));
      const float top = std::min<float>(height, below_);
      // The wall must be higher by a pixel's length, or one under a floor would show through.
      if (fragment.side < Side::kTop || top > fragment.height + 1 / frame_.pixels_per_unit()) {
        fragment = {top, triangle, Side::kWall};
      }
    }
  }

  int64_t visits() const { return visits_; }
  std::vector<Fragment> Finish() && { return std::move(fragments_); }

 private:
  Fragment& At(int column, int row) { return fragments_[row * frame_.width() + column]; }

  void FillRow(int row, const Corner& left, const Corner& right, uint32_t triangle, Side side) {
    const int first = FirstPixel(left.at.x, frame_.width());
    const int end = FirstPixel(right.at.x, frame_.width());
    visits_ += 1 + end - first;
    if (first == end) return;
    const double slope = (right.height - left.height) / (right.at.x - left.at.x);
    for (int column = first; column < end; ++column) {
      const auto height = static_cast<float>(left.height + slope * (column + 0.5 - left.at.x));
      Fragment& fragment = At(column, row);
      if (height <= below_ &&
          (side > fragment.side || (side == fragment.side && height > fragment.height))) {
        fragment = {height, triangle, side};
      }
    }
  }

  const Frame& frame_;
  float below_;
  std::vector<Fragment> fragments_;
  int64_t visits_ = 0;
};

// Returns kNothing if the triangle has no area or is too steep for the filter.
Side SideOf(const Mesh& mesh, const Triangle& triangle, const Filter& filter) {
  const auto [x, y, z] = AreaVector(mesh, triangle);
  if (x == 0 && y == 0 && z == 0) return Side::kNothing;
  const double radians = mesh.up_axis == UpAxis::kY ? std::atan2(std::hypot(x, z), y)
                                                    : std::atan2(std::hypot(x, y), z);
  const double slope = radians * 180 / std::numbers::pi;
  if (slope > filter.max_slope_degrees.value_or(180) + kSpareDegrees) return Side::kNothing;
  if (std::abs(slope - 90) < kWallWithinDegrees) return Side::kWall;
  return slope < 90 ? Side::kTop : Side::kUnderside;
}

}  // namespace

StatusOr<std::vector<Fragment>> LookFromAbove(const Mesh& mesh, const Frame& frame,
                                              const Filter& filter, float below) {
  const std::vector<bool> seen_groups = VisibleGroups(mesh, filter);
  DepthBuffer buffer(frame, below);
  for (const bool walls : {false, true}) {
    for (uint32_t index = 0; index < mesh.triangles.size(); ++index) {
      if (!seen_groups[GroupOf(mesh, index)]) continue;
      const Side side = SideOf(mesh, mesh.triangles[index], filter);
      if (side == Side::kNothing || (walls && side != Side::kWall)) continue;
      std::array<Corner, 3> corners = {};
      std::ranges::transform(mesh.triangles[index], corners.begin(), [&](uint32_t vertex) {
        const Vec3& point = mesh.vertices[vertex];
        return Corner{frame.ToPixel(FromAbove(point, mesh.up_axis)), HeightOf(point, mesh.up_axis)};
      });
      if (std::ranges::min(corners, {}, &Corner::height).height > below) continue;
      if (walls) {
        for (size_t i = 0; i < 3; ++i) buffer.Trace(corners[i], corners[(i + 1) % 3], index);
      } else {
        buffer.Fill(corners, index, std::min(side, Side::kTop));
      }
      if (buffer.visits() > kMaxPixelVisits) {
        return MakeError(StatusCode::kResourceExhausted,
                         "the triangles overlap too often to draw at this size; use a smaller "
                         "--size, or --only-group");
      }
    }
  }
  return std::move(buffer).Finish();
}

}  // namespace trihit::cli
