#pragma once

#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <span>
#include <unordered_map>
#include <vector>

#include "proto/base/mutex.h"
#include "server/engine/indexed_scene.h"

namespace trihit {

// Keeps the indexes of placements that stand still, by their mesh's version and their bytes. All
// clients share it, and no answer depends on it. Any thread may use it.
//
// A placement is admitted only when it is seen for the second time, as by TinyLFU's doorkeeper, so
// those that move in every tick take no room. The least recently used one is evicted.
class PlacementCache {
 public:
  struct Stats {
    uint64_t bytes = 0;
    uint64_t hits = 0;
    uint64_t misses = 0;
  };

  explicit PlacementCache(uint64_t max_bytes) : max_bytes_(max_bytes) {}

  // Finds the placement or builds it.
  StatusOr<std::shared_ptr<const IndexedPlacement>> Get(const IndexedMesh& mesh,
                                                        std::span<const Transform> transforms,
                                                        const ReportWork& report = {});

  Stats stats() const;

 private:
  struct Entry {
    uint64_t key;
    std::shared_ptr<const IndexedPlacement> placement;
  };
  using Entries = std::list<Entry>;

  // With two bits for each key, at most one new key in 250 is taken for a known one.
  static constexpr size_t kDoorkeeperBits = size_t{1} << 21;
  static constexpr size_t kDoorkeeperKeys = size_t{1} << 16;

  std::shared_ptr<const IndexedPlacement> Find(uint64_t key);
  void Offer(uint64_t key, const std::shared_ptr<const IndexedPlacement>& placement);
  bool SeenBefore(uint64_t key) TRIHIT_REQUIRES(mutex_);

  const uint64_t max_bytes_;
  std::atomic<uint64_t> hits_ = 0;
  std::atomic<uint64_t> misses_ = 0;

  mutable Mutex mutex_;
  // The most recently used is first.
  Entries entries_ TRIHIT_GUARDED_BY(mutex_);
  std::unordered_map<uint64_t, Entries::iterator> by_key_ TRIHIT_GUARDED_BY(mutex_);
  uint64_t bytes_ TRIHIT_GUARDED_BY(mutex_) = 0;
  // A Bloom filter of the keys that were offered lately. It is cleared when it is full.
  std::vector<bool> doorkeeper_ TRIHIT_GUARDED_BY(mutex_) = std::vector<bool>(kDoorkeeperBits);
  size_t doorkeeper_keys_ TRIHIT_GUARDED_BY(mutex_) = 0;
};

}  // namespace trihit
