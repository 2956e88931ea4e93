#include "client/cli/plot/png_file.h"

#include <png.h>

#include <algorithm>
#include <new>

#include "client/cli/plot/lettering.h"

namespace trihit::cli {
namespace {

// Calls `paint` for each pixel whose centre is between the corners.
template <typename Paint>
void ForPixels(const Image& image, Spot low, Spot high, Paint paint) {
  const auto snap = [](double at, int size) {
    return static_cast<int>(std::clamp<double>(at + 0.5, 0, size));
  };
  for (int y = snap(low.y, image.height); y < snap(high.y, image.height); ++y) {
    for (int x = snap(low.x, image.width); x < snap(high.x, image.width); ++x) paint(x, y);
  }
}

void Draw(const Inset& inset, Image& image) {
  const Spot size = {static_cast<double>(inset.image.width),
                     static_cast<double>(inset.image.height)};
  auto next = inset.image.pixels.begin();
  ForPixels(image, inset.corner, inset.corner + size,
            [&](int x, int y) { image.at(x, y) = *next++; });
}

void Draw(const Box& box, Image& image) {
  ForPixels(image, box.corner, box.corner + box.size,
            [&](int x, int y) { image.at(x, y) = box.colour; });
}

void Draw(const Stroke& stroke, Image& image) {
  const Spot along = stroke.to - stroke.from;
  const double squared_length = along.x * along.x + along.y * along.y;
  const double reach = stroke.width / 2 + 0.5;
  const auto paint = [&](int x, int y) {
    const Spot offset = Spot{x + 0.5, y + 0.5} - stroke.from;
    const double share =
        squared_length == 0 ? 0 : (offset.x * along.x + offset.y * along.y) / squared_length;
    const double cover = reach - (offset - along * std::clamp(share, 0.0, 1.0)).length();
    if (cover > 0) image.at(x, y) = Mix(image.at(x, y), stroke.colour, std::min(cover, 1.0));
  };
  // Row by row, so that a long diagonal does not visit its whole box.
  const auto x_at = [&](double y, double if_level) {
    return stroke.from.x +
           along.x *
               (along.y == 0 ? if_level : std::clamp((y - stroke.from.y) / along.y, 0.0, 1.0));
  };
  const auto [top, bottom] = std::minmax(stroke.from.y, stroke.to.y);
  for (int row = static_cast<int>(std::floor(top - reach)); row < bottom + reach; ++row) {
    const auto [left, right] = std::minmax({x_at(row - reach, 0), x_at(row + 1 + reach, 1)});
    ForPixels(image, {left - reach, row + 0.0}, {right + reach, row + 1.0}, paint);
  }
}

void Draw(const Label& label, Image& image) {
  for (const Box& box : LetterBoxes(label)) Draw(box, image);
}

}  // namespace

Image Rasterize(const Picture& picture) {
  Image image(picture.width, picture.height);
  for (const Shape& shape : picture.shapes) {
    std::visit([&image](const auto& drawn) { Draw(drawn, image); }, shape);
  }
  return image;
}

std::string EncodePng(const Image& image) {
  static_assert(sizeof(Colour) == 3);
  png_image header = {.version = PNG_IMAGE_VERSION,
                      .width = static_cast<png_uint_32>(image.width),
                      .height = static_cast<png_uint_32>(image.height),
                      .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  // With room for the worst case, only memory can run out.
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
      0) {
    throw std::bad_alloc();
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace trihit::cli
