#include "server/scheduling/slice_queue.h"

#include <algorithm>
#include <utility>

namespace trihit {
namespace {

// A slice seldom finishes more searches than this.
constexpr size_t kMaxRangeSteps = 16;

// A line that has stood for less than this is a burst, whose pace says little.
constexpr std::chrono::milliseconds kLongestBurst(20);
// A longer gap between two calls means that the whole process has stalled.
constexpr std::chrono::milliseconds kLongestGap(2);
// The pace is measured over about this long.
constexpr std::chrono::milliseconds kPaceWindow(200);

}  // namespace

Status SliceQueue::Push(Job job, Range steps, Clock::time_point now) {
  const size_t level = LevelFor(job.expected_work);
  Entries added;
  Entry& entry = added.emplace_back(Entry{std::move(job), {}, level});
  // Each thread gives back at most one range, so working on it allocates nothing.
  entry.waiting.reserve(std::min(threads_ + 1, steps.last - steps.first));
  entry.waiting.push_back(steps);

  const MutexLock lock(mutex_);
  CountBusyTime(now);
  if (!entry.job.goes_first) {
    if (Status status = entry.job.check(now + levels_[level].ExpectedStay()); !status.ok())
      return status;
  }
  next_deadline_ = std::min(next_deadline_, entry.job.deadline);
  waiting_steps_ += steps.last - steps.first;
  Join(added, added.begin(), entry.job.goes_first);
  return {};
}

void SliceQueue::RunSlice(Slice slice, Clock::time_point now) {
  Entries ended;
  MutexLock lock(mutex_);
  CountBusyTime(now);
  if (now >= next_deadline_) ExpireOverdue(now, ended);
  // Late jobs are told so before anything else is done.
  if (const auto next = ended.empty() ? NextInTurn() : std::nullopt) {
    const auto entry = *next;
    while (!slice.spent() && !entry->waiting.empty()) Work(entry, slice, now);
    if (!entry->waiting.empty()) Demote(entry, now);
    if (entry->waiting.empty() && entry->workers == 0) Leave(entry, ended);
  }
  lock.Unlock();
  for (Entry& entry : ended) entry.job.finish(std::move(entry.status));
}

// By Little's law, from the pace at which the level has lately served its jobs.
SliceQueue::Clock::duration SliceQueue::Level::ExpectedStay() const {
  if (entries.empty() || busy < kLongestBurst) return {};
  const double spans = static_cast<double>(entries.size() + 1) / (served + 1);
  return std::chrono::duration_cast<Clock::duration>(busy * spans);
}

void SliceQueue::CountBusyTime(Clock::time_point now) {
  if (now <= counted_until_) return;
  const auto gap = std::min<Clock::duration>(now - std::exchange(counted_until_, now), kLongestGap);
  for (Level& level : levels_) {
    level.busy += gap;
    if (level.busy > kPaceWindow && level.served > 2) {
      level.busy /= 2;
      level.served /= 2;
    }
  }
}

size_t SliceQueue::LevelFor(int64_t work) {
  size_t level = 0;
  for (int64_t limit = kSliceWork; work >= limit && level + 1 < kLevels; limit *= 8) ++level;
  return level;
}

void SliceQueue::Join(Entries& from, Entries::iterator entry, bool at_front) {
  Level& level = levels_[entry->level];
  if (level.size++ == 0) {
    level.busy = {};
    level.served = 0;
  }
  ++job_count_;
  level.entries.splice(at_front ? level.entries.begin() : level.entries.end(), from, entry);
}

void SliceQueue::Leave(Entries::iterator entry, Entries& to) {
  Level& level = levels_[entry->level];
  if (entry->status.ok() && !entry->job.goes_first) ++level.served;
  --level.size;
  --job_count_;
  to.splice(to.end(), level.entries, entry);
}

void SliceQueue::ExpireOverdue(Clock::time_point now, Entries& ended) {
  next_deadline_ = Clock::time_point::max();
  for (Level& level : levels_) {
    for (auto next = level.entries.begin(); next != level.entries.end();) {
      const auto entry = next++;
      if (entry->job.deadline > now) {
        next_deadline_ = std::min(next_deadline_, entry->job.deadline);
      } else {
        FailUnless(entry->job.check(now), *entry);
        if (entry->workers == 0) Leave(entry, ended);
      }
    }
  }
}

// The jobs that it passes over are wholly in other threads' hands, so they are few.
std::optional<SliceQueue::Entries::iterator> SliceQueue::NextInTurn() {
  for (size_t tried = 0; tried < kLevels; ++tried) {
    Entries& entries = levels_[next_level_++ % kLevels].entries;
    const auto entry =
        std::ranges::find_if(entries, [](const Entry& each) { return !each.waiting.empty(); });
    if (entry != entries.end()) return entry;
  }
  return std::nullopt;
}

// Ranges shrink towards the end of a job, so that its threads finish together.
void SliceQueue::Work(Entries::iterator entry, Slice& slice, Clock::time_point now) {
  Range& from = entry->waiting.back();
  const size_t count = std::clamp<size_t>((from.last - from.first) / threads_, 1, kMaxRangeSteps);
  const Range range{from.first, from.first + count};
  from.first = range.last;
  if (from.first == from.last) entry->waiting.pop_back();
  waiting_steps_ -= count;

  const int64_t work = slice.work;
  Status status;
  StatusOr<size_t> next = range.first;
  ++entry->workers;
  {
    const MutexUnlock unlock(mutex_);
    status = entry->job.check(now);
    if (status.ok()) next = entry->job.run(range, slice);
  }
  --entry->workers;
  entry->work_done += work - slice.work;
  FailUnless(std::move(status), *entry);
  FailUnless(next.status(), *entry);
  if (!entry->status.ok() || *next == range.last) return;
  entry->waiting.push_back({*next, range.last});
  waiting_steps_ += range.last - *next;
}

void SliceQueue::Demote(Entries::iterator entry, Clock::time_point now) {
  const size_t level = LevelFor(entry->work_done);
  if (level <= entry->level) return;
  Entries moving;
  Leave(entry, moving);
  entry->level = level;
  entry->job.goes_first = false;
  FailUnless(entry->job.check(now + levels_[level].ExpectedStay()), *entry);
  Join(moving, entry, /*at_front=*/false);
}

void SliceQueue::FailUnless(Status status, Entry& entry) {
  if (status.ok() || !entry.status.ok()) return;
  entry.status = std::move(status);
  for (const Range& range : entry.waiting) waiting_steps_ -= range.last - range.first;
  entry.waiting.clear();
}

}  // namespace trihit
