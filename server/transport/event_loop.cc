#include "server/transport/event_loop.h"

#include <pthread.h>

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

// About 200 us: the longest that a new request waits for a thread that is busy with a long one.
constexpr int64_t kSliceWork = 20'000;
// However many completions wait, the sockets are polled and a slice is run this often.
constexpr std::chrono::microseconds kLongestRun(500);
// One thread would finish fewer items before a second one had woken.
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
  grpc::CompletionQueue empty_queue;
  Clock::duration handling{};
  const Completion* completion = nullptr;
  void* tag = nullptr;
  bool ok = false;
  bool idle = false;
  gpr_timespec deadline{};
  const auto take_turn = [&] {
    if (completion != nullptr) {
      const Clock::time_point start = Clock::now();
      completion->handle(ok);
      handling += Clock::now() - start;
    }
    if (completion == nullptr || handling >= kLongestRun) {
      // gRPC polls the sockets only for an empty queue, and ours is never empty while a client's
      // pipelined requests are buffered.
      if (completion != nullptr) empty_queue.AsyncNext(&tag, &ok, Now());
      handling = {};
      RunSlice();
    }
    // While slices wait, a thread may sleep only if another is awake to run them.
    idle = idle_++ < service_.ReservedThreads() || service_.slices.waiting_items() == 0;
    if (!idle) --idle_;
    deadline = idle ? Never() : Now();
  };
  while (true) {
    const bool keep = completion != nullptr && completion->keeps_thread;
    if (!keep) take_turn();
    // DoThenAsyncNext reads the deadline after the turn has set it.
    const auto next = keep ? queue_->DoThenAsyncNext(take_turn, &tag, &ok, deadline)
                           : queue_->AsyncNext(&tag, &ok, deadline);
    if (idle) --idle_;
    if (next == grpc::CompletionQueue::SHUTDOWN) return;
    completion = next == grpc::CompletionQueue::GOT_EVENT ? static_cast<Completion*>(tag) : nullptr;
  }
}

void EventLoop::RunSlice() {
  if (service_.slices.waiting_items() == 0) return;
  WakeHelper();
  service_.slices.RunSlice(kSliceWork);
  // A game thread that has woken on this core would otherwise wait for the kernel's next tick.
  std::this_thread::yield();
}

void EventLoop::WakeHelper() {
  if (idle_ <= service_.ReservedThreads() || service_.slices.waiting_items() < kItemsWorthSharing)
    return;
  if (waking_.exchange(true)) return;
  wake_alarm_ = std::make_unique<grpc::Alarm>();
  wake_alarm_->Set(queue_.get(), Now(), &woken_);
}

}  // namespace trihit
