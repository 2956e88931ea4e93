#include "server/store/placement_cache.h"

// Forced inlining does not compile under g++ -Og.
#define XXH_NO_INLINE_HINTS 1
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace trihit {
namespace {

// The engine's unit of work is about 10 ns.
constexpr int64_t kWorkToFindInstance = 1;

// This adds the nodes of the list and the map, and the headers of the allocations.
uint64_t CachedBytes(const IndexedPlacement& placement) { return placement.bytes() + 256; }

}  // namespace

StatusOr<std::shared_ptr<const IndexedPlacement>> PlacementCache::Get(
    const IndexedMesh& mesh, std::span<const Transform> transforms, const ReportWork& report) {
  const uint64_t key =
      XXH3_64bits_withSeed(transforms.data(), transforms.size_bytes(), mesh.info().version);
  if (!GoesOn(report, kWorkToFindInstance * std::ssize(transforms))) return GaveUp();
  // Two placements may have the same key, so the bytes decide.
  if (auto found = Find(key); found != nullptr && found->Matches(mesh, transforms)) {
    ++hits_;
    return found;
  }
  ++misses_;
  auto built = IndexedPlacement::Build(mesh, transforms, report);
  if (built.ok() && CachedBytes(**built) <= max_bytes_) Offer(key, *built);
  return built;
}

PlacementCache::Stats PlacementCache::stats() const {
  const MutexLock lock(mutex_);
  return {bytes_, hits_, misses_};
}

std::shared_ptr<const IndexedPlacement> PlacementCache::Find(uint64_t key) {
  const MutexLock lock(mutex_);
  const auto found = by_key_.find(key);
  if (found == by_key_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->placement;
}

void PlacementCache::Offer(uint64_t key, const std::shared_ptr<const IndexedPlacement>& placement) {
  // These are freed after the lock is released.
  Entries evicted;
  const MutexLock lock(mutex_);
  if (!SeenBefore(key) || by_key_.contains(key)) return;
  // Both allocations come first, so that running out of memory changes nothing.
  Entries added = {{key, placement}};
  by_key_.emplace(key, added.begin());
  entries_.splice(entries_.begin(), added);
  bytes_ += CachedBytes(*placement);
  while (bytes_ > max_bytes_) {
    bytes_ -= CachedBytes(*entries_.back().placement);
    by_key_.erase(entries_.back().key);
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
}

bool PlacementCache::SeenBefore(uint64_t key) {
  const size_t first = key % kDoorkeeperBits;
  const size_t second = (key >> 32) % kDoorkeeperBits;
  if (doorkeeper_[first] && doorkeeper_[second]) return true;
  if (++doorkeeper_keys_ % kDoorkeeperKeys == 0) doorkeeper_.assign(kDoorkeeperBits, false);
  doorkeeper_[first] = true;
  doorkeeper_[second] = true;
  return false;
}

}  // namespace trihit
