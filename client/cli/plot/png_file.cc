#include "client/cli/plot/picture.h"

#include <png.h>

#include <new>

namespace trihit::cli {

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
