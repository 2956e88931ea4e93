#include "server/runtime/task_pool.h"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <future>
#include <utility>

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

void TaskPool::Post(std::function<void()> task) {
  const MutexLock lock(mutex_);
  // The thread comes first, so that a failure to start it leaves no task behind.
  if (tasks_.size() >= idle_ && threads_.size() < max_threads_ && !stopping_) {
    threads_.emplace_back([this] { Work(); });
  }
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void TaskPool::Flush() {
  const auto reached = std::make_shared<std::promise<void>>();
  const std::future<void> future = reached->get_future();
  Post([reached] { reached->set_value(); });
  future.wait();
}

void TaskPool::Work() {
  pthread_setname_np(pthread_self(), "trihit-task");
  // On Linux a nice value belongs to one thread.
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kNiceness);
  MutexLock lock(mutex_);
  while (true) {
    ++idle_;
    while (!stopping_ && tasks_.empty()) lock.Wait(changed_);
    --idle_;
    if (tasks_.empty()) return;
    std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    const MutexUnlock unlock(mutex_);
    ++running_;
    std::exchange(task, nullptr)();
    --running_;
  }
}

}  // namespace trihit
