#include <cmath>
#include <fstream>

#include "client/formats/file_format.h"
#include "client/formats/mesh/mesh_readers.h"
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
    TRIHIT_RETURN_IF_ERROR(mesh.DeclareGroup(name));
  for (const auto& [x, y, z] : stored.vertices) TRIHIT_RETURN_IF_ERROR(mesh.AddVertex(x, y, z));
  for (size_t i = 0; i < stored.triangles.size(); ++i) {
    if (!stored.groups.empty()) mesh.SetObject(stored.group_names[stored.groups[i]]);
    TRIHIT_RETURN_IF_ERROR(mesh.AddFace(stored.triangles[i]));
  }
  return {};
}

Status ReadAs(FileFormat format, const std::filesystem::path& path, Input& input,
              MeshBuilder& mesh) {
  switch (format) {
    case FileFormat::kObj:
      return ReadObj(input, mesh);
    case FileFormat::kStl:
      return ReadStl(input, mesh);
    case FileFormat::kPly:
      return ReadPly(input, mesh);
    case FileFormat::kGltf:
      return ReadGltf(input, path.has_parent_path() ? path.parent_path() : ".", mesh);
    case FileFormat::kTable:
      return ReadTriangleTable(input, mesh);
    case FileFormat::kTrimesh:
      break;
  }
  std::ifstream stream(path, std::ios::binary);
  const StatusOr<Mesh> stored = DecodeTrimesh(stream, input.size());
  return stored.ok() ? Rebuild(*stored, mesh) : stored.status();
}

StatusOr<Mesh> Read(const std::filesystem::path& path, const ReadOptions& options) {
  if (!(options.scale > 0) || !std::isfinite(options.scale)) {
    return InvalidArgument("the scale is {}; use a positive number", options.scale);
  }
  StatusOr<Input> input = Input::Open(path);
  TRIHIT_RETURN_IF_ERROR(input.status());
  input->OnProgress(options.on_progress);
  const StatusOr<FileFormat> format = DetectFormat(path, *input);
  TRIHIT_RETURN_IF_ERROR(format.status());
  MeshBuilder mesh(options);
  const Status read = ReadAs(*format, path, *input, mesh);
  // To a reader, a failed read looks like a file that is cut off.
  TRIHIT_RETURN_IF_ERROR(input->status());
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
