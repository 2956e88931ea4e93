// A drawing that can become a PNG or an SVG file. Lengths are in pixels, and y runs down.

#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace trihit::cli {

struct Point2 {
  double x = 0;
  double y = 0;

  double length() const { return std::sqrt(x * x + y * y); }

  friend Point2 operator+(Point2 a, Point2 b) { return {a.x + b.x, a.y + b.y}; }
  friend Point2 operator-(Point2 a, Point2 b) { return {a.x - b.x, a.y - b.y}; }
  friend Point2 operator*(Point2 a, double factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(Point2, Point2) = default;
};

struct Colour {
  uint8_t red = 0;
  uint8_t green = 0;
  uint8_t blue = 0;
};

inline constexpr Colour kPaper = {255, 255, 255};
inline constexpr Colour kInk = {40, 44, 52};

// Interpolates linearly: 0 gives `from` and 1 gives `to`.
inline Colour Mix(Colour from, Colour to, double fraction) {
  const auto mix = [fraction](int a, int b) {
    return static_cast<uint8_t>(a + 0.5F + (b - a) * fraction);
  };
  return {mix(from.red, to.red), mix(from.green, to.green), mix(from.blue, to.blue)};
}

struct Image {
  Image(int columns, int rows) : width(columns), height(rows), pixels(columns * rows, kPaper) {}

  Colour& at(int x, int y) { return pixels[y * width + x]; }

  int width;
  int height;
  std::vector<Colour> pixels;
};

// An image whose top left is at `corner`.
struct Inset {
  Point2 corner;
  Image image;
};

struct Box {
  Point2 corner;
  Point2 size;
  Colour colour;
};

// A line. A solid one has round ends, so one of zero length is a disc.
struct Stroke {
  Point2 from;
  Point2 to;
  double width;
  Colour colour;
  bool dashed = false;
};

inline constexpr double kDashLength = 4;

// The outline of all that lies within `radius` of a segment, which is a capsule seen from above.
// Only the part inside `clip` is drawn.
struct Outline {
  Point2 from;
  Point2 to;
  double radius;
  double width;
  Colour colour;
  Box clip;

  double angle() const { return std::atan2(to.y - from.y, to.x - from.x); }
};

// The value is how many halves of a label lie to the left of its position.
enum class Anchor { kStart = 0, kMiddle = 1, kEnd = 2 };

// Where this font is missing, fontconfig or the SVG viewer picks another.
inline constexpr const char* kFontFamily = "DejaVu Sans";
inline constexpr double kFontSize = 14;
inline constexpr double kMiddleToBaseline = 5;

// One line of any text, centred on at.y.
struct Label {
  Point2 at;
  std::string text;
  Anchor anchor = Anchor::kStart;
};

using Shape = std::variant<Inset, Box, Stroke, Outline, Label>;

struct Picture {
  int width = 0;
  int height = 0;
  // Later shapes are drawn over earlier ones.
  std::vector<Shape> shapes;
};

// Returns the bytes of a PNG file.
std::string EncodePng(const Image& image);

// Returns the text of an SVG file. Insets are embedded as PNG.
std::string EncodeSvg(const Picture& picture);

}  // namespace trihit::cli
