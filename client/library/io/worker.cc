#include "client/library/io/worker.h"

#include <pthread.h>

#include <deque>
#include <utility>

#include "client/library/io/clock.h"
#include "proto/base/mutex.h"

namespace trihit::internal {

struct Worker::Shared {
  void Serve() {
    MutexLock lock(mutex);
    while (true) {
      while (!stopping && jobs.empty()) lock.Wait(changed);
      if (stopping) break;
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      const MutexUnlock unlock(mutex);
      std::exchange(job, nullptr)();
    }
    stopped = true;
    changed.notify_all();
  }

  Mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> jobs TRIHIT_GUARDED_BY(mutex);
  bool stopping TRIHIT_GUARDED_BY(mutex) = false;
  bool stopped TRIHIT_GUARDED_BY(mutex) = false;
};

Worker::Worker(const char* name) : name_(name), shared_(std::make_shared<Shared>()) {}

Worker::~Worker() {
  if (!thread_.joinable()) return;
  const TimePoint deadline = DeadlineAfter(std::chrono::milliseconds(50));
  MutexLock lock(shared_->mutex);
  shared_->stopping = true;
  shared_->changed.notify_all();
  while (!shared_->stopped && Clock::now() < deadline) lock.Wait(shared_->changed, deadline);
  const bool stopped = shared_->stopped;
  lock.Unlock();
  stopped ? thread_.join() : thread_.detach();
}

void Worker::Post(std::function<void()> job) {
  if (!thread_.joinable()) {
    thread_ = std::thread([shared = shared_, name = name_] {
      pthread_setname_np(pthread_self(), name);
      shared->Serve();
    });
  }
  const MutexLock lock(shared_->mutex);
  shared_->jobs.push_back(std::move(job));
  shared_->changed.notify_all();
}

}  // namespace trihit::internal
