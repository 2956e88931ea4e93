#include "client/cli/plot/frame.h"

#include <algorithm>
#include <tuple>

namespace trihit::cli {

Frame::Frame(Point2 low, Point2 high, UpAxis up, int pixels)
    : centre_((low + high) * 0.5), downward_(up == UpAxis::kY ? 1 : -1) {
  const Point2 size = high - low;
  const double longer = std::max(size.x, size.y);
  pixels_per_unit_ = pixels / (longer > 0 ? longer : 1);
  // A narrow map is widened, to leave room for its labels.
  const auto side = [&](double length) {
    return std::max<int>(std::lround(length * pixels_per_unit_), pixels / 4);
  };
  width_ = side(size.x);
  height_ = side(size.y);
}

Frame Frame::Finer(int factor) const {
  Frame finer = *this;
  finer.pixels_per_unit_ *= factor;
  finer.width_ *= factor;
  finer.height_ *= factor;
  return finer;
}

Point2 Frame::ToPixel(Point2 place) const {
  const Point2 offset = (place - centre_) * pixels_per_unit_;
  return {width_ / 2.0 + offset.x, height_ / 2.0 + downward_ * offset.y};
}

Point2 Frame::ToPlace(Point2 pixel) const {
  return centre_ + Point2{pixel.x - width_ / 2.0, downward_ * (pixel.y - height_ / 2.0)} *
                       (1 / pixels_per_unit_);
}

Point2 Frame::Clamp(Point2 pixel) const {
  return {std::clamp<double>(pixel.x, 0, width_), std::clamp<double>(pixel.y, 0, height_)};
}

std::optional<std::array<double, 2>> Frame::Clip(Point2 from, Point2 to) const {
  double first = 0;
  double last = 1;
  for (const auto& [start, end, size] :
       {std::tuple(from.x, to.x, width_), {from.y, to.y, height_}}) {
    if (std::max(start, end) < 0 || std::min(start, end) > size) return std::nullopt;
    if (start == end) continue;
    const auto [enters, leaves] =
        std::minmax({-start / (end - start), (size - start) / (end - start)});
    first = std::max(first, enters);
    last = std::min(last, leaves);
  }
  if (first > last) return std::nullopt;
  return std::array{first, last};
}

}  // namespace trihit::cli
