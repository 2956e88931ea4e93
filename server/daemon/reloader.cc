#include "server/daemon/reloader.h"

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit {

using Clock = DirectoryFollower::Clock;

bool Reloader::HasFirstSync() {
  const Status status = follower_.CheckFirstSync(store_.ListDirectory(), Clock::now());
  Note(LogLevel::kInfo, "waiting for the first sync", status);
  return status.ok();
}

Status Reloader::Load() {
  failed_ = true;
  TRIHIT_ASSIGN_OR_RETURN(const ReloadReport report, store_.Reload(stopping_));
  for (const auto& [name, mesh] : report.loaded) {
    Log(LogLevel::kInfo, "loaded mesh {}: version {}, {} triangles, {}", Quoted(name),
        FormatVersion(mesh->info().version), mesh->info().triangle_count,
        FormatBytes(mesh->info().memory_bytes));
  }
  for (const std::string& name : report.removed) {
    Log(LogLevel::kInfo, "dropped mesh {}, whose file is gone", Quoted(name));
  }
  for (const auto& [name, why] : report.refused) {
    Log(LogLevel::kError, "not loaded: {}{}", why.message(),
        store_.catalog().Find(name) ? "; the version loaded before still serves" : "");
  }
  for (const std::filesystem::path& path : report.unbaked) {
    Log(LogLevel::kWarn, "ignoring {}: only .trimesh files are served; make one with `trihit bake`",
        path.string());
  }
  failed_ = !report.refused.empty();
  return {};
}

void Reloader::Reload() {
  InBackground([this] { ReloadNow(); });
}

void Reloader::ReloadIfChanged() {
  if (looking_) return;
  InBackground([this] {
    const StatusOr<DataDirectory::Listing> listing = store_.ListDirectory();
    Note(LogLevel::kError, "keeping the meshes loaded before", listing.status());
    if (listing.ok() && follower_.NeedsReload(*listing, failed_, Clock::now())) ReloadNow();
  });
}

void Reloader::ReloadNow() {
  if (const Status status = Load(); status.ok()) {
    Log(LogLevel::kInfo, "reloaded; meshes: {}", store_.catalog().size());
  } else {
    Log(LogLevel::kError, "not reloaded: {}", status.message());
  }
}

void Reloader::InBackground(std::function<void()> task) {
  const auto guarded = [this](const auto& action) {
    try {
      action();
    } catch (const std::exception& error) {
      LogRateLimited(LogLevel::kError, "not reloaded, for want of memory or a thread",
                     error.what());
      looking_ = false;
    }
  };
  looking_ = true;
  guarded([&] {
    pool_.Post([this, guarded, task = std::move(task)] {
      guarded(task);
      looking_ = false;
    });
  });
}

void Reloader::Note(LogLevel level, std::string_view prefix, const Status& status) {
  if (std::exchange(noted_, status.message()) == status.message() || status.ok()) return;
  Log(level, "{}: {}", prefix, status.message());
}

}  // namespace trihit
