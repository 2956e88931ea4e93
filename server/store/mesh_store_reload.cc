// The part of MeshStore that loads the data directory.

#include <algorithm>
#include <future>
#include <shared_mutex>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/trimesh.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "server/store/mesh_store.h"

namespace trihit {

struct MeshStore::Load {
  std::string name;
  FileStamp stamp;
  // These two are set from when the file is read until it is indexed.
  std::optional<Mesh> mesh = {};
  MemoryBudget::Reservation memory = {};
  // Null if the file turned out to hold the version being served.
  StatusOr<MeshHandle> result = MeshHandle();
};

StatusOr<DataDirectory::Listing> MeshStore::ListDirectory() const { return directory_->List(); }

StatusOr<ReloadReport> MeshStore::Reload(const std::atomic<bool>& cancelled) try {
  ReloadReport report;
  if (!directory_) return report;
  const MutexLock lock(change_mutex_);
  TRIHIT_ASSIGN_OR_RETURN(DataDirectory::Listing listing, directory_->List());
  report.unbaked = std::move(listing.unbaked);

  // Removals go first, to make room.
  for (const Catalog::Entry& entry : catalog_.List("", SIZE_MAX)) {
    if (listing.meshes.contains(entry.name)) continue;
    catalog_.Set(entry.name, nullptr);
    report.removed.push_back(entry.name);
  }
  std::erase_if(stamps_, [&](const auto& file) { return !listing.meshes.contains(file.first); });
  reaper_.Flush();

  std::vector<Load> loads = PlanLoads(listing, report);
  reloading_ = true;
  RunLoads(loads, cancelled);
  reloading_ = false;
  for (const Load& load : loads) {
    if (load.result.ok()) {
      stamps_[load.name] = load.stamp;
      if (*load.result) report.loaded.push_back({load.name, *load.result});
    } else if (load.result.status().code() != StatusCode::kCancelled) {
      report.refused[load.name] = load.result.status();
    }
  }
  const MutexLock refused_lock(refused_mutex_);
  refused_ = report.refused;
  return report;
} catch (const std::bad_alloc&) {
  reloading_ = false;
  return Status(StatusCode::kResourceExhausted, "out of memory");
}

std::vector<MeshStore::Load> MeshStore::PlanLoads(const DataDirectory::Listing& listing,
                                                  ReloadReport& report) {
  std::vector<Load> loads;
  for (const auto& [name, stamp] : listing.meshes) {
    const auto known = stamps_.find(name);
    if (known != stamps_.end() && known->second == stamp) continue;
    if (const Status named = ValidateMeshName(name); !named.ok()) {
      report.refused[name] = WithContext(NameFile(name), named);
      continue;
    }
    loads.push_back({name, stamp});
  }
  std::stable_sort(loads.begin(), loads.end(),
                   [](const Load& a, const Load& b) { return a.stamp.bytes > b.stamp.bytes; });
  return loads;
}

// Files are read one at a time, largest first, and indexed in parallel. None overtakes a file that
// waits for memory, whose build needs the room that the smaller ones will later fill.
void MeshStore::RunLoads(std::vector<Load>& loads, const std::atomic<bool>& cancelled) {
  const auto threads = static_cast<size_t>(options_.build_threads);
  uint64_t total_bytes = 1;
  for (const Load& load : loads) total_bytes += load.stamp.bytes;
  std::mutex turn_mutex;  // Guards the next two.
  auto next = loads.begin();
  size_t mesh_count = catalog_.size();
  std::shared_mutex builds;

  // Called with `turn` locked, which it unlocks for the build.
  const auto load_one = [&](Load& load, std::unique_lock<std::mutex>& turn) -> Status {
    const bool is_new = !catalog_.Find(load.name);
    if (cancelled) return {StatusCode::kCancelled, "the reload was cancelled"};
    if (is_new)
      TRIHIT_RETURN_IF_ERROR(WithContext(NameFile(load.name), CheckRoomFor(mesh_count + 1)));
    Status status = ReadFile(load);
    if (status.code() == StatusCode::kResourceExhausted) {
      const std::lock_guard alone(builds);
      reaper_.Flush();
      status = ReadFile(load);
    }
    if (!load.mesh) return status;
    mesh_count += is_new ? 1 : 0;
    const std::shared_lock building(builds);
    turn.unlock();
    // Each file gets threads in proportion to its size.
    const auto share = static_cast<int>(1 + threads * load.stamp.bytes / total_bytes);
    load.result = Index(std::move(*load.mesh), std::move(load.memory),
                        {.threads = share, .cancelled = &cancelled});
    if (load.result.ok()) catalog_.Set(load.name, *load.result);
    return WithContext(NameFile(load.name), load.result.status());
  };
  const auto load_all = [&] {
    for (std::unique_lock turn(turn_mutex); next != loads.end();) {
      Load& load = *next++;
      try {
        if (Status status = load_one(load, turn); !status.ok()) load.result = std::move(status);
      } catch (const std::bad_alloc&) {
        load.result = MakeError(StatusCode::kResourceExhausted, "{}: the server is out of memory",
                                NameFile(load.name));
      } catch (const std::system_error&) {
        load.result = MakeError(StatusCode::kResourceExhausted,
                                "{}: the server cannot start a thread", NameFile(load.name));
      }
      if (!turn) turn.lock();
    }
  };
  // A helper is deferred to this thread if the system cannot start another.
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < std::min(threads, loads.size()))
    helpers.push_back(std::async(std::launch::async | std::launch::deferred, load_all));
  load_all();
  for (std::future<void>& helper : helpers) helper.get();
  reaper_.Flush();
}

// Unless the file holds the version being served, leaves its mesh in `load`, with room for a build.
Status MeshStore::ReadFile(Load& load) {
  MemoryBudget::Reservation memory;
  const auto reserve = [&](uint64_t bytes) -> Status {
    memory = {};
    TRIHIT_ASSIGN_OR_RETURN(memory, Reserve(load.name, bytes));
    return Status();
  };
  StatusOr<Mesh> mesh =
      ReadTrimesh(directory_->PathOf(load.name), [&](size_t vertices, size_t triangles) {
        return reserve(vertices * sizeof(Vec3) + triangles * (sizeof(Triangle) + sizeof(uint32_t)));
      });
  TRIHIT_RETURN_IF_ERROR(mesh.status());
  if (const MeshHandle current = catalog_.Find(load.name);
      current && current->info().version == MeshVersion(*mesh)) {
    return {};
  }
  const uint64_t peak = IndexedMesh::PeakBuildBytes(mesh->vertices.size(), mesh->triangles.size());
  TRIHIT_RETURN_IF_ERROR(WithContext(NameFile(load.name), reserve(peak)));
  load.mesh = std::move(*mesh);
  load.memory = std::move(memory);
  return {};
}

std::string MeshStore::NameFile(const std::string& name) const {
  return Printable(directory_->PathOf(name).string());
}

}  // namespace trihit
