#include "server/rpc/event_loop.h"

#include <pthread.h>

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

// About 200 us: the longest that a new request waits for a thread that is busy with a long one.
constexpr int64_t kSliceWork = 20'000;
// However many completions wait, the sockets and the long requests get their turn this often.
constexpr std::chrono::microseconds kLongestRun(500);
// Fewer are done before a second thread is awake.
constexpr size_t kItemsWorthSharing = 256;

gpr_timespec Now() { return gpr_inf_past(GPR_CLOCK_MONOTONIC); }
gpr_timespec Never() { return gpr_inf_future(GPR_CLOCK_MONOTONIC); }

}  // namespace

EventLoop::EventLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue, Service& service)
    : queue_(std::move(queue)), service_(service) {
  for (const std::unique_ptr<Worker>& worker : service.workers) {
    threads_.emplace_back([this, &worker] { Run(*worker); });
  }
}

EventLoop::~EventLoop() {
  // Claims the alarm for good, so that no thread sets it on a queue that is shut down.
  while (waking_.exchange(true)) std::this_thread::yield();
  queue_->Shutdown();
  for (std::thread& thread : threads_) thread.join();
}

void EventLoop::Run(Worker& worker) {
  pthread_setname_np(pthread_self(), "trihit-query");
  worker.MakeCurrent();
  SliceQueue& slices = service_.slices;
  grpc::CompletionQueue empty_queue;
  Clock::duration handling{};
  while (true) {
    void* tag = nullptr;
    bool ok = false;
    const bool idle = slices.waiting_items() == 0;
    if (idle) ++idle_;
    const auto next = queue_->AsyncNext(&tag, &ok, idle ? Never() : Now());
    if (idle) --idle_;
    if (next == grpc::CompletionQueue::SHUTDOWN) return;
    if (next == grpc::CompletionQueue::GOT_EVENT) {
      const Clock::time_point start = Clock::now();
      (*static_cast<Completion*>(tag))(ok);
      handling += Clock::now() - start;
      if (handling < kLongestRun) continue;
      // gRPC reads the sockets only for a queue that is empty, which ours never is while a client's
      // requests, sent ahead, lie buffered.
      empty_queue.AsyncNext(&tag, &ok, Now());
    }
    handling = {};
    if (slices.waiting_items() == 0) continue;
    WakeHelper();
    slices.RunSlice(kSliceWork);
  }
}

void EventLoop::WakeHelper() {
  if (idle_ == 0 || service_.slices.waiting_items() < kItemsWorthSharing) return;
  if (waking_.exchange(true)) return;
  wake_alarm_ = std::make_unique<grpc::Alarm>();
  wake_alarm_->Set(queue_.get(), Now(), &woken_);
}

}  // namespace trihit
