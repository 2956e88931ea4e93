#include <cmath>
#include <fstream>

#include "client/formats/file_format.h"
#include "client/formats/mesh/mesh_readers.h"
#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/trimesh.h"
#include "trihit/formats.h"

namespace trihit {
namespace formats {
namespace {

Status Rebuild(const Mesh& stored, MeshBuilder& mesh) {
  mesh.SetUpAxis(stored.up_axis);
  for (const std::string& name : stored.group_names)
    TRIHIT_RETURN_IF_ERROR(mesh.groups().Declare(name));
  for (const auto& [x, y, z] : stored.vertices) TRIHIT_RETURN_IF_ERROR(mesh.AddVertex(x, y, z));
  for (size_t i = 0; i < stored.triangles.size(); ++i) {
    if (!stored.groups.empty()) mesh.groups().SetObject(stored.group_names[stored.groups[i]]);
    TRIHIT_RETURN_IF_ERROR(mesh.AddFace(stored.triangles[i]));
  }
  return {};
}

// Returns the extension that the file should have. Its first bytes overrule its name.
std::string TrueExtension(const std::string& extension, std::string_view start) {
  if (start.starts_with("Kaydara FBX") || start.starts_with("; FBX")) return ".fbx";
  if (start.starts_with("glTF\x02")) return ".glb";
  if (start.starts_with("ply\n") || start.starts_with("ply\r")) return ".ply";
  if (start.starts_with("\x89PNG\r\n")) return ".png";
  return extension;
}

Status ReadAnyFormat(const std::filesystem::path& path, Input& input, MeshBuilder& mesh) {
  const std::string_view start = input.Peek(32);
  // Raw samples may begin with any bytes.
  const std::string extension = ToLower(path.extension().string());
  const bool is_raw = extension == ".r16" || extension == ".raw";
  if (!is_raw || start.starts_with("version ")) TRIHIT_RETURN_IF_ERROR(RefuseWrappedFile(start));
  const std::string type = TrueExtension(extension, start);
  if (type == ".png") return ReadPngHeightMap(input, mesh);
  if (type == extension && is_raw) return ReadRawHeightMap(input, mesh);
  if (mesh.options().height_map.spacing || mesh.options().height_map.heights)
    mesh.Warn("this is no height map, so --spacing and --heights do not apply");
  if (type == ".obj") return ReadObj(input, mesh);
  if (type == ".stl") return ReadStl(input, mesh);
  if (type == ".ply") return ReadPly(input, mesh);
  if (type == ".csv" || type == ".tsv" || type == ".txt") return ReadTriangleTable(input, mesh);
  if (type == ".gltf" || type == ".glb") {
    return ReadGltf(input, path.has_parent_path() ? path.parent_path() : ".", mesh);
  }
  if (type != kTrimeshExtension) return RefuseExtension(type);
  std::ifstream stream(path, std::ios::binary);
  TRIHIT_ASSIGN_OR_RETURN(const Mesh stored, DecodeTrimesh(stream, input.size()));
  return Rebuild(stored, mesh);
}

StatusOr<Mesh> Read(const std::filesystem::path& path, const ReadOptions& options) {
  if (!(options.scale > 0) || !std::isfinite(options.scale)) {
    return InvalidArgument("the scale is {}; use a positive number", options.scale);
  }
  TRIHIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  input.OnProgress(options.on_progress);
  MeshBuilder mesh(options);
  const Status read = ReadAnyFormat(path, input, mesh);
  // To a reader, a failed read looks like a file that is cut off.
  TRIHIT_RETURN_IF_ERROR(input.status());
  TRIHIT_RETURN_IF_ERROR(read);
  return std::move(mesh).Finish();
}

}  // namespace
}  // namespace formats

StatusOr<Mesh> ReadMeshFile(const std::filesystem::path& path, const ReadOptions& options) {
  const std::string file = Printable(path.string());
  ReadOptions named = options;
  if (options.on_warning) {
    named.on_warning = [&](std::string_view warning) {
      options.on_warning(fmt::format("{}: {}", file, warning));
    };
  }
  StatusOr<Mesh> mesh = formats::Read(path, named);
  if (mesh.ok()) return mesh;
  return WithContext(file, mesh.status());
}

}  // namespace trihit
