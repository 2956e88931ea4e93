#pragma once

#include <string>
#include <utility>

#include "client/cli/plot/picture.h"

namespace trihit::cli {

inline constexpr double kLineHeight = 24;
inline constexpr double kSwatchSize = 16;

// A column of text that is written into a picture from the top down.
class Legend {
 public:
  Legend(Point2 first_line, Picture& picture) : next_(first_line), picture_(picture) {}

  // The middle of the next line's left edge.
  Point2 next() const { return next_; }

  void Skip(double height) { next_.y += height; }

  void AddText(std::string text, double indent = 0) {
    picture_.shapes.emplace_back(Label{next_ + Point2{indent, 0}, std::move(text)});
    Skip(kLineHeight);
  }

  // Leaves room for a swatch before the text, and returns the swatch's centre.
  Point2 AddEntry(std::string text) {
    const Point2 centre = next_ + Point2{kSwatchSize / 2, 0};
    AddText(std::move(text), 1.5 * kSwatchSize);
    return centre;
  }

  void AddColour(Colour colour, std::string text) {
    const Point2 size = {kSwatchSize, kSwatchSize};
    const Point2 centre = AddEntry(std::move(text));
    picture_.shapes.emplace_back(Box{centre - size * 0.5, size, colour});
  }

 private:
  Point2 next_;
  Picture& picture_;
};

}  // namespace trihit::cli
