#include "server/transport/event_loop.h"

#include <pthread.h>

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

// However many completions wait, the sockets are polled and a slice is run this often.
constexpr std::chrono::microseconds kLongestRun(500);
// gRPC reads one socket in a poll, and that may complete nothing. So it takes this many empty polls
// in a row to show that nothing is left to read.
constexpr int kEmptyPolls = 3;
// One thread would finish a single search before a second one had woken.
constexpr size_t kStepsWorthSharing = 2;

gpr_timespec Now() { return gpr_inf_past(GPR_CLOCK_MONOTONIC); }
gpr_timespec Never() { return gpr_inf_future(GPR_CLOCK_MONOTONIC); }

}  // namespace

EventLoop::EventLoop(std::unique_ptr<grpc::ServerCompletionQueue> queue, Service& service)
    : queue_(std::move(queue)), service_(service) {
  threads_.reserve(service.workers.size());
}

void EventLoop::Start() {
  for (const std::unique_ptr<Worker>& worker : service_.workers) {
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
  // The time spent on completions since the last slice, or since nothing was left to read.
  Clock::duration handling{};
  int empty_polls = 0;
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
    empty_polls = completion == nullptr ? empty_polls + 1 : 0;
    if (empty_polls >= kEmptyPolls || handling >= kLongestRun) {
      // gRPC polls the sockets only for an empty queue, and ours is never empty while a client's
      // pipelined requests are buffered.
      if (completion != nullptr) empty_queue.AsyncNext(&tag, &ok, Now());
      worker.has_backlog = completion != nullptr;
      handling = {};
      empty_polls = 0;
      RunSlice();
    }
    // A wait that may sleep does not show whether anything was left to read, so some may not.
    const bool looks_for_backlog = worker.has_backlog || handling >= kLongestRun / 2;
    // While slices wait, a thread may sleep only if another is awake to run them.
    idle = (idle_++ < service_.ReservedThreads() || service_.slices.waiting_steps() == 0) &&
           !looks_for_backlog;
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
  if (service_.slices.waiting_steps() == 0) return;
  WakeHelper();
  service_.slices.RunSlice(Slice::Of(kSliceTime), Clock::now());
  // A game thread that has woken on this core would otherwise wait for the kernel's next tick.
  std::this_thread::yield();
}

void EventLoop::WakeHelper() {
  if (idle_ <= service_.ReservedThreads() || service_.slices.waiting_steps() < kStepsWorthSharing)
    return;
  if (waking_.exchange(true)) return;
  try {
    wake_alarm_.emplace().Set(queue_.get(), Now(), &woken_);
  } catch (const std::bad_alloc&) {
    waking_ = false;
  }
}

}  // namespace trihit
