#include "server/scheduling/slice_queue.h"

#include <algorithm>

namespace trihit {
namespace {

// A smaller range would not be worth the lock, and a slice seldom finishes a larger one.
constexpr size_t kMinRangeItems = 128;
constexpr size_t kMaxRangeItems = 4096;

}  // namespace

void SliceQueue::Push(Job job, Range items) {
  const MutexLock lock(mutex_);
  GiveBack(taken_.insert(taken_.end(), {std::move(job)}), items);
}

void SliceQueue::RunSlice(int64_t work) {
  MutexLock lock(mutex_);
  while (work > 0 && !ready_.empty()) {
    const auto entry = ready_.begin();
    Range range = Take(entry);
    ++entry->workers;
    Status status;
    {
      const MutexUnlock unlock(mutex_);
      status = entry->job.check();
      if (status.ok()) range.first = entry->job.run(range, work);
    }
    --entry->workers;
    if (!status.ok()) Abandon(entry, std::move(status));
    if (entry->status.ok() && range.first < range.last) GiveBack(entry, range);
    if (entry->waiting.empty() && entry->workers == 0) {
      Entries finished;
      finished.splice(finished.end(), taken_, entry);
      lock.Unlock();
      return entry->job.finish(std::move(entry->status));
    }
  }
}

// Ranges shrink towards the end of a job, so that its threads finish together.
SliceQueue::Range SliceQueue::Take(Entries::iterator entry) {
  Range& from = entry->waiting.back();
  const size_t size = from.last - from.first;
  const size_t count = std::min(size, std::clamp(size / threads_, kMinRangeItems, kMaxRangeItems));
  const Range range{from.first, from.first + count};
  from.first = range.last;
  if (count == size) entry->waiting.pop_back();
  waiting_items_ -= count;
  Entries& queue = entry->waiting.empty() ? taken_ : ready_;
  queue.splice(queue.end(), ready_, entry);
  return range;
}

void SliceQueue::GiveBack(Entries::iterator entry, Range range) {
  if (entry->waiting.empty()) ready_.splice(ready_.end(), taken_, entry);
  entry->waiting.push_back(range);
  waiting_items_ += range.last - range.first;
}

void SliceQueue::Abandon(Entries::iterator entry, Status failure) {
  entry->status = std::move(failure);
  if (entry->waiting.empty()) return;
  for (const Range& range : entry->waiting) waiting_items_ -= range.last - range.first;
  entry->waiting.clear();
  taken_.splice(taken_.end(), ready_, entry);
}

}  // namespace trihit
