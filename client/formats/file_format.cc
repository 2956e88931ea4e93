#include "client/formats/file_format.h"

#include <algorithm>
#include <array>
#include <utility>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Advice = std::pair<std::string_view, std::string_view>;

constexpr std::string_view kUseAssimp =
    "export GLB or OBJ instead, or convert it with Blender or with `assimp export FILE level.glb`";

constexpr auto kOtherExtensions = std::to_array<Advice>({
    {".blend", "in Blender, use File > Export > glTF 2.0"},
    {".drc", "decode it with `draco_decoder -i FILE -o level.obj`"},
    {".mtl", "it holds only materials, so give the .obj file"},
    {".bin", "if it belongs to a .gltf file, give that"},
});

constexpr auto kWrappers = std::to_array<Advice>({
    {"PK\x03\x04", "this is a ZIP archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", "this is an Office document; save the sheet as CSV"},
    {"\x1F\x8B", "this is compressed; unpack it with gunzip"},
    {"version https://git-lfs", "this is a Git LFS pointer; fetch the file with `git lfs pull`"},
});

}  // namespace

Status RefuseExtension(std::string_view extension) {
  if (extension.size() <= 1) {
    return InvalidArgument(
        "its name does not tell its format; end it in .obj, .stl, .ply, .gltf, .glb, .trimesh, "
        ".csv, .png or .r16");
  }
  std::string name = Printable(TruncateUtf8(extension.substr(1), 16));
  for (char& c : name) c = IsLetter(c) ? static_cast<char>(c & ~32) : c;
  const auto known = std::ranges::find(kOtherExtensions, extension, &Advice::first);
  return InvalidArgument("{} is not read; {}", name == "DRC" ? "Draco" : name,
                         known == kOtherExtensions.end() ? kUseAssimp : known->second);
}

Status RefuseWrappedFile(std::string_view first_bytes) {
  for (const auto& [magic, advice] : kWrappers) {
    if (first_bytes.starts_with(magic)) return InvalidArgument("{}", advice);
  }
  return {};
}

}  // namespace trihit::formats
