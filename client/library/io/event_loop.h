// One completion queue, run by one thread at a time, called the driver. The driver is a caller that
// is waiting anyway or, if there is none, the I/O thread. Only the driver uses streams and pools,
// so they need no locks.

#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <thread>
#include <vector>

#include "client/library/io/clock.h"
#include "client/library/io/spin_budget.h"
#include "client/library/io/worker.h"
#include "proto/base/mutex.h"

namespace grpc {
class Alarm;
class CompletionQueue;
}  // namespace grpc

namespace trihit::internal {

using Task = std::function<void()>;

// Something that happens once, and that one thread may wait for.
class Event {
 public:
  bool happened() const { return happened_.load(std::memory_order_acquire); }

 private:
  friend class EventLoop;

  std::atomic<bool> happened_ = false;
  std::condition_variable wake_waiter_;
};

// The tag of an operation on EventLoop::queue(). Called with gRPC's `ok`.
using Completion = std::function<void(bool)>;

class EventLoop : public std::enable_shared_from_this<EventLoop> {
 public:
  using Timers = std::multimap<TimePoint, Task>;

  EventLoop();
  ~EventLoop();

  // Starts the I/O thread, which keeps the loop alive until after Stop().
  void Start();
  // Call once every pool is closed. Does not wait for operations that the network holds up.
  void Stop();
  bool OnIoThread() const { return std::this_thread::get_id() == io_thread_id_; }

  // Any thread may call these.

  // Has the driver run `task`, and keeps I/O going until the matching Signal(). A caller that goes
  // on to Await() passes `will_await`, which saves waking the I/O thread.
  void Begin(Task task, bool will_await);
  // Marks `event` as happened. Call it once for each Begin().
  void Signal(Event& event);
  // Drives until `event` happens or `until` comes, and says whether it happened.
  bool Await(Event& event, TimePoint until);
  // Runs `callback` on the I/O thread while that is not driving, or here if it has stopped.
  void PostCallback(Task callback);

  // Only the driver may call these.

  grpc::CompletionQueue& queue() { return *queue_; }
  // Counts an operation on queue(), which must complete before the loop can end.
  void* Tag(Completion& completion);
  Timers::iterator StartTimer(TimePoint time, Task task);
  void CancelTimer(Timers::iterator timer) { timers_.erase(timer); }

  // Name lookups can hang for seconds, so they do not share a thread with anything else.
  enum class BlockingJob { kLookUp, kDial };
  // Runs `job` on a worker thread. The driver then runs the task that it returns.
  void Offload(BlockingJob kind, std::function<Task()> job);

 private:
  enum class Driver { kNone, kCaller, kIoThread };
  enum class Phase { kRunning, kStopping, kStopped };
  // Which sleeper to wake. It is chosen under the lock and woken after the lock is released, so
  // that it need not wait for the lock.
  enum class Wakeup { kNone, kPoller, kIoThread };

  void Serve();
  bool Drive(TimePoint until) TRIHIT_REQUIRES(mutex_);
  bool Complete(TimePoint until);
  void RunDueTimers();
  Wakeup Post(Task task, bool will_await) TRIHIT_REQUIRES(mutex_);
  Wakeup IoThreadWakeup() TRIHIT_REQUIRES(mutex_);
  Wakeup PollerWakeup() TRIHIT_REQUIRES(mutex_);
  void Wake(Wakeup wakeup);

  // Only the driver uses these.
  std::unique_ptr<grpc::CompletionQueue> queue_;
  std::vector<Task> running_tasks_;
  Timers timers_;
  size_t operations_ = 0;
  std::optional<Worker> lookup_worker_{std::in_place, "trihit-lookup"};
  std::optional<Worker> dial_worker_{std::in_place, "trihit-dial"};

  std::thread io_thread_;
  std::thread::id io_thread_id_;
  std::vector<Task> running_callbacks_;

  Mutex mutex_;
  std::condition_variable wake_io_thread_;
  std::condition_variable io_thread_ended_;
  std::vector<Task> tasks_ TRIHIT_GUARDED_BY(mutex_);
  std::vector<Task> callbacks_ TRIHIT_GUARDED_BY(mutex_);
  // What the threads in Await() wait for. While there are any, the I/O thread does not drive.
  std::vector<Event*> awaited_ TRIHIT_GUARDED_BY(mutex_);
  // The number of Begin() calls whose Signal() is still to come.
  size_t unfinished_ TRIHIT_GUARDED_BY(mutex_) = 0;
  // An idle I/O thread does not drive until this time, so that the next caller can at once.
  TimePoint left_to_callers_until_ TRIHIT_GUARDED_BY(mutex_);
  SpinBudget spin_budget_ TRIHIT_GUARDED_BY(mutex_);
  Driver driver_ TRIHIT_GUARDED_BY(mutex_) = Driver::kNone;
  bool polling_ TRIHIT_GUARDED_BY(mutex_) = false;
  std::unique_ptr<grpc::Alarm> interrupt_;
  bool interrupt_pending_ TRIHIT_GUARDED_BY(mutex_) = false;
  Phase phase_ TRIHIT_GUARDED_BY(mutex_) = Phase::kRunning;
};

}  // namespace trihit::internal
