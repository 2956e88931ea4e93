#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <list>
#include <vector>

#include "proto/base/mutex.h"
#include "trihit/status.h"

namespace trihit {

// Long jobs, worked on in short slices by threads that have other things to do in between. Jobs
// take turns, and several threads may share one. Any thread may call any method.
class SliceQueue {
 public:
  struct Range {
    size_t first = 0;
    size_t last = 0;
  };

  struct Job {
    // Spends `work` on the range, and returns the first item that is left. Threads call this
    // concurrently, on disjoint ranges.
    std::function<size_t(Range, int64_t& work)> run;
    // Called before each run. A failure ends the job.
    std::function<Status()> check;
    // Called once, from RunSlice, when no thread is in `run` or `check` any more. It may push
    // another job.
    std::function<void(Status)> finish;
  };

  // `threads` is how many threads call RunSlice.
  explicit SliceQueue(int threads) : threads_(threads) {}

  // `items` must not be empty.
  void Push(Job job, Range items);

  // How many items no thread has taken. Takes no lock, and sees each Push that has returned.
  size_t waiting_items() const { return waiting_items_; }

  // Works until `work` is spent, a job has ended or nothing waits.
  void RunSlice(int64_t work);

 private:
  struct Entry {
    Job job;
    std::vector<Range> waiting;
    int workers = 0;
    Status status = {};
  };
  using Entries = std::list<Entry>;

  Range Take(Entries::iterator entry) TRIHIT_REQUIRES(mutex_);
  void GiveBack(Entries::iterator entry, Range range) TRIHIT_REQUIRES(mutex_);
  void Abandon(Entries::iterator entry, Status failure) TRIHIT_REQUIRES(mutex_);

  const size_t threads_;
  Mutex mutex_;
  // Jobs in `ready_` have items waiting and are served round robin. Those in `taken_` have none.
  Entries ready_ TRIHIT_GUARDED_BY(mutex_);
  Entries taken_ TRIHIT_GUARDED_BY(mutex_);
  std::atomic<size_t> waiting_items_ = 0;
};

}  // namespace trihit
