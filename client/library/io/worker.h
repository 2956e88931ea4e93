#pragma once

#include <functional>
#include <memory>
#include <thread>

namespace trihit::internal {

// Runs jobs that may block, in order, on a thread that starts with the first of them.
class Worker {
 public:
  // `name` is the thread's, and must outlive it.
  explicit Worker(const char* name);
  // Drops the jobs that have not begun. One that is stuck is left to end by itself, so a job must
  // own all that it uses.
  ~Worker();

  // Only one thread at a time may call it.
  void Post(std::function<void()> job);

 private:
  struct Shared;

  const char* name_;
  std::shared_ptr<Shared> shared_;
  std::thread thread_;
};

}  // namespace trihit::internal
