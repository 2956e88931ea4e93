#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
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
  // Whether to build the rectangle grid at once.
  bool rectangle_grid = false;
};

// A valid mesh with its indexes. Any thread may use it. It never changes, except that it may gain a
// rectangle grid, which changes no answer.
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
  // The info's name is empty, and its memory leaves out a rectangle grid that was added later.
  const MeshInfo& info() const { return info_; }

  std::optional<uint32_t> FindGroup(std::string_view name) const;

  // Says that a query would read the rectangle grid. If there is none, this calls the handler.
  void AskForRectangleGrid() const {
    if (index_.rectangle_grid == nullptr && on_grid_wanted_) on_grid_wanted_();
  }
  // Call this before other threads see the mesh.
  void OnRectangleGridWanted(std::function<void()> handler) {
    on_grid_wanted_ = std::move(handler);
  }

  // Queries may run meanwhile. It must not be called again once it has added one, or by two threads
  // at once. It throws if memory runs out.
  void AddRectangleGrid(const std::atomic<bool>* cancelled);

  // Returns the memory that it holds now.
  uint64_t memory_bytes() const;

 private:
  IndexedMesh(Mesh mesh, const MeshStats& stats, BuildThreads& threads);

  Mesh mesh_;
  MeshIndex index_;
  RectangleGrid rectangle_grid_;
  std::function<void()> on_grid_wanted_;
  uint64_t bytes_without_grid_ = 0;
  MeshInfo info_;
  // The keys point into info_.
  std::unordered_map<std::string_view, uint32_t> group_by_name_;
};

}  // namespace trihit
