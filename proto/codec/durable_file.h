// Replacing and removing files so that a crash at any moment leaves the old state or the new one.

#ifndef TRIHIT_PROTO_CODEC_DURABLE_FILE_H_
#define TRIHIT_PROTO_CODEC_DURABLE_FILE_H_

#include <filesystem>
#include <functional>
#include <string_view>

#include "trihit/status.h"

namespace trihit {

// The system calls that change the disk, for tests to watch and to break. Each returns what the
// call does, and sets errno.
class Disk {
 public:
  static Disk& Real();

  virtual ~Disk() = default;

  virtual int Open(const std::filesystem::path& path, int flags);
  virtual ssize_t Write(int file, std::string_view bytes);
  virtual int Sync(int file);
  virtual int Close(int file);
  virtual int Rename(const std::filesystem::path& from, const std::filesystem::path& to);
  virtual int Unlink(const std::filesystem::path& path);
};

// "cannot ACTION PATH: reason", with the code that suits `error_number`: kResourceExhausted for a
// full disk, kNotFound for a missing file.
Status FileError(std::string_view action, const std::filesystem::path& path, int error_number);

using ByteSink = std::function<Status(std::string_view bytes)>;

// Writes what `produce` gives its sink to a file beside `path`, syncs that, renames it to `path`
// and syncs the directory. Only if that last step fails does a failure leave the new file.
Status ReplaceFile(const std::filesystem::path& path,
                   const std::function<Status(const ByteSink&)>& produce, Disk& disk);

// Succeeds also if there is no such file.
Status RemoveFile(const std::filesystem::path& path, Disk& disk);

// Makes the directory's entry for `path` durable.
Status SyncParent(const std::filesystem::path& path, Disk& disk);

// Whether this is the name of what ReplaceFile leaves behind when it is killed.
bool IsUnfinishedFile(const std::filesystem::path& path);

}  // namespace trihit

#endif  // TRIHIT_PROTO_CODEC_DURABLE_FILE_H_
