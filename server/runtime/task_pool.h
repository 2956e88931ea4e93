#pragma once

#include <atomic>
#include <functional>
#include <list>
#include <thread>
#include <vector>

#include "proto/base/mutex.h"

namespace trihit {

// Threads for slow work that queries must not wait for. They run at a low priority, which the
// threads that they start inherit. Tasks begin in the order posted.
class TaskPool {
 public:
  using Tasks = std::list<std::function<void()>>;

  // Starts threads as they are needed. Once it has one, it does without those that cannot start.
  explicit TaskPool(size_t max_threads) : max_threads_(max_threads) {}

  // Runs the tasks that are left.
  ~TaskPool();

  // Throws std::system_error unless the pool has a thread or can start one.
  void RequireThread();

  // If this throws, for want of a thread or of memory, the task will not run. A task itself must
  // not throw.
  void Post(std::function<void()> task) {
    RequireThread();
    PostAll(Tasks{std::move(task)});
  }
  // After RequireThread this cannot fail, so a destructor may post tasks that were made beforehand.
  void PostAll(Tasks tasks) noexcept;

  // Returns once as many tasks have ended as have been posted by now.
  void Flush() noexcept;

  // Whether a task is running. Takes no lock.
  bool busy() const { return running_ != 0; }

 private:
  void Work();

  const size_t max_threads_;
  Mutex mutex_;
  std::condition_variable changed_;
  std::condition_variable task_ended_;
  Tasks tasks_ TRIHIT_GUARDED_BY(mutex_);
  uint64_t posted_ TRIHIT_GUARDED_BY(mutex_) = 0;
  uint64_t ended_ TRIHIT_GUARDED_BY(mutex_) = 0;
  std::atomic<int> running_ = 0;
  bool stopping_ TRIHIT_GUARDED_BY(mutex_) = false;
  std::vector<std::thread> threads_;
};

}  // namespace trihit
