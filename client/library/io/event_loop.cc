#include "client/library/io/event_loop.h"

#include <grpcpp/alarm.h>
#include <grpcpp/completion_queue.h>
#include <pthread.h>

namespace trihit::internal {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;

// Longer than a tick, so that a game that waits in every tick never has to interrupt the I/O
// thread.
constexpr Duration kCallerLease = 100ms;

// gRPC rounds a poll's deadline to milliseconds, twice. To wake on time, a caller spends this last
// part of a wait in short sleeps instead.
constexpr Duration kPollSlack = 2ms;
constexpr Duration kShortSleep = 30us;

// A cancelled write ends only when its socket does, which a dead peer can delay for seconds.
constexpr Duration kStopTimeout = 100ms;

void RunAll(std::vector<Task>& tasks) {
  for (Task& task : tasks) std::exchange(task, nullptr)();
  tasks.clear();
}

}  // namespace

EventLoop::EventLoop()
    : queue_(std::make_unique<grpc::CompletionQueue>()),
      interrupt_(std::make_unique<grpc::Alarm>()) {}

EventLoop::~EventLoop() = default;

void EventLoop::Start() {
  const MutexLock lock(mutex_);
  io_thread_ = std::thread([self = shared_from_this()] { self->Serve(); });
  io_thread_id_ = io_thread_.get_id();
}

void EventLoop::Stop() {
  MutexLock lock(mutex_);
  phase_ = Phase::kStopping;
  Wake(IoThreadWakeup());
  const TimePoint deadline = DeadlineAfter(OnIoThread() ? Duration::zero() : kStopTimeout);
  while (phase_ != Phase::kStopped && Clock::now() < deadline)
    lock.Wait(io_thread_ended_, deadline);
  const bool ended = phase_ == Phase::kStopped;
  lock.Unlock();
  ended ? io_thread_.join() : io_thread_.detach();
}

void EventLoop::Begin(Task task, bool will_await) {
  MutexLock lock(mutex_);
  const Wakeup wakeup = Post(std::move(task), will_await);
  ++unfinished_;
  lock.Unlock();
  Wake(wakeup);
}

void EventLoop::Signal(Event& event) {
  MutexLock lock(mutex_);
  --unfinished_;
  event.wake_waiter_.notify_one();
  event.happened_.store(true, std::memory_order_release);
  // The thread that polls may be waiting for just this.
  if (driver_ != Driver::kCaller && phase_ != Phase::kStopping) return;
  const Wakeup wakeup = PollerWakeup();
  lock.Unlock();
  Wake(wakeup);
}

bool EventLoop::Await(Event& event, TimePoint until) {
  MutexLock lock(mutex_);
  awaited_.push_back(&event);
  TimePoint now = Clock::now();
  const TimePoint spin_until = now + spin_budget_.Take();
  bool has_spun = false;
  for (; !event.happened() && now < until; now = Clock::now()) {
    if (driver_ == Driver::kIoThread && polling_ && !interrupt_pending_) {
      const Wakeup wakeup = PollerWakeup();
      const MutexUnlock unlock(mutex_);
      Wake(wakeup);
    } else if (driver_ != Driver::kNone) {
      lock.Wait(event.wake_waiter_, until);
    } else {
      driver_ = Driver::kCaller;
      const bool spins = now < spin_until;
      if (Drive(spins ? TimePoint() : until - kPollSlack)) continue;
      has_spun |= spins;
      if (!spins && until - now <= kPollSlack) {
        lock.Wait(event.wake_waiter_, std::min(until, now + kShortSleep));
      }
    }
  }
  // A wait that its own deadline cut short says nothing about the server.
  if (has_spun && (now >= spin_until || event.happened())) spin_budget_.Report(now < spin_until);
  std::erase(awaited_, &event);
  left_to_callers_until_ = now + kCallerLease;
  if (!awaited_.empty()) {
    if (driver_ == Driver::kNone) awaited_.front()->wake_waiter_.notify_one();
  } else if (unfinished_ > 0 || !tasks_.empty()) {
    wake_io_thread_.notify_one();
  }
  return event.happened();
}

void EventLoop::PostCallback(Task callback) {
  MutexLock lock(mutex_);
  if (phase_ == Phase::kStopped) {
    lock.Unlock();
    return callback();
  }
  callbacks_.push_back(std::move(callback));
  const Wakeup wakeup = OnIoThread() ? Wakeup::kNone : IoThreadWakeup();
  lock.Unlock();
  Wake(wakeup);
}

void* EventLoop::Tag(Completion& completion) {
  ++operations_;
  return &completion;
}

EventLoop::Timers::iterator EventLoop::StartTimer(TimePoint time, Task task) {
  return timers_.emplace(time, std::move(task));
}

void EventLoop::Offload(BlockingJob kind, std::function<Task()> job) {
  Worker& worker = kind == BlockingJob::kLookUp ? *lookup_worker_ : *dial_worker_;
  worker.Post([weak_self = weak_from_this(), job = std::move(job)] {
    Task then = job();
    if (const std::shared_ptr<EventLoop> self = weak_self.lock()) {
      const MutexLock lock(self->mutex_);
      if (self->phase_ == Phase::kRunning)
        self->Wake(self->Post(std::move(then), /*will_await=*/false));
    }
  });
}

void EventLoop::Serve() {
  pthread_setname_np(pthread_self(), "trihit-io");
  MutexLock lock(mutex_);
  while (true) {
    if (!callbacks_.empty()) {
      running_callbacks_.swap(callbacks_);
      const MutexUnlock unlock(mutex_);
      RunAll(running_callbacks_);
    }
    const bool stopping = phase_ == Phase::kStopping;
    if (!awaited_.empty()) {
      if (callbacks_.empty()) lock.Wait(wake_io_thread_, DeadlineAfter(kCallerLease));
      continue;
    }
    const bool idle = unfinished_ == 0 && tasks_.empty() && callbacks_.empty();
    if (stopping && idle && operations_ == 0 && !interrupt_pending_) break;
    if (!stopping && idle && Clock::now() < left_to_callers_until_) {
      lock.Wait(wake_io_thread_, left_to_callers_until_);
      continue;
    }
    driver_ = Driver::kIoThread;
    Drive(kNever);
    if (!awaited_.empty()) awaited_.front()->wake_waiter_.notify_one();
  }
  phase_ = Phase::kStopped;
  io_thread_ended_.notify_all();
  lock.Unlock();
  lookup_worker_.reset();
  dial_worker_.reset();
  queue_->Shutdown();
}

// One turn of the thread that has just set `driver_`: the tasks, a completion, and the timers.
// Returns whether there were tasks or a completion.
bool EventLoop::Drive(TimePoint until) {
  const size_t task_count = tasks_.size();
  const bool had_tasks = task_count > 0;
  if (had_tasks) {
    running_tasks_.swap(tasks_);
    const MutexUnlock unlock(mutex_);
    RunAll(running_tasks_);
    // Each request causes two completions. Handling as many keeps a flood of new requests from
    // starving the answers.
    for (size_t i = 2; i < 2 * task_count && Complete(TimePoint()); ++i) {
    }
  }
  // A task may have been what the driver is waiting for.
  const bool must_return =
      had_tasks || (driver_ == Driver::kIoThread && (!callbacks_.empty() || !awaited_.empty()));
  if (!timers_.empty()) until = std::min(until, timers_.begin()->first);
  polling_ = !must_return;
  bool completed = false;
  {
    const MutexUnlock unlock(mutex_);
    completed = Complete(must_return ? TimePoint() : until);
    RunDueTimers();
  }
  driver_ = Driver::kNone;
  return had_tasks || completed;
}

// Handles the next completion, if there is one by `until`.
bool EventLoop::Complete(TimePoint until) {
  void* tag = nullptr;
  bool ok = false;
  const bool completed =
      queue_->AsyncNext(&tag, &ok, ToGrpcDeadline(until)) == grpc::CompletionQueue::GOT_EVENT;
  const bool interrupted = completed && tag == &interrupt_;
  MutexLock lock(mutex_);
  polling_ = false;
  if (interrupted) interrupt_pending_ = false;
  lock.Unlock();

  if (completed && !interrupted) {
    --operations_;
    (*static_cast<Completion*>(tag))(ok);
  }
  return completed;
}

void EventLoop::RunDueTimers() {
  const TimePoint now = Clock::now();
  while (!timers_.empty() && timers_.begin()->first <= now) {
    timers_.extract(timers_.begin()).mapped()();
  }
}

EventLoop::Wakeup EventLoop::Post(Task task, bool will_await) {
  tasks_.push_back(std::move(task));
  const bool unattended = driver_ == Driver::kNone && awaited_.empty() && !will_await;
  return unattended ? Wakeup::kIoThread : PollerWakeup();
}

EventLoop::Wakeup EventLoop::IoThreadWakeup() {
  return driver_ == Driver::kIoThread ? PollerWakeup() : Wakeup::kIoThread;
}

EventLoop::Wakeup EventLoop::PollerWakeup() {
  return polling_ && !std::exchange(interrupt_pending_, true) ? Wakeup::kPoller : Wakeup::kNone;
}

void EventLoop::Wake(Wakeup wakeup) {
  if (wakeup == Wakeup::kIoThread) wake_io_thread_.notify_one();
  if (wakeup == Wakeup::kPoller)
    interrupt_->Set(queue_.get(), gpr_time_0(GPR_CLOCK_MONOTONIC), &interrupt_);
}

}  // namespace trihit::internal
