// The part of MeshStore that catches up with the data directory.

#include <algorithm>
#include <thread>

#include "proto/codec/trimesh.h"
#include "proto/model/errors.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "proto/model/text.h"
#include "server/store/mesh_store.h"

namespace trihit {

struct MeshStore::Load {
  std::string name;
  FileStamp stamp;
  // Null if the file turned out to hold the version being served.
  StatusOr<MeshHandle> result = MeshHandle();
};

StatusOr<ReloadReport> MeshStore::Reload(const std::atomic<bool>& cancelled) {
  ReloadReport report;
  if (!directory_) return report;
  const std::lock_guard lock(change_mutex_);
  StatusOr<DataDirectory::Listing> listing = directory_->List();
  TRIHIT_RETURN_IF_ERROR(listing.status());
  report.unbaked = std::move(listing->unbaked);

  // Removals go first, to make room.
  for (const Catalog::Entry& entry : catalog_.List("", SIZE_MAX)) {
    if (listing->meshes.contains(entry.name)) continue;
    catalog_.Set(entry.name, nullptr);
    report.removed.push_back(entry.name);
  }
  std::erase_if(stamps_, [&](const auto& file) { return !listing->meshes.contains(file.first); });
  reaper_.Flush();

  std::vector<Load> loads = PlanLoads(*listing, report);
  RunLoads(loads, cancelled);
  for (const Load& load : loads) {
    if (load.result.ok()) {
      stamps_[load.name] = load.stamp;
      if (*load.result) report.loaded.push_back({load.name, *load.result});
    } else if (load.result.status().code() != StatusCode::kCancelled) {
      report.refused[load.name] = load.result.status();
    }
  }
  const std::lock_guard refused_lock(refused_mutex_);
  refused_ = report.refused;
  return report;
}

std::vector<MeshStore::Load> MeshStore::PlanLoads(const DataDirectory::Listing& listing,
                                                  ReloadReport& report) {
  std::vector<Load> loads;
  size_t mesh_count = catalog_.size();
  for (const auto& [name, stamp] : listing.meshes) {
    const auto known = stamps_.find(name);
    if (known != stamps_.end() && known->second == stamp) continue;
    const std::string path = Printable(directory_->PathOf(name).string());
    if (const Status named = ValidateMeshName(name); !named.ok()) {
      report.refused[name] = WithContext(path, named);
      continue;
    }
    Load& load = loads.emplace_back(Load{name, stamp});
    if (catalog_.Find(name)) continue;
    if (const Status room = CheckRoomFor(++mesh_count); !room.ok()) {
      load.result = WithContext(path, room);
    }
  }
  std::stable_sort(loads.begin(), loads.end(),
                   [](const Load& a, const Load& b) { return a.stamp.bytes > b.stamp.bytes; });
  return loads;
}

void MeshStore::RunLoads(std::vector<Load>& loads, const std::atomic<bool>& cancelled) {
  const auto threads = static_cast<size_t>(options_.build_threads);
  uint64_t total_bytes = 1;
  for (const Load& load : loads) total_bytes += load.stamp.bytes;
  {
    std::atomic<size_t> next = 0;
    std::vector<std::jthread> loaders(std::min(threads, loads.size()));
    for (std::jthread& loader : loaders) {
      loader = std::jthread([&] {
        for (size_t i = next++; i < loads.size(); i = next++) {
          if (!loads[i].result.ok()) continue;
          // Each file gets threads by its share of the bytes.
          const auto share = static_cast<int>(1 + threads * loads[i].stamp.bytes / total_bytes);
          loads[i].result = LoadFile(loads[i].name, {.threads = share, .cancelled = &cancelled});
        }
      });
    }
  }
  // What did not fit beside the other builds may fit alone, or in the place of a bad file.
  for (Load& load : loads) {
    if (load.result.status().code() != StatusCode::kResourceExhausted) continue;
    if (!catalog_.Find(load.name) && !CheckRoomFor(catalog_.size() + 1).ok()) continue;
    reaper_.Flush();
    load.result = LoadFile(load.name, {.threads = options_.build_threads, .cancelled = &cancelled});
  }
  reaper_.Flush();
}

StatusOr<MeshHandle> MeshStore::LoadFile(const std::string& name, const BuildOptions& options) {
  if (*options.cancelled) return Status(StatusCode::kCancelled, "the reload was cancelled");
  MemoryBudget::Reservation memory;
  const auto reserve = [&](uint64_t bytes) {
    memory = {};
    StatusOr<MemoryBudget::Reservation> reserved = Reserve(name, bytes);
    if (reserved.ok()) memory = std::move(*reserved);
    return reserved.status();
  };
  const std::filesystem::path path = directory_->PathOf(name);
  StatusOr<Mesh> mesh = ReadTrimesh(path, [&](size_t vertices, size_t triangles) {
    return reserve(vertices * sizeof(Vec3) + triangles * (sizeof(Triangle) + sizeof(uint32_t)));
  });
  TRIHIT_RETURN_IF_ERROR(mesh.status());
  if (const MeshHandle current = catalog_.Find(name);
      current && current->info().version == MeshVersion(*mesh)) {
    return MeshHandle();
  }
  const uint64_t peak = IndexedMesh::PeakBuildBytes(mesh->vertices.size(), mesh->triangles.size());
  TRIHIT_RETURN_IF_ERROR(WithContext(Printable(path.string()), reserve(peak)));
  StatusOr<MeshHandle> indexed = Index(std::move(*mesh), std::move(memory), options);
  if (indexed.ok()) catalog_.Set(name, *indexed);
  return indexed;
}

}  // namespace trihit
