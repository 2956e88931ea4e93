#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "proto/codec/durable_file.h"
#include "server/store/file_lock.h"
#include "trihit/mesh.h"
#include "trihit/status.h"

namespace trihit {

// Changes whenever its file is written to or replaced.
struct FileStamp {
  uint64_t inode = 0;
  uint64_t bytes = 0;
  int64_t changed_ns = 0;

  friend bool operator==(const FileStamp&, const FileStamp&) = default;
};

// A folder with one NAME.trimesh for each mesh.
class DataDirectory {
 public:
  struct Listing {
    // The keys are the files' stems, which need not be valid mesh names.
    std::map<std::string, FileStamp> meshes;
    // Mesh files in other formats.
    std::vector<std::filesystem::path> unbaked;
    // Whether rclone is writing a file.
    bool has_unfinished = false;

    friend bool operator==(const Listing&, const Listing&) = default;
  };

  // A writer creates the folder, locks out other writers and clears away unfinished files.
  static StatusOr<DataDirectory> Open(const std::filesystem::path& path, bool read_only,
                                      Disk& disk);

  StatusOr<Listing> List() const;

  std::filesystem::path PathOf(const std::string& name) const;

  // Nothing if there is no such file.
  std::optional<FileStamp> StampOf(const std::string& name) const;

  // Durably turns the file of `name` from `before` into `after`, where null means no file. On
  // failure, puts `before` back if the disk still allows that.
  Status Change(const std::string& name, const Mesh* before, const Mesh* after);

 private:
  DataDirectory(std::filesystem::path path, Disk& disk) : path_(std::move(path)), disk_(&disk) {}

  Status Store(const std::string& name, const Mesh* mesh);

  std::filesystem::path path_;
  Disk* disk_;
  Descriptor lock_;
};

}  // namespace trihit
