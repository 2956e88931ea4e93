#include "client/library/io/worker.h"

#include <pthread.h>

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>

namespace trihit::internal {

struct Worker::Shared {
  void Serve() {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return stopping || !jobs.empty(); });
      if (stopping) break;
      std::function<void()> job = std::move(jobs.front());
      jobs.pop_front();
      lock.unlock();
      job();
      job = nullptr;
      lock.lock();
    }
    stopped = true;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::deque<std::function<void()>> jobs;
  bool stopping = false;
  bool stopped = false;
};

Worker::Worker(const char* name) : name_(name), shared_(std::make_shared<Shared>()) {}

Worker::~Worker() {
  if (!thread_.joinable()) return;
  constexpr std::chrono::milliseconds kStopTimeout(50);
  std::unique_lock lock(shared_->mutex);
  shared_->stopping = true;
  shared_->changed.notify_all();
  const bool stopped =
      shared_->changed.wait_for(lock, kStopTimeout, [&] { return shared_->stopped; });
  lock.unlock();
  stopped ? thread_.join() : thread_.detach();
}

void Worker::Post(std::function<void()> job) {
  if (!thread_.joinable()) {
    thread_ = std::thread([shared = shared_, name = name_] {
      pthread_setname_np(pthread_self(), name);
      shared->Serve();
    });
  }
  const std::lock_guard lock(shared_->mutex);
  shared_->jobs.push_back(std::move(job));
  shared_->changed.notify_all();
}

}  // namespace trihit::internal
