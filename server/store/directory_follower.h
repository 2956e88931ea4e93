#pragma once

#include <chrono>
#include <optional>

#include "server/store/data_directory.h"

namespace trihit {

// Decides from one listing after another when a directory that something else fills is loaded.
// Polling, unlike inotify, also sees what other machines do to a network volume.
class DirectoryFollower {
 public:
  using Clock = std::chrono::steady_clock;

  // Succeeds once the directory has a mesh and has stopped changing, and otherwise says what it
  // waits for.
  Status CheckFirstSync(const StatusOr<DataDirectory::Listing>& listing, Clock::time_point now);

  // A failure may have a passing cause, so it is retried now and then.
  bool NeedsReload(const DataDirectory::Listing& listing, bool last_one_failed,
                   Clock::time_point now);

 private:
  std::optional<DataDirectory::Listing> last_;
  Clock::time_point last_reload_;
};

}  // namespace trihit
