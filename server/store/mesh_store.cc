#include "server/store/mesh_store.h"

#include <malloc.h>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/trimesh.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "server/runtime/log.h"

namespace trihit {
namespace {

std::string DescribeVersion(uint64_t version) {
  return version == 0 ? "no such mesh" : "version " + FormatVersion(version);
}

Status FileIsNotOurs(const std::string& name) {
  return MakeError(StatusCode::kFailedPrecondition,
                   "the data directory has a file for mesh {} that the server has not loaded and "
                   "will not change; see the server's log, and move the file away or send SIGHUP",
                   Quoted(name));
}

// A build frees many small blocks, which glibc would keep resident.
void ReturnFreedMemory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

}  // namespace

struct MeshStore::Version {
  void WarnOfMissingGrid() {
    if (warned.exchange(true)) return;
    Log(LogLevel::kWarn,
        "Locate's classic algorithms are slow on the mesh of version {:016x}, since their index "
        "does not fit; delete a mesh or raise --max-memory",
        mesh->info().version);
  }

  MemoryBudget::Reservation memory;  // Released after the mesh is freed.
  std::unique_ptr<IndexedMesh> mesh;
  // This stays true once the mesh has its rectangle grid.
  std::atomic<bool> grid_is_queued = false;
  // The grid's builder holds this and not the version, so that dropping the version stops it.
  Mutex building = {};
  std::atomic<bool> dropped = false;
  std::atomic<bool> warned = false;
  // Frees this. It is made beforehand, since dropping a version must not fail.
  TaskPool::Tasks reap = {};
};

StatusOr<std::unique_ptr<MeshStore>> MeshStore::Open(const StoreOptions& options) {
  std::unique_ptr<MeshStore> store(new MeshStore(options));
  if (!options.data_dir.empty()) {
    TRIHIT_ASSIGN_OR_RETURN(
        store->directory_, DataDirectory::Open(options.data_dir, options.read_only, *options.disk));
  }
  return store;
}

StatusOr<MeshStore::Admission> MeshStore::Admit(UploadPlan plan) {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(plan.name));
  TRIHIT_RETURN_IF_ERROR(CheckPlan(plan));
  // The group names are held by the mesh and by its description.
  const uint64_t bytes =
      IndexedMesh::PeakBuildBytes(plan.vertex_count, plan.triangle_count) + 2 * plan.text_bytes;
  TRIHIT_ASSIGN_OR_RETURN(MemoryBudget::Reservation memory, Reserve(plan.name, bytes));
  return Admission{std::move(plan), std::move(memory)};
}

StatusOr<MeshHandle> MeshStore::Put(Admission admission, Mesh mesh,
                                    const std::atomic<bool>& cancelled) {
  const UploadPlan& plan = admission.plan;
  StatusOr<MeshHandle> indexed =
      Index(std::move(mesh), std::move(admission.memory),
            {.threads = options_.build_threads, .cancelled = &cancelled});
  TRIHIT_RETURN_IF_ERROR(WithContext("mesh " + Quoted(plan.name), indexed.status()));
  const MutexLock lock(change_mutex_);
  Status status = cancelled ? Status(StatusCode::kCancelled, "the upload was cancelled")
                            : CheckPlan(plan);  // The store may have changed since Admit.
  if (status.ok()) status = Commit(plan.name, *indexed);
  if (!status.ok()) indexed = status;
  // The caller's next upload may need the memory of the version that was dropped.
  reaper_.Flush();
  return indexed;
}

Status MeshStore::Delete(const std::string& name) {
  const MutexLock lock(change_mutex_);
  TRIHIT_RETURN_IF_ERROR(CheckWritable(name));
  if (!catalog_.Find(name)) return NoSuchMesh(name);
  Status status = Commit(name, nullptr);
  reaper_.Flush();
  return status;
}

std::map<std::string, Status> MeshStore::refused() const {
  const MutexLock lock(refused_mutex_);
  return refused_;
}

Status MeshStore::CheckWritable(const std::string& name) const {
  if (options_.read_only) {
    return {StatusCode::kFailedPrecondition,
            "the server is read-only; change its directory with `trihit bake`, and send it SIGHUP "
            "unless it runs with --follow"};
  }
  const MutexLock lock(refused_mutex_);
  return refused_.contains(name) && directory_->StampOf(name) ? FileIsNotOurs(name) : Status();
}

Status MeshStore::CheckRoomFor(size_t mesh_count) const {
  if (mesh_count <= options_.max_meshes) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "the server holds its limit of {} meshes; delete one or raise --max-meshes",
                   options_.max_meshes);
}

Status MeshStore::CheckPlan(const UploadPlan& plan) const {
  TRIHIT_RETURN_IF_ERROR(CheckWritable(plan.name));
  const MeshHandle current = catalog_.Find(plan.name);
  const uint64_t version = current ? current->info().version : 0;
  if (plan.expected_version.value_or(version) != version) {
    return MakeError(StatusCode::kAborted, "mesh {}: the upload expected {}, but the server has {}",
                     Quoted(plan.name), DescribeVersion(*plan.expected_version),
                     DescribeVersion(version));
  }
  return current ? Status() : CheckRoomFor(catalog_.size() + 1);
}

StatusOr<MemoryBudget::Reservation> MeshStore::Reserve(const std::string& name, uint64_t bytes) {
  if (auto reserved = memory_.Reserve(bytes)) return std::move(*reserved);
  return MakeError(StatusCode::kResourceExhausted,
                   "mesh {} needs up to {} while it is indexed, and {} of {} is free; delete a "
                   "mesh or raise --max-memory",
                   Quoted(name), FormatBytes(bytes), FormatBytes(memory_.free()),
                   FormatBytes(memory_.limit()));
}

StatusOr<MeshHandle> MeshStore::Index(Mesh mesh, MemoryBudget::Reservation memory,
                                      const BuildOptions& options) {
  reaper_.RequireThread();
  TRIHIT_ASSIGN_OR_RETURN(std::unique_ptr<IndexedMesh> built,
                          IndexedMesh::Build(std::move(mesh), options));
  memory.Resize(built->info().memory_bytes);
  std::unique_ptr<Version> made(new Version{std::move(memory), std::move(built)});
  made->reap.emplace_back([old = made.get()] {
    { const MutexLock builder_has_stopped(old->building); }
    delete old;
  });
  const std::shared_ptr<Version> version(made.release(), [this](Version* old) {
    old->dropped = true;
    reaper_.PostAll(std::move(old->reap));
  });
  // A query holds the version while it asks.
  version->mesh->OnRectangleGridWanted(
      [this, weak = std::weak_ptr(version)] { QueueRectangleGrid(weak.lock()); });
  ReturnFreedMemory();
  return MeshHandle(version, version->mesh.get());
}

// A query must not take the room that replacing its mesh would need.
bool MeshStore::HasRoomForRectangleGrid(const MeshInfo& info) const {
  return memory_.free() >= PeakRectangleGridBytes(info.triangle_count) +
                               IndexedMesh::PeakBuildBytes(info.vertex_count, info.triangle_count);
}

// A query thread calls this, and goes on without the grid. If there is no room or no thread for it
// now, a later query asks again.
void MeshStore::QueueRectangleGrid(const std::shared_ptr<Version>& version) {
  if (version->grid_is_queued) return;
  if (!HasRoomForRectangleGrid(version->mesh->info())) return version->WarnOfMissingGrid();
  if (version->grid_is_queued.exchange(true)) return;
  try {
    grid_builder_.Post([this, weak = std::weak_ptr(version)] {
      std::shared_ptr<Version> held = weak.lock();
      if (!held) return;
      Version& wanted = *held;
      const MutexLock lock(wanted.building);
      held.reset();
      AddRectangleGrid(wanted);
    });
  } catch (const std::exception&) {
    version->grid_is_queued = false;
  }
}

void MeshStore::AddRectangleGrid(Version& version) {
  IndexedMesh& mesh = *version.mesh;
  std::optional<MemoryBudget::Reservation> room;
  if (HasRoomForRectangleGrid(mesh.info()))
    room = memory_.Reserve(PeakRectangleGridBytes(mesh.info().triangle_count));
  try {
    if (room) {
      mesh.AddRectangleGrid(&version.dropped);
      version.memory.Resize(mesh.memory_bytes());
      room.reset();
      return ReturnFreedMemory();
    }
  } catch (const std::bad_alloc&) {
    version.WarnOfMissingGrid();
  }
  version.grid_is_queued = false;
}

// A file that someone has put there since the last reload, such as a backup, must be kept.
bool MeshStore::MayChangeFile(const std::string& name) const {
  const std::optional<FileStamp> stamp = directory_->StampOf(name);
  if (!stamp) return true;
  const auto known = stamps_.find(name);
  if (known == stamps_.end()) return false;
  if (known->second == *stamp || known->second == FileStamp{}) return true;
  // A chmod or a copy of the same mesh changes the stamp too.
  const MeshHandle served = catalog_.Find(name);
  if (!served || stamp->bytes != known->second.bytes) return false;
  const StatusOr<Mesh> stored = ReadTrimesh(directory_->PathOf(name));
  return stored.ok() && MeshVersion(*stored) == served->info().version;
}

Status MeshStore::Commit(const std::string& name, MeshHandle mesh) {
  if (directory_) {
    if (!MayChangeFile(name)) return FileIsNotOurs(name);
    const MeshHandle old = catalog_.Find(name);
    // After a failure the file is still ours, but the next reload must see what it holds.
    stamps_[name] = {};
    const Status changed =
        directory_->Change(name, old ? &old->mesh() : nullptr, mesh ? &mesh->mesh() : nullptr);
    const std::optional<FileStamp> stamp = directory_->StampOf(name);
    if (!stamp) stamps_.erase(name);
    TRIHIT_RETURN_IF_ERROR(changed);
    catalog_.Set(name, std::move(mesh));
    if (stamp) stamps_[name] = *stamp;
    const MutexLock lock(refused_mutex_);
    refused_.erase(name);
  } else {
    catalog_.Set(name, std::move(mesh));
  }
  return {};
}

}  // namespace trihit
