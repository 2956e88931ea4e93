// Ear clipping (Meisters, 1975), with the reflex corners, which can block an ear, sorted by x.

#include "client/formats/mesh/polygon.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace trihit::formats {
namespace {

// These limit the corner tests for one face, so that any shape takes under a second.
constexpr size_t kStepsPerCorner = 8192;
constexpr size_t kMaxSteps = 100'000'000;

struct Point {
  double x;
  double y;

  friend bool operator==(const Point&, const Point&) = default;
};

// Positive if a, b, c turn left.
double Turn(Point a, Point b, Point c) {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

// Projects a face along the axis nearest its normal, so that it winds counter-clockwise.
class FaceView {
 public:
  FaceView(std::span<const Vec3> vertices, std::span<const uint32_t> corners)
      : vertices_(vertices), corners_(corners) {
    double largest = -1;
    for (const Axes axes : {Axes{&Vec3::x, &Vec3::y}, {&Vec3::y, &Vec3::z}, {&Vec3::z, &Vec3::x}}) {
      double area = 0;
      for (size_t i = 2; i < size(); ++i) area += Turn(At(0, axes), At(i - 1, axes), At(i, axes));
      if (std::abs(area) <= largest) continue;
      largest = std::abs(area);
      axes_ = area < 0 ? Axes{axes[1], axes[0]} : axes;
    }
  }

  size_t size() const { return corners_.size(); }
  Point operator[](size_t corner) const { return At(corner, axes_); }

  bool FanFoldsOver() const {
    for (size_t i = 2; i < size(); ++i) {
      if (Turn((*this)[0], (*this)[i - 1], (*this)[i]) < 0) return true;
    }
    return false;
  }

 private:
  using Axes = std::array<float Vec3::*, 2>;

  Point At(size_t corner, Axes axes) const {
    const Vec3& vertex = vertices_[corners_[corner]];
    return {vertex.*axes[0], vertex.*axes[1]};
  }

  std::span<const Vec3> vertices_;
  std::span<const uint32_t> corners_;
  Axes axes_ = {&Vec3::x, &Vec3::y};
};

class EarClipper {
 public:
  explicit EarClipper(const FaceView& face) {
    const size_t count = face.size();
    for (size_t i = 0; i < count; ++i) {
      ring_.push_back({face[i], (i + count - 1) % count, (i + 1) % count});
    }
    for (size_t i = 0; i < count; ++i) {
      if (TurnAt(i) <= 0) blockers_.push_back({face[i], i});
    }
    std::ranges::stable_sort(blockers_, {}, &Blocker::x);
  }

  Cut Run(std::span<const uint32_t> corners, std::vector<Triangle>& triangles) {
    const size_t budget = std::min(kMaxSteps, kStepsPerCorner * ring_.size());
    bool tangled = false;
    size_t tip = 0;
    for (size_t left = ring_.size(), failures = 0; left >= 3;) {
      if (++steps_ > budget) return Cut::kTooIntricate;
      Corner& corner = ring_[tip];
      // After a full round with no ear, a collinear corner is clipped. After two, any corner is.
      const bool forced = left == 3 || failures >= 2 * left;
      if (!forced && !IsEar(tip) && !(failures >= left && TurnAt(tip) == 0)) {
        ++failures;
        tip = corner.next;
        continue;
      }
      tangled |= forced && (left > 3 || TurnAt(tip) < 0);
      triangles.push_back({corners[corner.previous], corners[tip], corners[corner.next]});
      corner.clipped = true;
      ring_[corner.previous].next = corner.next;
      ring_[corner.next].previous = corner.previous;
      // Skipping a corner spreads the cuts around the outline, which avoids long slivers.
      tip = ring_[corner.next].next;
      --left;
      failures = 0;
    }
    return tangled ? Cut::kTangled : Cut::kClean;
  }

 private:
  struct Corner {
    Point at;
    size_t previous;
    size_t next;
    bool clipped = false;
  };
  struct Blocker {
    Point at;
    size_t corner;

    double x() const { return at.x; }
  };

  std::array<Point, 3> Around(size_t corner) const {
    return {ring_[ring_[corner].previous].at, ring_[corner].at, ring_[ring_[corner].next].at};
  }

  double TurnAt(size_t corner) const {
    const auto [a, b, c] = Around(corner);
    return Turn(a, b, c);
  }

  bool IsEar(size_t tip) {
    const auto [a, b, c] = Around(tip);
    const double turn = Turn(a, b, c);
    // A repeated corner or a spike has no area, so it can always be clipped.
    if (turn <= 0) return turn == 0 && (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y) <= 0;
    const auto [min_x, max_x] = std::minmax({a.x, b.x, c.x});
    for (auto it = std::ranges::lower_bound(blockers_, min_x, {}, &Blocker::x);
         it != blockers_.end() && it->x() <= max_x; ++it) {
      ++steps_;
      const Point p = it->at;
      if (Turn(c, a, p) < 0 || Turn(a, b, p) < 0 || Turn(b, c, p) < 0) continue;
      if (ring_[it->corner].clipped || p == a || p == c) continue;
      if (p != b) return false;
      // The outline passes the tip twice, as on a bridge to a hole. Does it enter the ear?
      for (const Point neighbour : Around(it->corner)) {
        if (Turn(a, b, neighbour) > 0 && Turn(b, c, neighbour) > 0) return false;
      }
    }
    return true;
  }

  std::vector<Corner> ring_;
  // The corners that did not turn left at the start. An ear that holds any corner holds one of
  // these.
  std::vector<Blocker> blockers_;
  size_t steps_ = 0;
};

}  // namespace

Cut CutPolygon(std::span<const Vec3> vertices, std::span<const uint32_t> corners,
               std::vector<Triangle>& triangles) {
  const FaceView face(vertices, corners);
  if (face.FanFoldsOver()) return EarClipper(face).Run(corners, triangles);
  for (size_t i = 2; i < corners.size(); ++i) {
    triangles.push_back({corners[0], corners[i - 1], corners[i]});
  }
  return Cut::kClean;
}

}  // namespace trihit::formats
