#include "client/cli/plot/lettering.h"

#include <stb_easy_font.h>

#include <algorithm>
#include <array>

#include "client/cli/commands/names.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

constexpr double kScale = 2;
// In the font's own pixels.
constexpr double kCapitalHeight = 7;
constexpr float kSpacing = -0.5F;
constexpr size_t kMaxQuadsPerLetter = 16;

// As stb_easy_font writes one.
struct Vertex {
  float x;
  float y;
  float z;
  uint32_t colour;
};
using Quad = std::array<Vertex, 4>;

// The font reads past its tables for anything but printable ASCII, and its 0 looks like an 8.
std::string ForFont(std::string_view text) {
  std::string ascii = ToAscii(Printable(text));
  std::ranges::replace(ascii, '0', 'O');
  return ascii;
}

}  // namespace

double TextWidth(std::string_view text) {
  stb_easy_font_spacing(kSpacing);
  return kScale * stb_easy_font_width(ForFont(text).data());
}

std::vector<Box> LetterBoxes(const Label& label) {
  std::string text = ForFont(label.text);
  std::vector<Quad> quads(kMaxQuadsPerLetter * text.size());
  stb_easy_font_spacing(kSpacing);
  quads.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), quads.size() * sizeof(Quad)));
  const double lead = label.anchor == Anchor::kStart    ? 0
                      : label.anchor == Anchor::kMiddle ? 0.5
                                                        : 1;
  const Spot origin = {std::round(label.at.x - lead * TextWidth(text)),
                       std::round(label.at.y - kScale * kCapitalHeight / 2)};
  std::vector<Box> boxes;
  for (const Quad& quad : quads) {
    const Spot corner = {quad[0].x, quad[0].y};
    boxes.push_back(
        {origin + corner * kScale, (Spot{quad[2].x, quad[2].y} - corner) * kScale, kInk});
  }
  return boxes;
}

}  // namespace trihit::cli
