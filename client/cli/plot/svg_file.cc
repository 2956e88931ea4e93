#include "client/cli/plot/svg_file.h"

#include <fmt/format.h>

#include <array>

#include "client/cli/plot/png_file.h"
#include "client/formats/text/encoding.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

std::string Base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const std::string_view three = bytes.substr(at, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < three.size(); ++i)
      bits |= static_cast<uint8_t>(three[i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i)
      text += i <= three.size() ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const uint32_t code : CodePoints(Printable(text))) {
    if (code <= '~' && code != '<' && code != '>' && code != '&') {
      escaped += static_cast<char>(code);
    } else {  // XML has no way to write these two.
      escaped += fmt::format("&#{};", code == 0xFFFE || code == 0xFFFF ? 0xFFFD : code);
    }
  }
  return escaped;
}

std::string Hex(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
}

std::string Element(const Inset& inset) {
  return fmt::format(
      R"(<image x="{:g}" y="{:g}" width="{}" height="{}" xlink:href="data:image/png;base64,{}"/>)",
      inset.corner.x, inset.corner.y, inset.image.width, inset.image.height,
      Base64(EncodePng(inset.image)));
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
  constexpr double kMiddleToBaseline = 5;
  return fmt::format(R"(<text x="{:.0f}" y="{:.0f}" text-anchor="{}">{}</text>)", label.at.x,
                     label.at.y + kMiddleToBaseline, kAnchors[static_cast<size_t>(label.anchor)],
                     Escaped(label.text));
}

}  // namespace

std::string EncodeSvg(const Picture& picture) {
  std::string svg = fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"
  width="{0}" height="{1}" viewBox="0 0 {0} {1}"
  font-family="sans-serif" font-size="14" fill="{2}" stroke-linecap="round">
<rect width="100%" height="100%" fill="{3}"/>
)",
      picture.width, picture.height, Hex(kInk), Hex(kPaper));
  for (const Shape& shape : picture.shapes) {
    svg += std::visit([](const auto& drawn) { return Element(drawn); }, shape) + '\n';
  }
  return svg + "</svg>\n";
}

}  // namespace trihit::cli
