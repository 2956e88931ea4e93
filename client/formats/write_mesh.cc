#include <fmt/format.h>

#include <iterator>

#include "client/formats/mesh/obj_notes.h"
#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/trimesh.h"
#include "proto/model/mesh_validation.h"
#include "trihit/formats.h"

namespace trihit {
namespace formats {
namespace {

constexpr size_t kWriteBytes = size_t{1} << 20;

// Percent-encodes whatever OBJ would take for a comment, a continuation or the end of the name.
std::string EscapeName(std::string_view name) {
  std::string escaped;
  for (size_t i = 0; i < name.size(); ++i) {
    const auto byte = static_cast<uint8_t>(name[i]);
    const bool outer_space = byte == ' ' && (i == 0 || i + 1 == name.size());
    const bool plain = byte >= ' ' && byte != '#' && byte != '%' && byte != '\\' && !outer_space;
    escaped += plain ? std::string(1, name[i]) : fmt::format("%{:02X}", byte);
  }
  return escaped;
}

Status EncodeObj(const Mesh& mesh, const ByteSink& sink) {
  std::string text = fmt::format("{}{}\n", kObjUpNote, mesh.up_axis == UpAxis::kY ? 'y' : 'z');
  const auto out = std::back_inserter(text);
  const auto drain = [&] {
    return text.size() < kWriteBytes ? Status() : sink(std::exchange(text, {}));
  };
  for (const std::string& name : mesh.group_names) {
    fmt::format_to(out, "{}{}\n", kObjGroupNote, EscapeName(name));
  }
  for (const auto& [x, y, z] : mesh.vertices) {
    fmt::format_to(out, "v {} {} {}\n", x, y, z);  // fmt writes floats that read back exactly.
    TRIHIT_RETURN_IF_ERROR(drain());
  }
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    if (!mesh.groups.empty() && (i == 0 || mesh.groups[i] != mesh.groups[i - 1])) {
      fmt::format_to(out, "o {}\n", EscapeName(mesh.group_names[mesh.groups[i]]));
    }
    const auto [a, b, c] = mesh.triangles[i];
    fmt::format_to(out, "f {} {} {}\n", a + 1, b + 1, c + 1);
    TRIHIT_RETURN_IF_ERROR(drain());
  }
  return sink(text);
}

}  // namespace
}  // namespace formats

Status WriteMeshFile(const std::filesystem::path& path, const Mesh& mesh) {
  const std::string extension = ToLower(path.extension().string());
  if (extension == kTrimeshExtension) return WriteTrimesh(path, mesh);
  if (extension != ".obj") {
    return InvalidArgument("{}: only .obj and .trimesh are written; end the name in one of those",
                           Printable(path.string()));
  }
  TRIHIT_RETURN_IF_ERROR(ValidateMesh(mesh));
  return ReplaceFile(
      path, [&mesh](const ByteSink& sink) { return formats::EncodeObj(mesh, sink); }, Disk::Real());
}

}  // namespace trihit
