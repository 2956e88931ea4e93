#include "server/index/build_threads.h"

#include <future>

namespace trihit {

void BuildThreads::RunBoth(const std::function<void()>& first,
                           const std::function<void()>& second) {
  if (--spare_threads_ < 0) {
    ++spare_threads_;
    first();
    second();
    return;
  }
  // The job that finishes first returns its thread, so that the other can fork again.
  std::atomic<bool> one_finished = false;
  const auto run = [&](const std::function<void()>& job) {
    job();
    if (!one_finished.exchange(true)) ++spare_threads_;
  };
  // The job is deferred to this thread if the system cannot start another.
  std::future<void> other = std::async(std::launch::async | std::launch::deferred, run, second);
  run(first);
  other.get();
}

}  // namespace trihit
