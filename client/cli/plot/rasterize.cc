#include "client/cli/plot/rasterize.h"

#include <cairo.h>
#include <utf8.h>

#include <algorithm>
#include <memory>
#include <new>
#include <numbers>
#include <span>

#include "proto/base/text.h"

namespace trihit::cli {
namespace {

using Context = std::unique_ptr<cairo_t, decltype(&cairo_destroy)>;

// Cairo keeps its first error and then draws nothing. With valid text, only memory can run out.
void ThrowIfFailed(cairo_t* cairo) {
  if (cairo_status(cairo) != CAIRO_STATUS_SUCCESS) throw std::bad_alloc();
}

Context NewContext(int width, int height) {
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  Context cairo(cairo_create(surface), cairo_destroy);
  cairo_surface_destroy(surface);  // The context holds a reference of its own.
  cairo_select_font_face(cairo.get(), kFontFamily, CAIRO_FONT_SLANT_NORMAL,
                         CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(cairo.get(), kFontSize);
  ThrowIfFailed(cairo.get());
  return cairo;
}

// Each pixel is 0x00RRGGBB. Rows of 32-bit pixels have no padding.
uint32_t* Pixels(cairo_t* cairo) {
  cairo_surface_flush(cairo_get_target(cairo));
  return reinterpret_cast<uint32_t*>(cairo_image_surface_get_data(cairo_get_target(cairo)));
}

void SetColour(cairo_t* cairo, Colour colour) {
  cairo_set_source_rgb(cairo, colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
}

void Draw(const Inset& inset, cairo_t* cairo) {
  const Context source = NewContext(inset.image.width, inset.image.height);
  std::ranges::transform(inset.image.pixels, Pixels(source.get()),
                         [](Colour c) { return c.red << 16 | c.green << 8 | c.blue; });
  cairo_surface_mark_dirty(cairo_get_target(source.get()));
  cairo_set_source_surface(cairo, cairo_get_target(source.get()), inset.corner.x, inset.corner.y);
  cairo_paint(cairo);
}

void Draw(const Box& box, cairo_t* cairo) {
  SetColour(cairo, box.colour);
  cairo_rectangle(cairo, box.corner.x, box.corner.y, box.size.x, box.size.y);
  cairo_fill(cairo);
}

void Draw(const Stroke& stroke, cairo_t* cairo) {
  SetColour(cairo, stroke.colour);
  cairo_set_line_width(cairo, stroke.width);
  cairo_set_line_cap(cairo, stroke.dashed ? CAIRO_LINE_CAP_BUTT : CAIRO_LINE_CAP_ROUND);
  cairo_set_dash(cairo, &kDashLength, stroke.dashed ? 1 : 0, 0);
  cairo_move_to(cairo, stroke.from.x, stroke.from.y);
  cairo_line_to(cairo, stroke.to.x, stroke.to.y);
  cairo_stroke(cairo);
}

void Draw(const Outline& outline, cairo_t* cairo) {
  const auto& [from, to, radius, width, colour, clip] = outline;
  const double left = outline.angle() - std::numbers::pi / 2;
  const double right = outline.angle() + std::numbers::pi / 2;
  cairo_rectangle(cairo, clip.corner.x, clip.corner.y, clip.size.x, clip.size.y);
  cairo_clip(cairo);
  SetColour(cairo, colour);
  cairo_set_line_width(cairo, width);
  cairo_arc(cairo, to.x, to.y, radius, left, right);
  cairo_arc(cairo, from.x, from.y, radius, right, left);
  cairo_close_path(cairo);
  cairo_stroke(cairo);
}

void Draw(const Label& label, cairo_t* cairo) {
  const double before = TextWidth(label.text) * static_cast<int>(label.anchor) / 2;
  SetColour(cairo, kInk);
  cairo_move_to(cairo, std::round(label.at.x - before), std::round(label.at.y + kMiddleToBaseline));
  cairo_show_text(cairo, Drawable(label.text).c_str());
}

}  // namespace

std::string Drawable(std::string_view text) {
  std::u32string codes = utf8::utf8to32(Printable(text));
  const auto is_noncharacter = [](char32_t code) {
    return (code & 0xFFFE) == 0xFFFE || (code >= 0xFDD0 && code <= 0xFDEF);
  };
  std::ranges::replace_if(codes, is_noncharacter, U'\uFFFD');
  return utf8::utf32to8(codes);
}

double TextWidth(std::string_view text) {
  cairo_text_extents_t extents;
  cairo_text_extents(NewContext(1, 1).get(), Drawable(text).c_str(), &extents);
  return extents.x_advance;
}

Image Rasterize(const Picture& picture) {
  const Context cairo = NewContext(picture.width, picture.height);
  SetColour(cairo.get(), kPaper);
  cairo_paint(cairo.get());
  for (const Shape& shape : picture.shapes) {
    cairo_save(cairo.get());
    cairo_new_path(cairo.get());
    std::visit([&cairo](const auto& drawn) { Draw(drawn, cairo.get()); }, shape);
    cairo_restore(cairo.get());
  }
  ThrowIfFailed(cairo.get());
  Image image(picture.width, picture.height);
  std::ranges::transform(std::span(Pixels(cairo.get()), image.pixels.size()), image.pixels.begin(),
                         [](uint32_t pixel) {
                           return Colour{static_cast<uint8_t>(pixel >> 16),
                                         static_cast<uint8_t>(pixel >> 8),
                                         static_cast<uint8_t>(pixel)};
                         });
  return image;
}

}  // namespace trihit::cli
