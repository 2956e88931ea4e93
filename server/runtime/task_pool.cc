#include "server/runtime/task_pool.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <exception>

namespace trihit {
namespace {

// A task gets a tenth of a core that it shares with a busy query thread, so it cannot starve.
constexpr int kNiceness = 10;

}  // namespace

TaskPool::~TaskPool() {
  {
    const MutexLock lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  for (std::thread& thread : threads_) thread.join();
}

void TaskPool::RequireThread() {
  const MutexLock lock(mutex_);
  if (threads_.empty()) threads_.emplace_back([this] { Work(); });
}

void TaskPool::PostAll(Tasks tasks) noexcept {
  const MutexLock lock(mutex_);
  posted_ += tasks.size();
  tasks_.splice(tasks_.end(), tasks);
  changed_.notify_all();
  if (stopping_ || threads_.size() >= std::min<uint64_t>(max_threads_, posted_ - ended_)) return;
  try {
    threads_.emplace_back([this] { Work(); });
  } catch (const std::exception&) {
    // The tasks wait for a thread that it has.
  }
}

void TaskPool::Flush() noexcept {
  MutexLock lock(mutex_);
  for (const uint64_t posted = posted_; ended_ < posted;) lock.Wait(task_ended_);
}

void TaskPool::Work() {
  pthread_setname_np(pthread_self(), "trihit-task");
  // On Linux a nice value belongs to one thread.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kNiceness);
  MutexLock lock(mutex_);
  while (true) {
    while (!stopping_ && tasks_.empty()) lock.Wait(changed_);
    if (tasks_.empty()) return;
    Tasks taken;
    taken.splice(taken.end(), tasks_, tasks_.begin());
    {
      const MutexUnlock unlock(mutex_);
      ++running_;
      taken.front()();
      taken.clear();
      --running_;
    }
    ++ended_;
    task_ended_.notify_all();
  }
}

}  // namespace trihit
