#pragma once

#include <array>
#include <optional>

#include "client/cli/plot/picture.h"
#include "trihit/query.h"

namespace trihit::cli {

inline Vec2 FromAbove(const Vec3& point, UpAxis up) {
  return {point.x, up == UpAxis::kY ? point.z : point.y};
}
inline float HeightOf(const Vec3& point, UpAxis up) { return up == UpAxis::kY ? point.y : point.z; }

// Converts between positions in a level and pixels of its map. Seen from above with x to the right,
// z runs down the page and y up it.
class Frame {
 public:
  // Shows at least the box between the corners, whose longer side is `pixels` long.
  Frame(Point2 low, Point2 high, UpAxis up, int pixels);

  // Returns the same view with `factor` times as many pixels on each axis.
  Frame Finer(int factor) const;

  Point2 ToPixel(Point2 place) const;
  Point2 ToPixel(Vec2 place) const { return ToPixel(Point2{place.x, place.y}); }
  Point2 ToPlace(Point2 pixel) const;

  // Returns the part of a segment that is on the map, as two fractions of its length.
  std::optional<std::array<double, 2>> Clip(Point2 from, Point2 to) const;
  // Moves a pixel onto the map. Rounding can leave the end of a very long clipped segment outside.
  Point2 Clamp(Point2 pixel) const;
  bool Shows(Point2 pixel) const { return Clamp(pixel) == pixel; }

  int width() const { return width_; }
  int height() const { return height_; }
  double pixels_per_unit() const { return pixels_per_unit_; }
  // 1 if the second axis runs down the page, else -1.
  double downward() const { return downward_; }

 private:
  Point2 centre_;
  double downward_;
  double pixels_per_unit_;
  int width_;
  int height_;
};

}  // namespace trihit::cli
