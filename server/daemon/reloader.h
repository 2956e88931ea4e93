#pragma once

#include <atomic>

#include "server/runtime/log.h"
#include "server/runtime/task_pool.h"
#include "server/store/directory_follower.h"
#include "server/store/mesh_store.h"

namespace trihit {

// Loads the data directory, and logs what changes.
class Reloader {
 public:
  explicit Reloader(MeshStore& store) : store_(store) {}

  // These two block, and are for the start.

  // Looks at the directory once, and returns whether its first sync has finished.
  bool HasFirstSync();
  Status Load();

  // These two work in the background.

  void Reload();
  void ReloadIfChanged();

  // Cuts short what is under way. Any thread may call these.
  void Stop() { stopping_ = true; }
  bool stopping() const { return stopping_; }

 private:
  void ReloadNow();
  void InBackground(std::function<void()> task);
  // Logs a problem when it begins, and not at each look.
  void Note(LogLevel level, std::string_view prefix, const Status& status);

  MeshStore& store_;
  DirectoryFollower follower_;
  std::string noted_;
  bool failed_ = false;
  std::atomic<bool> looking_ = false;
  std::atomic<bool> stopping_ = false;
  TaskPool pool_{1};
};

}  // namespace trihit
