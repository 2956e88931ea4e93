
#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include <array>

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
  const auto& [from, to, width, colour] = stroke;
  if (from == to) {
    return fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="{:.2g}" fill="{}"/>)", to.x, to.y,
                       width / 2, Hex(colour));
  }
  return fmt::format(
      R"(<path d="M{:.1f} {:.1f} {:.1f} {:.1f}" stroke-width="{:.2g}" stroke="{}"/>)", from.x,
      from.y, to.x, to.y, width, Hex(colour));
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
