#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "proto/base/mutex.h"
#include "server/runtime/memory_budget.h"
#include "server/runtime/task_pool.h"
#include "server/store/catalog.h"
#include "server/store/data_directory.h"

namespace trihit {

struct StoreOptions {
  uint64_t max_memory = UINT64_MAX;
  size_t max_meshes = 10'000;
  int build_threads = 1;
  // Without one, meshes last only as long as the process.
  std::filesystem::path data_dir = {};
  bool read_only = false;
  Disk* disk = &Disk::Real();
};

// What is known of an upload before its triangles arrive.
struct UploadPlan {
  std::string name;
  size_t vertex_count = 0;
  size_t triangle_count = 0;
  // The size of the group names.
  size_t text_bytes = 0;
  // The version that it must replace, where 0 requires that there is no such mesh.
  std::optional<uint64_t> expected_version = {};
};

struct ReloadReport {
  std::vector<Catalog::Entry> loaded;
  std::vector<std::string> removed;
  // Why each file is not served, by mesh name.
  std::map<std::string, Status> refused;
  std::vector<std::filesystem::path> unbaked;
};

// The meshes being served. Any thread may call any method, and every MeshHandle must be dropped
// before the store is. Put, Delete and Reload are slow, but never make a query wait; if one fails,
// the old version goes on serving.
class MeshStore {
 public:
  // An upload that has passed every check that needs no triangles, and holds its memory.
  struct Admission {
    UploadPlan plan;
    MemoryBudget::Reservation memory;
  };

  // The store is empty until the first Reload.
  static StatusOr<std::unique_ptr<MeshStore>> Open(const StoreOptions& options);

  const Catalog& catalog() const { return catalog_; }
  const MemoryBudget& memory() const { return memory_; }

  StatusOr<Admission> Admit(UploadPlan plan);

  // Indexes the mesh, writes it to disk, then publishes it in one step. Queries under way finish on
  // the version that they hold.
  StatusOr<MeshHandle> Put(Admission admission, Mesh mesh, const std::atomic<bool>& cancelled);

  Status Delete(const std::string& name);

  // Loads new and changed files in parallel, and drops the meshes whose files are gone. Fails only
  // if the directory cannot be listed, or memory runs out.
  StatusOr<ReloadReport> Reload(const std::atomic<bool>& cancelled);

  // The store must have a directory.
  StatusOr<DataDirectory::Listing> ListDirectory() const;

  // Whether a Reload is reading or indexing files. Takes no lock.
  bool reloading() const { return reloading_; }

  // ReloadReport::refused of the latest Reload. These files are never changed or deleted.
  std::map<std::string, Status> refused() const;

 private:
  struct Load;
  struct Version;

  explicit MeshStore(const StoreOptions& options)
      : options_(options), memory_(options.max_memory) {}

  Status CheckWritable(const std::string& name) const;
  Status CheckRoomFor(size_t mesh_count) const;
  Status CheckPlan(const UploadPlan& plan) const;
  StatusOr<MemoryBudget::Reservation> Reserve(const std::string& name, uint64_t bytes);
  StatusOr<MeshHandle> Index(Mesh mesh, MemoryBudget::Reservation memory,
                             const BuildOptions& options);
  bool HasRoomForRectangleGrid(const MeshInfo& info) const;
  void QueueRectangleGrid(const std::shared_ptr<Version>& version);
  void AddRectangleGrid(Version& version);
  bool MayChangeFile(const std::string& name) const TRIHIT_REQUIRES(change_mutex_);
  Status Commit(const std::string& name, MeshHandle mesh) TRIHIT_REQUIRES(change_mutex_);

  std::vector<Load> PlanLoads(const DataDirectory::Listing& listing, ReloadReport& report)
      TRIHIT_REQUIRES(change_mutex_);
  void RunLoads(std::vector<Load>& loads, const std::atomic<bool>& cancelled);
  Status ReadFile(Load& load);
  std::string NameFile(const std::string& name) const;

  const StoreOptions options_;
  MemoryBudget memory_;
  // Frees old versions, which takes milliseconds. It outlives the catalog.
  TaskPool reaper_{1};
  // Builds the rectangle grids that queries have asked for.
  TaskPool grid_builder_{1};
  Catalog catalog_;
  std::optional<DataDirectory> directory_;
  std::atomic<bool> reloading_ = false;

  // Held through each change, so that the catalog and the disk see changes in the same order.
  Mutex change_mutex_;
  // The stamp that each mesh's file had when it was loaded or written.
  std::map<std::string, FileStamp> stamps_ TRIHIT_GUARDED_BY(change_mutex_);

  mutable Mutex refused_mutex_;
  std::map<std::string, Status> refused_ TRIHIT_GUARDED_BY(refused_mutex_);
};

}  // namespace trihit
