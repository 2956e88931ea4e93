#pragma once

#include <atomic>
#include <functional>

namespace trihit {

// The threads that one build may use, and whether it is still wanted.
class BuildThreads {
 public:
  // `threads` includes the caller's. `cancelled` may be null.
  BuildThreads(int threads, const std::atomic<bool>* cancelled)
      : spare_threads_(threads - 1), cancelled_(cancelled) {}

  // Runs both, at the same time if a thread is to spare.
  void RunBoth(const std::function<void()>& first, const std::function<void()>& second);

  // Once this is true, a builder may stop and return an incomplete result.
  bool cancelled() const {
    return cancelled_ != nullptr && cancelled_->load(std::memory_order_relaxed);
  }

 private:
  std::atomic<int> spare_threads_;
  const std::atomic<bool>* cancelled_;
};

}  // namespace trihit
