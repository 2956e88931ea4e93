#pragma once

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "server/service/service.h"

namespace trihit {

// Every tag on the completion queue points to one of these.
struct Completion {
  std::function<void(bool ok)> handle;
  // Whether this thread also takes the completion that `handle` causes, ahead of the queue. A read
  // sets it, so that the write of its response wakes no second thread.
  bool keeps_thread = false;
};

// The query threads. Each handles completions and, in between, works on slices of long requests.
//
// They share one queue. gRPC lets one thread at a time wait on the sockets, so with a queue each,
// most requests would be read by one thread and answered by another.
class EventLoop {
 public:
  EventLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue, Service& service);

  // Throws std::system_error if a thread cannot be started.
  void Start();

  // Every call must have ended.
  ~EventLoop();

  grpc::ServerCompletionQueue* queue() { return queue_.get(); }

 private:
  void Run(Worker& worker);
  void RunSlice();
  void WakeHelper();

  std::unique_ptr<grpc::ServerCompletionQueue> queue_;
  Service& service_;
  // Threads that found no slice to work on, and may be asleep.
  std::atomic<int> idle_ = 0;
  std::atomic<bool> waking_ = false;
  std::optional<grpc::Alarm> wake_alarm_;
  Completion woken_{[this](bool) { waking_ = false; }};
  std::vector<std::thread> threads_;
};

}  // namespace trihit
