
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <array>
#include <numbers>

#include "client/cli/plot/picture.h"
#include "client/cli/plot/rasterize.h"

namespace trihit::cli {
namespace {

std::string Hex(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

std::string Element(const Inset& inset) {
  return fmt::format(
      R"(<image x="{:g}" y="{:g}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>)",
      inset.corner.x, inset.corner.y, inset.image.width, inset.image.height,
      absl::Base64Escape(EncodePng(inset.image)));
}

std::string Element(const Box& box) {
  return fmt::format(R"(<rect x="{:g}" y="{:g}" width="{:g}" height="{:g}" fill="{}"/>)",
                     box.corner.x, box.corner.y, box.size.x, box.size.y, Hex(box.colour));
}

std::string Element(const Stroke& stroke) {
  const auto& [from, to, width, colour, dashed] = stroke;
  if (from == to) {
    return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.2g}" fill="{}"/>)", to.x, to.y,
                       width / 2, Hex(colour));
  }
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f} {:.1f} {:.1f}" stroke-width="{:.2g}" stroke="{}"{}/>)", from.x,
      from.y, to.x, to.y, width, Hex(colour),
      dashed ? fmt::format(R"( stroke-dasharray="{}" stroke-linecap="butt")", kDashLength) : "");
}

// A rounded rectangle, turned to lie along the segment. A nested <svg> clips what it holds.
std::string Element(const Outline& outline) {
  const auto& [from, to, radius, width, colour, clip] = outline;
  const std::string shape = fmt::format(
      R"svg(<rect x="-{0:.2f}" y="-{0:.2f}" width="{1:.2f}" height="{2:.2f}" rx="{0:.2f}" )svg"
      R"svg(transform="translate({3:.1f} {4:.1f}) rotate({5:g})" )svg"
      R"svg(fill="none" stroke-width="{6:.2g}" stroke="{7}"/>)svg",
      radius, (to - from).length() + 2 * radius, 2 * radius, from.x - clip.corner.x,
      from.y - clip.corner.y, outline.angle() * 180 / std::numbers::pi, width, Hex(colour));
  return fmt::format(R"(<svg x="{:g}" y="{:g}" width="{:g}" height="{:g}">{}</svg>)", clip.corner.x,
                     clip.corner.y, clip.size.x, clip.size.y, shape);
}

std::string Element(const Label& label) {
  constexpr std::array kAnchors = {"start", "middle", "end"};
  const std::string text =
      absl::StrReplaceAll(Drawable(label.text), {{"<", "&#60;"}, {">", "&#62;"}, {"&", "&#38;"}});
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", label.at.x,
                     label.at.y + kMiddleToBaseline, kAnchors[static_cast<size_t>(label.anchor)],
                     text);
}

}  // namespace

std::string EncodeSvg(const Picture& picture) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
  width="{0}" height="{1}" viewBox="0 0 {0} {1}"
  font-family="{4}, sans-serif" font-size="{5}" fill="{2}" stroke-linecap="round">
<rect width="100%" height="100%" fill="{3}"/>
)",
      picture.width, picture.height, Hex(kInk), Hex(kPaper), kFontFamily, kFontSize);
  for (const Shape& shape : picture.shapes) {
    svg += std::visit([](const auto& drawn) { return Element(drawn); }, shape) + '\n';
  }
  return svg + "</svg>\n";
}

}  // namespace trihit::cli
