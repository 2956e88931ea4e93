// Converts meshes and their descriptions to and from messages. An upload, a download and a .trimesh
// file all carry a mesh as a header followed by chunks.

#pragma once

#include <string_view>

#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

namespace v1 {
class MeshChunk;
class MeshHeader;
class MeshInfo;
}  // namespace v1

void EncodeMeshHeader(std::string_view name, const Mesh& mesh, v1::MeshHeader& out);

size_t MeshChunkCount(const Mesh& mesh);

// Overwrites `out` with chunk `index`, of under 1 MiB. It fits in one message with any header.
void EncodeMeshChunk(const Mesh& mesh, size_t index, v1::MeshChunk& out);

// Puts a mesh together from its header and chunks.
class MeshAssembler {
 public:
  // Checks the header, except for its name. It allocates nothing for the declared counts, so the
  // caller can compare them with its memory limit before the first Add.
  static StatusOr<MeshAssembler> Create(const v1::MeshHeader& header);

  size_t vertex_count() const { return vertices_.declared / 3; }
  size_t triangle_count() const { return indices_.declared / 3; }
  // The size of all columns together, once they are whole.
  uint64_t column_bytes() const;

  // Fails if a column runs past its declared count.
  Status Add(const v1::MeshChunk& chunk);

  // Fails if a column falls short. The values in the columns are left to ValidateMesh.
  StatusOr<Mesh> Finish() &&;

 private:
  // A column's sizes are counted in 32-bit values.
  struct Column {
    std::string_view name;
    size_t declared = 0;
    size_t received = 0;
  };

  MeshAssembler() = default;

  Mesh mesh_;
  Column vertices_;
  Column indices_;
  Column groups_;
};

enum class WithGroups { kNo, kYes };

void EncodeMeshInfo(std::string_view name, const MeshInfo& info, WithGroups with_groups,
                    v1::MeshInfo& out);

MeshInfo DecodeMeshInfo(const v1::MeshInfo& message);

}  // namespace trihit
