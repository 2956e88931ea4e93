#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <thread>
#include <vector>
#include "proto/base/mutex.h"

namespace trihit {

// Threads for slow work that queries must not wait for. They run at a low priority, which the
// threads that they start inherit. Tasks begin in the order posted.
class TaskPool {
 public:
  // Starts threads only as they are needed.
  explicit TaskPool(size_t max_threads) : max_threads_(max_threads) {}

  // Runs the tasks that are left.
  ~TaskPool();

  // If this throws, for want of a thread or of memory, the task will not run.
  void Post(std::function<void()> task);

  // Returns once a thread has reached the end of the queue as it is now. With one thread, all tasks
  // posted so far have then ended.
  void Flush();

  // Whether a task is running. Takes no lock.
  bool busy() const { return running_ != 0; }

 private:
  void Work();

  const size_t max_threads_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_ TRIHIT_GUARDED_BY(mutex_);
  size_t idle_ TRIHIT_GUARDED_BY(mutex_) = 0;
  std::atomic<int> running_ = 0;
  bool stopping_ TRIHIT_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_;
};

}  // namespace trihit
