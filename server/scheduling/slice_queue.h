#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <optional>
#include <vector>

#include "proto/base/mutex.h"
#include "server/scheduling/slice.h"
#include "trihit/status.h"

namespace trihit {

// Jobs that are worked on in slices, by threads that have other things to do in between. Several
// threads may share a job, and any thread may call any method.
//
// It is a multilevel feedback queue. Jobs of about the same length share a level and are finished
// in turn, since taking turns would make them all late. The levels do take turns, so no job waits
// for a much longer one. A job that outgrows its level moves to the next.
class SliceQueue {
 public:
  using Clock = Slice::Clock;

  struct Range {
    size_t first = 0;
    size_t last = 0;
  };

  // None of these functions may throw.
  struct Job {
    // Spends the slice on the range, and returns the first step that is left. Threads call this
    // concurrently, on disjoint ranges.
    std::function<StatusOr<size_t>(Range, Slice&)> run;
    // A failure ends the job. On joining a level it is told when it is likely to be finished. It
    // is told the present time before each run, and at its deadline, when it must fail.
    std::function<Status(Clock::time_point)> check;
    // Called once, from RunSlice, when no thread is in `run` or `check` any more. It may push
    // another job.
    std::function<void(Status)> finish;
    int64_t expected_work = 0;
    Clock::time_point deadline = Clock::time_point::max();
    // Whether it is the sequel of a job that has waited its turn already.
    bool goes_first = false;
  };

  // `threads` is how many threads call RunSlice.
  explicit SliceQueue(int threads) : threads_(threads) {}

  // `steps` must not be empty. If the job's check fails, that is returned and the job is dropped.
  Status Push(Job job, Range steps, Clock::time_point now);

  // Works on one job, until the slice is spent or the job has no more steps to give.
  void RunSlice(Slice slice, Clock::time_point now);

  // These take no lock, and see each Push that has returned.

  // How many steps no thread has taken.
  size_t waiting_steps() const { return waiting_steps_; }
  size_t job_count() const { return job_count_; }
  // Whether a job of this length would have to wait for others.
  bool HasLineFor(int64_t work) const { return levels_[LevelFor(work)].size != 0; }

 private:
  struct Entry {
    Job job;
    // The last is taken first.
    std::vector<Range> waiting;
    size_t level = 0;
    int64_t work_done = 0;
    int workers = 0;
    Status status = {};
  };
  using Entries = std::list<Entry>;

  struct Level {
    // Returns how long a job that joins now is likely to stay.
    Clock::duration ExpectedStay() const;

    Entries entries;
    std::atomic<size_t> size = 0;
    // It has served this many jobs in this time, without having been empty.
    Clock::duration busy{};
    double served = 0;
  };

  // The first level is for jobs of one slice, and each of the others for eight times as much.
  static constexpr size_t kLevels = 6;
  static size_t LevelFor(int64_t work);

  void CountBusyTime(Clock::time_point now) TRIHIT_REQUIRES(mutex_);
  void Join(Entries& from, Entries::iterator entry, bool at_front) TRIHIT_REQUIRES(mutex_);
  void Leave(Entries::iterator entry, Entries& to) TRIHIT_REQUIRES(mutex_);
  void ExpireOverdue(Clock::time_point now, Entries& ended) TRIHIT_REQUIRES(mutex_);
  std::optional<Entries::iterator> NextInTurn() TRIHIT_REQUIRES(mutex_);
  void Work(Entries::iterator entry, Slice& slice, Clock::time_point now) TRIHIT_REQUIRES(mutex_);
  void Demote(Entries::iterator entry, Clock::time_point now) TRIHIT_REQUIRES(mutex_);
  void FailUnless(Status status, Entry& entry) TRIHIT_REQUIRES(mutex_);

  const size_t threads_;
  Mutex mutex_;
  // The mutex guards all of a level but its size.
  std::array<Level, kLevels> levels_;
  size_t next_level_ TRIHIT_GUARDED_BY(mutex_) = 0;
  Clock::time_point counted_until_ TRIHIT_GUARDED_BY(mutex_);
  // No job's deadline is earlier.
  Clock::time_point next_deadline_ TRIHIT_GUARDED_BY(mutex_) = Clock::time_point::max();
  std::atomic<size_t> waiting_steps_ = 0;
  std::atomic<size_t> job_count_ = 0;
};

}  // namespace trihit
