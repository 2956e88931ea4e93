#include "server/store/data_directory.h"

#include <sys/stat.h>

#include <algorithm>
#include <array>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/trimesh.h"

namespace trihit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kLockName = ".trihit-lock";

bool LooksLikeMesh(const fs::path& path) {
  constexpr std::array kExtensions = {".obj", ".stl", ".ply", ".glb", ".gltf", ".fbx", ".trimesh"};
  return std::ranges::count(kExtensions, ToLower(path.extension().string())) > 0;
}

StatusOr<std::vector<fs::path>> Entries(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    paths.push_back(entry->path());
  }
  if (error) return FileError("list the data directory", folder, error.value());
  std::ranges::sort(paths);
  return paths;
}

// Each new folder is synced, since a crash that lost one would lose the meshes in it.
Status CreateDurably(const fs::path& folder, Disk& disk) {
  std::error_code error;
  if (folder.empty() || fs::is_directory(folder, error)) return {};
  TRIHIT_RETURN_IF_ERROR(CreateDurably(folder.parent_path(), disk));
  fs::create_directory(folder, error);
  if (error) return FileError("create the data directory", folder, error.value());
  return SyncParent(folder, disk);
}

}  // namespace

StatusOr<DataDirectory> DataDirectory::Open(const fs::path& path, bool read_only, Disk& disk) {
  DataDirectory directory(path, disk);
  if (read_only) return directory;
  TRIHIT_RETURN_IF_ERROR(CreateDurably(path, disk));
  StatusOr<Descriptor> lock = LockFile(path / kLockName);
  if (!lock.ok()) {
    return MakeError(
        lock.status().code(),
        "cannot write to the data directory {}: {}; choose another, or add --read-only",
        Printable(path.string()), lock.status().message());
  }
  directory.lock_ = std::move(*lock);
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<fs::path> entries, Entries(path));
  for (const fs::path& entry : entries) {
    if (IsUnfinishedFile(entry)) disk.Unlink(entry);
  }
  return directory;
}

StatusOr<DataDirectory::Listing> DataDirectory::List() const {
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<fs::path> entries, Entries(path_));
  Listing listing;
  for (const fs::path& entry : entries) {
    listing.has_unfinished |= entry.extension() == ".partial";
    if (entry.filename().string().starts_with('.')) continue;
    if (entry.extension() == kTrimeshExtension) {
      // A dangling link has no stamp, and is reported when it is read.
      listing.meshes[entry.stem()] = StampOf(entry.stem()).value_or(FileStamp());
    } else if (LooksLikeMesh(entry)) {
      listing.unbaked.push_back(entry);
    }
  }
  return listing;
}

fs::path DataDirectory::PathOf(const std::string& name) const {
  return (path_ / name).concat(kTrimeshExtension);
}

std::optional<FileStamp> DataDirectory::StampOf(const std::string& name) const {
  struct stat file {};
  if (stat(PathOf(name).c_str(), &file) != 0) return std::nullopt;
  // Unlike the time of modification, this one cannot be preserved by `cp -p` or rsync.
  const int64_t changed_ns = file.st_ctim.tv_sec * 1'000'000'000 + file.st_ctim.tv_nsec;
  return FileStamp{file.st_ino, static_cast<uint64_t>(file.st_size), changed_ns};
}

Status DataDirectory::Change(const std::string& name, const Mesh* before, const Mesh* after) {
  const std::optional<FileStamp> stamp = StampOf(name);
  Status status = Store(name, after);
  if (status.ok() || StampOf(name) == stamp || Store(name, before).ok()) return status;
  return MakeError(status.code(), "{}; after a restart the change may or may not have been made",
                   status.message());
}

Status DataDirectory::Store(const std::string& name, const Mesh* mesh) {
  return mesh != nullptr ? WriteTrimesh(PathOf(name), *mesh, *disk_)
                         : RemoveFile(PathOf(name), *disk_);
}

}  // namespace trihit
