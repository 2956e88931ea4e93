// The layout of the vertices and triangles fixes a terrain's version, so it must never change.
// docs/files.md states it.

#include <png.h>

#include <algorithm>
#include <cmath>
#include <csetjmp>

#include "client/formats/mesh/mesh_readers.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit::formats {
namespace {

constexpr size_t kMaxFileBytes = size_t{512} << 20;

// The bytes of a grid of samples, row by row.
struct Samples {
  size_t width = 0;
  size_t height = 0;
  size_t channels = 1;
  size_t sample_bytes = 2;
  bool big_endian = true;
  const unsigned char* bytes = nullptr;

  uint32_t At(size_t pixel, size_t channel = 0) const {
    const unsigned char* at = bytes + (pixel * channels + channel) * sample_bytes;
    if (sample_bytes == 1) return at[0];
    return big_endian ? at[0] << 8 | at[1] : at[1] << 8 | at[0];
  }
};

Status CheckOptions(const HeightMapOptions& options) {
  if (!options.spacing || !options.heights) {
    return InvalidArgument(
        "a height map needs the distance between its samples and the heights of black and white, "
        "as in --spacing 1 --heights 0,600");
  }
  if (*options.spacing > 0) return {};
  return InvalidArgument("the spacing is {}; use a positive number", *options.spacing);
}

Status CheckSize(size_t width, size_t height) {
  if (width < 2 || height < 2)
    return InvalidArgument("it has {} by {} samples, and needs 2 by 2", width, height);
  if (2 * (width - 1) * (height - 1) <= kMaxTriangles) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "{} by {} samples make more than {} triangles; split the map into tiles", width,
                   height, kMaxTriangles);
}

StatusOr<std::string_view> ReadAll(Input& input) {
  if (input.size() <= kMaxFileBytes && input.Peek(kMaxFileBytes + 1).size() <= kMaxFileBytes)
    return input.window();
  return MakeError(StatusCode::kResourceExhausted, "a height map may have at most {} MiB",
                   kMaxFileBytes >> 20);
}

Status AddTerrain(const Samples& samples, MeshBuilder& mesh) {
  const double spacing = *mesh.options().height_map.spacing;
  const auto [low, high] = *mesh.options().height_map.heights;
  const double white = samples.sample_bytes == 1 ? UINT8_MAX : UINT16_MAX;
  const bool is_z_up = mesh.options().up_axis == UpAxis::kZ;
  mesh.SetUpAxis(UpAxis::kY);
  // Exchanging y and z mirrors the terrain.
  mesh.SetMirrored(is_z_up);
  for (size_t row = 0; row < samples.height; ++row) {
    for (size_t column = 0; column < samples.width; ++column) {
      const double up = low + (high - low) * samples.At(row * samples.width + column) / white;
      const double along = static_cast<double>(row) * spacing;
      TRIHIT_RETURN_IF_ERROR(mesh.AddVertex(static_cast<double>(column) * spacing,
                                            is_z_up ? along : up, is_z_up ? up : along));
    }
  }
  const auto width = static_cast<uint32_t>(samples.width);
  for (uint32_t row = 0; row + 1 < samples.height; ++row) {
    for (uint32_t at = row * width; at + 1 < (row + 1) * width; ++at) {
      TRIHIT_RETURN_IF_ERROR(mesh.AddFace(Triangle{at, at + width, at + width + 1}));
      TRIHIT_RETURN_IF_ERROR(mesh.AddFace(Triangle{at, at + width + 1, at + 1}));
    }
  }
  return {};
}

// libpng's simplified interface would correct the gamma, which changes heights.
class PngDecoder {
 public:
  explicit PngDecoder(std::string_view file) : rest_(file) {
    if (png_ == nullptr || info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, ReadBytes);
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  // The samples point into this decoder.
  StatusOr<Samples> Decode() {
    // Deflate shrinks nothing further than this.
    constexpr size_t kMaxRatio = 1032;
    const size_t file_bytes = rest_.size();
    if (!Try([&] { png_read_info(png_, info_); })) return error_;
    Samples samples = {png_get_image_width(png_, info_), png_get_image_height(png_, info_)};
    TRIHIT_RETURN_IF_ERROR(CheckSize(samples.width, samples.height));
    if (const int depth = png_get_bit_depth(png_, info_); depth < 8)
      return InvalidArgument("it has {} bits a pixel; save it as 8- or 16-bit grey", depth);
    if (png_get_rowbytes(png_, info_) * samples.height > kMaxRatio * file_bytes)
      return InvalidArgument("the file is too short for its size in pixels; is it cut off?");
    const bool is_set_up = Try([&] {
      png_set_expand(png_);
      png_set_strip_alpha(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    if (!is_set_up) return error_;
    const size_t row_bytes = png_get_rowbytes(png_, info_);
    pixels_.resize(row_bytes * samples.height);
    std::vector<png_bytep> rows(samples.height);
    for (size_t row = 0; row < rows.size(); ++row) rows[row] = &pixels_[row * row_bytes];
    if (!Try([&] { png_read_image(png_, rows.data()); })) return error_;
    samples.channels = png_get_channels(png_, info_);
    samples.sample_bytes = png_get_bit_depth(png_, info_) / 8;
    samples.bytes = pixels_.data();
    return samples;
  }

 private:
  // libpng reports an error by jumping here, so `step` may hold nothing with a destructor.
  bool Try(const auto& step) {
    if (setjmp(png_jmpbuf(png_)) != 0) return false;
    step();
    return true;
  }

  static void Fail(png_structp png, png_const_charp cause) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->error_ =
        InvalidArgument("this is not a valid PNG: {}", Printable(cause));
    png_longjmp(png, 1);
  }

  static void ReadBytes(png_structp png, png_bytep into, size_t count) {
    std::string_view& rest = static_cast<PngDecoder*>(png_get_io_ptr(png))->rest_;
    if (rest.size() < count) png_error(png, "it is cut off");
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(into), count));
  }

  std::string_view rest_;
  Status error_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, Fail,
                                            [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
  std::vector<unsigned char> pixels_;
};

// Terrain is smooth, and is noise in the wrong byte order.
bool LooksByteSwapped(Samples samples) {
  constexpr size_t kFewestToTell = 64;
  const size_t count = samples.width * samples.height;
  const auto roughness = [&] {
    int64_t sum = 0;
    for (size_t i = 1; i < count; ++i) sum += std::abs(int64_t{samples.At(i)} - samples.At(i - 1));
    return sum;
  };
  const int64_t as_read = roughness();
  samples.big_endian = !samples.big_endian;
  // Samples that were widened from 8 bits are exactly 256 times as smooth when swapped.
  const int64_t swapped = roughness();
  return count >= kFewestToTell && as_read > 4 * swapped && as_read != 256 * swapped;
}

}  // namespace

Status ReadPngHeightMap(Input& input, MeshBuilder& mesh) {
  TRIHIT_RETURN_IF_ERROR(CheckOptions(mesh.options().height_map));
  TRIHIT_ASSIGN_OR_RETURN(const std::string_view file, ReadAll(input));
  PngDecoder decoder(file);
  TRIHIT_ASSIGN_OR_RETURN(const Samples samples, decoder.Decode());
  for (size_t i = 0; samples.channels == 3 && i < samples.width * samples.height; ++i) {
    if (samples.At(i, 0) == samples.At(i, 1) && samples.At(i, 0) == samples.At(i, 2)) continue;
    return InvalidArgument("the pixel at {},{} has a colour; save the heights as 8- or 16-bit grey",
                           i % samples.width, i / samples.width);
  }
  return AddTerrain(samples, mesh);
}

Status ReadRawHeightMap(Input& input, MeshBuilder& mesh) {
  const HeightMapOptions& options = mesh.options().height_map;
  TRIHIT_RETURN_IF_ERROR(CheckOptions(options));
  TRIHIT_ASSIGN_OR_RETURN(const std::string_view file, ReadAll(input));
  const size_t count = file.size() / 2;
  const size_t width = options.width != 0 ? options.width : std::llround(std::sqrt(count));
  const size_t height = options.width != 0 ? count / width : width;
  if (2 * width * height != file.size()) {
    return InvalidArgument(
        "{} bytes are not {} 16-bit samples; export 16 bits, and give the "
        "samples in a row with --width",
        file.size(), options.width != 0 ? fmt::format("rows of {}", width) : "a square of");
  }
  TRIHIT_RETURN_IF_ERROR(CheckSize(width, height));
  const Samples samples = {.width = width,
                           .height = height,
                           .big_endian = options.big_endian,
                           .bytes = reinterpret_cast<const unsigned char*>(file.data())};
  if (LooksByteSwapped(samples)) {
    mesh.Warn(fmt::format("the terrain is far smoother in the other byte order; {} --big-endian",
                          options.big_endian ? "leave out" : "add"));
  }
  return AddTerrain(samples, mesh);
}

}  // namespace trihit::formats
