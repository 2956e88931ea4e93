#include "server/store/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "proto/codec/durable_file.h"

namespace trihit {

StatusOr<Descriptor> LockFile(const std::filesystem::path& path) {
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file.valid()) return FileError("create", path, errno);
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return file;
  if (errno != EWOULDBLOCK) return FileError("lock", path, errno);
  return Status(StatusCode::kAlreadyExists, "another trihitd is using it");
}

}  // namespace trihit
