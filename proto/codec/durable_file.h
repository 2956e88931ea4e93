// Replaces and removes files so that a crash at any moment leaves the old state or the new one.

#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// Wraps the system calls that change the disk, so that tests can watch them and make them fail.
// Each method returns what its system call returns, and sets errno.
class Disk {
 public:
  static Disk& Real();

  virtual ~Disk() = default;

  virtual int Open(const std::filesystem::path& path, int flags) {
    return open(path.c_str(), flags | O_CLOEXEC, 0666);
  }
  virtual ssize_t Write(int file, std::string_view bytes) {
    return write(file, bytes.data(), bytes.size());
  }
  virtual int Sync(int file) { return fsync(file); }
  virtual int Close(int file) { return close(file); }
  virtual int Rename(const std::filesystem::path& from, const std::filesystem::path& to) {
    return rename(from.c_str(), to.c_str());
  }
  virtual int Unlink(const std::filesystem::path& path) { return unlink(path.c_str()); }
};

// Returns "cannot ACTION PATH: reason" with the code that suits `error_number`, such as
// kResourceExhausted for a full disk or kNotFound for a missing file.
Status FileError(std::string_view action, const std::filesystem::path& path, int error_number);

using ByteSink = std::function<Status(std::string_view bytes)>;

// Writes the bytes from `produce` to a temporary file beside `path`, syncs it, renames it to `path`
// and syncs the directory. After a failure the old file remains, unless only the last step failed.
Status ReplaceFile(const std::filesystem::path& path,
                   const std::function<Status(const ByteSink&)>& produce, Disk& disk);

// A file that does not exist counts as removed.
Status RemoveFile(const std::filesystem::path& path, Disk& disk);

// Makes the directory's entry for `path` durable.
Status SyncParent(const std::filesystem::path& path, Disk& disk);

// Whether this is a temporary file that ReplaceFile left behind when its process was killed.
bool IsUnfinishedFile(const std::filesystem::path& path);

}  // namespace trihit
