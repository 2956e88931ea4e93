#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>

#include "server/index/mesh_index.h"
#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

struct BuildOptions {
  // This counts the caller's thread. The others inherit its priority.
  int threads = 1;
  // Once this is true, the build soon fails with kCancelled.
  const std::atomic<bool>* cancelled = nullptr;
};

// A valid mesh with its indexes. It never changes, so any thread may use it.
class IndexedMesh {
 public:
  // Fails as ValidateMesh does, or with kResourceExhausted if memory runs out. It never throws.
  static StatusOr<std::unique_ptr<IndexedMesh>> Build(Mesh mesh, const BuildOptions& options = {});

  // Returns the most memory that a build holds at once, with the mesh but without its groups'
  // names.
  static uint64_t PeakBuildBytes(size_t vertex_count, size_t triangle_count);

  IndexedMesh(const IndexedMesh&) = delete;
  IndexedMesh& operator=(const IndexedMesh&) = delete;

  const Mesh& mesh() const { return mesh_; }
  const MeshIndex& index() const { return index_; }
  // The info's name is empty.
  const MeshInfo& info() const { return info_; }

  std::optional<uint32_t> FindGroup(std::string_view name) const;

 private:
  IndexedMesh(Mesh mesh, MeshIndex index, const MeshStats& stats);

  Mesh mesh_;
  MeshIndex index_;
  MeshInfo info_;
  // The keys point into info_.
  std::unordered_map<std::string_view, uint32_t> group_by_name_;
};

}  // namespace trihit
