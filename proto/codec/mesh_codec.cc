#include "proto/codec/mesh_codec.h"

#include <algorithm>
#include <cstring>

#include "proto/base/errors.h"
#include "proto/model/mesh_validation.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit {
namespace {

using google::protobuf::RepeatedField;

constexpr size_t kValueBytes = 4;
// A chunk takes this many values from each column, which are copied in well under a millisecond.
constexpr size_t kValuesPerChunk = 65536;

template <typename Entry>
size_t ValueCount(const std::vector<Entry>& column) {
  return column.size() * sizeof(Entry) / kValueBytes;
}

template <typename Entry, typename Value>
void CopyPiece(const std::vector<Entry>& column, size_t index, RepeatedField<Value>* out) {
  const size_t first = std::min(index * kValuesPerChunk, ValueCount(column));
  const size_t last = std::min(first + kValuesPerChunk, ValueCount(column));
  const auto* values = reinterpret_cast<const Value*>(column.data());
  out->Assign(values + first, values + last);
}

// A piece may end in the middle of an entry.
template <typename Value, typename Entry>
Status AppendPiece(const RepeatedField<Value>& piece, auto& progress, std::vector<Entry>& column) {
  if (piece.empty()) return {};
  const size_t offset = progress.received * kValueBytes;
  const size_t bytes = piece.size() * kValueBytes;
  if (progress.received + piece.size() > progress.declared) {
    return InvalidArgument("the header's counts call for {} {}, but more arrived",
                           progress.declared, progress.name);
  }
  column.reserve(progress.declared * kValueBytes / sizeof(Entry));
  column.resize((offset + bytes + sizeof(Entry) - 1) / sizeof(Entry));
  std::memcpy(reinterpret_cast<char*>(column.data()) + offset, piece.data(), bytes);
  progress.received += piece.size();
  return {};
}

void EncodeVec3(Vec3 point, RepeatedField<float>* out) {
  for (const float coordinate : {point.x, point.y, point.z}) out->Add(coordinate);
}

Vec3 DecodeVec3(const RepeatedField<float>& floats) {
  return floats.size() == 3 ? Vec3{floats[0], floats[1], floats[2]} : Vec3{};
}

}  // namespace

void EncodeMeshHeader(std::string_view name, const Mesh& mesh, v1::MeshHeader& out) {
  out.set_name(std::string(name));
  out.set_up_axis(static_cast<v1::UpAxis>(mesh.up_axis));
  out.set_vertex_count(mesh.vertices.size());
  out.set_triangle_count(mesh.triangles.size());
  out.mutable_group_names()->Assign(mesh.group_names.begin(), mesh.group_names.end());
}

size_t MeshChunkCount(const Mesh& mesh) {
  const size_t longest =
      std::max({ValueCount(mesh.vertices), ValueCount(mesh.triangles), ValueCount(mesh.groups)});
  return (longest + kValuesPerChunk - 1) / kValuesPerChunk;
}

void EncodeMeshChunk(const Mesh& mesh, size_t index, v1::MeshChunk& out) {
  CopyPiece(mesh.vertices, index, out.mutable_vertices());
  CopyPiece(mesh.triangles, index, out.mutable_indices());
  CopyPiece(mesh.groups, index, out.mutable_groups());
}

StatusOr<MeshAssembler> MeshAssembler::Create(const v1::MeshHeader& header) {
  if (header.up_axis() != v1::UP_AXIS_Y && header.up_axis() != v1::UP_AXIS_Z) {
    return InvalidArgument("up_axis is {}; set UP_AXIS_Y or UP_AXIS_Z",
                           static_cast<int>(header.up_axis()));
  }
  MeshAssembler assembler;
  std::vector<std::string>& names = assembler.mesh_.group_names;
  names.assign(header.group_names().begin(), header.group_names().end());
  const size_t vertices = header.vertex_count();
  const size_t triangles = header.triangle_count();
  TRIHIT_RETURN_IF_ERROR(ValidateMeshShape(vertices, triangles, names));
  assembler.mesh_.up_axis = static_cast<UpAxis>(header.up_axis());
  assembler.vertices_ = {"vertex coordinates", 3 * vertices};
  assembler.indices_ = {"vertex indices", 3 * triangles};
  assembler.groups_ = {"group indices", names.empty() ? 0 : triangles};
  return assembler;
}

uint64_t MeshAssembler::column_bytes() const {
  return (vertices_.declared + indices_.declared + groups_.declared) * kValueBytes;
}

Status MeshAssembler::Add(const v1::MeshChunk& chunk) {
  TRIHIT_RETURN_IF_ERROR(AppendPiece(chunk.vertices(), vertices_, mesh_.vertices));
  TRIHIT_RETURN_IF_ERROR(AppendPiece(chunk.indices(), indices_, mesh_.triangles));
  return AppendPiece(chunk.groups(), groups_, mesh_.groups);
}

StatusOr<Mesh> MeshAssembler::Finish() && {
  for (const Column& column : {vertices_, indices_, groups_}) {
    if (column.received != column.declared) {
      return InvalidArgument("the header's counts call for {} {}, but only {} arrived",
                             column.declared, column.name, column.received);
    }
  }
  return std::move(mesh_);
}

void EncodeMeshInfo(std::string_view name, const MeshInfo& info, WithGroups with_groups,
                    v1::MeshInfo& out) {
  out.set_name(std::string(name));
  out.set_version(info.version);
  out.set_up_axis(static_cast<v1::UpAxis>(info.up_axis));
  out.set_vertex_count(info.vertex_count);
  out.set_triangle_count(info.triangle_count);
  out.set_degenerate_count(info.degenerate_count);
  EncodeVec3(info.bounds_min, out.mutable_bounds_min());
  EncodeVec3(info.bounds_max, out.mutable_bounds_max());
  out.set_memory_bytes(info.memory_bytes);
  if (with_groups == WithGroups::kNo) return;
  for (const Group& group : info.groups) {
    v1::Group& entry = *out.add_groups();
    entry.set_name(group.name);
    entry.set_triangle_count(group.triangle_count);
    entry.set_closed(group.closed);
  }
}

MeshInfo DecodeMeshInfo(const v1::MeshInfo& message) {
  MeshInfo info{.name = message.name(),
                .version = message.version(),
                .up_axis = static_cast<UpAxis>(message.up_axis()),
                .vertex_count = message.vertex_count(),
                .triangle_count = message.triangle_count(),
                .degenerate_count = message.degenerate_count(),
                .bounds_min = DecodeVec3(message.bounds_min()),
                .bounds_max = DecodeVec3(message.bounds_max()),
                .memory_bytes = message.memory_bytes()};
  for (const v1::Group& group : message.groups()) {
    info.groups.push_back({group.name(), group.triangle_count(), group.closed()});
  }
  return info;
}

}  // namespace trihit
