#include "proto/codec/durable_file.h"

#include <fcntl.h>

#include <cerrno>
#include <random>
#include <system_error>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnfinishedExtension = ".trihit-unfinished";

// The name is random, because programs in two containers can share a directory and a process id.
fs::path UnfinishedPath(const fs::path& path) {
  return path.parent_path() / fmt::format(".{}.{:08x}{}", path.filename().string(),
                                          std::random_device()(), kUnfinishedExtension);
}

StatusCode CodeOf(int error_number) {
  switch (error_number) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
    case EMFILE:
      return StatusCode::kResourceExhausted;
    case ENOENT:
      return StatusCode::kNotFound;
    case EIO:
      return StatusCode::kInternal;
    default:
      return StatusCode::kFailedPrecondition;
  }
}

}  // namespace

Disk& Disk::Real() {
  static Disk disk;
  return disk;
}

Status FileError(std::string_view action, const fs::path& path, int error_number) {
  return MakeError(CodeOf(error_number), "cannot {} {}: {}", action, Printable(path.string()),
                   std::generic_category().message(error_number));
}

Status ReplaceFile(const fs::path& path, const std::function<Status(const ByteSink&)>& produce,
                   Disk& disk) {
  const fs::path aside = UnfinishedPath(path);
  const int file = disk.Open(aside, O_WRONLY | O_CREAT | O_EXCL);
  if (file < 0) return FileError("create", path, errno);
  Status status;
  try {
    status = produce([&](std::string_view bytes) -> Status {
      while (!bytes.empty()) {
        const ssize_t written = disk.Write(file, bytes);
        if (written < 0 && errno != EINTR) return FileError("write", path, errno);
        if (written > 0) bytes.remove_prefix(written);
      }
      return {};
    });
  } catch (const std::bad_alloc&) {
    status = {StatusCode::kResourceExhausted, "out of memory"};
  }
  if (status.ok() && disk.Sync(file) != 0) status = FileError("sync", path, errno);
  if (disk.Close(file) != 0 && status.ok()) status = FileError("write", path, errno);
  if (status.ok() && disk.Rename(aside, path) != 0) status = FileError("replace", path, errno);
  if (status.ok()) return SyncParent(path, disk);
  disk.Unlink(aside);
  return status;
}

Status RemoveFile(const fs::path& path, Disk& disk) {
  if (disk.Unlink(path) != 0 && errno != ENOENT) return FileError("remove", path, errno);
  return SyncParent(path, disk);
}

Status SyncParent(const fs::path& path, Disk& disk) {
  const fs::path parent = path.has_parent_path() ? path.parent_path() : ".";
  const int directory = disk.Open(parent, O_RDONLY | O_DIRECTORY);
  if (directory < 0) return FileError("open", parent, errno);
  const int error = disk.Sync(directory) == 0 ? 0 : errno;
  disk.Close(directory);
  // Some network and FUSE volumes cannot sync a directory, and say so with one of these.
  if (error == 0 || error == EINVAL || error == ENOTSUP) return {};
  return FileError("sync", parent, error);
}

bool IsUnfinishedFile(const fs::path& path) { return path.extension() == kUnfinishedExtension; }

}  // namespace trihit
