// CollisionService. The thread that reads a request gives it its first slice, which is enough for a
// small one. The rest goes to the slice queue, and so does all of it while others wait.

#include <algorithm>
#include <new>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "server/scheduling/work_estimate.h"
#include "server/service/handlers.h"
#include "server/service/query_exchange.h"

namespace trihit::handlers {
namespace {

using Clock = Slice::Clock;

// A large request's first slice is shorter, since a second thread then saves more time than it
// takes to wake.
constexpr size_t kSmallRequestEntries = 1024;
constexpr std::chrono::microseconds kFirstSliceOfLargeRequest(80);

// Smaller requests do not count against --max-request-memory, so large ones cannot crowd them out.
constexpr uint64_t kUncountedBytes = 64 << 10;

constexpr Clock::time_point kNever = Clock::time_point::max();

// A slice runs outside the handler, which would otherwise catch the exception.
template <typename Action>
std::invoke_result_t<Action> Guarded(const Action& action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    return OutOfMemory();
  }
}

// Takes one request from its bytes to a staged response. Awaiting it suspends only if the request
// goes to the slice queue.
class Answering {
 public:
  Answering(Call& call, Service& service, WorkEstimate& estimate)
      : call_(call), service_(service), estimate_(estimate) {}

  bool await_ready() {
    Worker& worker = Worker::Current();
    exchange_ = std::move(worker.spare_exchange);
    if (!exchange_)
      exchange_ = std::make_unique<QueryExchange>(service_.settings, service_.placements);
    outcome_ = exchange_->Open(call_.message(), worker.meshes);
    if (outcome_.ok()) outcome_ = HoldMemory();
    if (!outcome_.ok()) return true;

    const auto first_slice = [&](auto time) {
      return Slice::Of(std::min(time, exchange_->timeout()));
    };
    Slice slice = first_slice(kSliceTime);
    prepared_ = exchange_->Prepare(worker.meshes, slice);
    Batch& batch = exchange_->batch();
    expected_work_ = prepared_ ? estimate_.For(batch.entry_count()) : kSliceWork;
    if (!prepared_) return false;
    if (worker.has_backlog || service_.slices.HasLineFor(expected_work_)) return IsDone();
    if (batch.entry_count() > kSmallRequestEntries) slice = first_slice(kFirstSliceOfLargeRequest);
    started_at_ = exchange_->opened_at();
    answered_ = Answer({0, batch.search_count()}, slice);
    expected_work_ = std::max(expected_work_, kSliceWork);
    return IsDone();
  }

  [[gnu::noinline]] bool await_suspend(std::coroutine_handle<> handler) {
    handler_ = handler;
    return Queue(/*goes_first=*/false);
  }

  // Returns the failure of the request as a whole, which the staged response holds too.
  Status await_resume() {
    Worker& worker = Worker::Current();
    const bool watched = !service_.settings.metrics_listen.empty();
    if (outcome_.ok()) estimate_.Learn(exchange_->batch().entry_count(), work_done_);
    if (watched) CountWait(worker.counters);
    call_.Stage(exchange_->Close(outcome_, watched ? &worker.counters : nullptr));
    exchange_->Reset();
    worker.spare_exchange = std::move(exchange_);
    return std::move(outcome_);
  }

 private:
  bool IsDone() {
    return !outcome_.ok() || (prepared_ && answered_ == exchange_->batch().search_count());
  }

  // Returns whether it has queued what comes next. Another thread may then destroy this at once.
  bool Queue(bool goes_first) {
    // Preparing is a job of one step, so one thread at a time works on it.
    const size_t last = prepared_ ? exchange_->batch().search_count() : 1;
    const size_t first = prepared_ ? std::exchange(answered_, last) : 0;
    Status status = Guarded([&] {
      return service_.slices.Push(
          {.run = [this](SliceQueue::Range range,
                         Slice& slice) { return Guarded([&] { return Run(range, slice); }); },
           .check = [this](Clock::time_point end) { return Guarded([&] { return Check(end); }); },
           .finish = [this](Status outcome) { Continue(std::move(outcome)); },
           .expected_work = expected_work_,
           .deadline = exchange_->opened_at() + exchange_->timeout(),
           .goes_first = goes_first},
          {first, last}, Clock::now());
    });
    if (status.ok()) return true;
    outcome_ = std::move(status);
    return false;
  }

  StatusOr<size_t> Run(SliceQueue::Range range, Slice& slice) {
    Clock::time_point never = kNever;
    if (started_at_.load() == kNever) started_at_.compare_exchange_strong(never, Clock::now());
    if (prepared_) return Answer(range, slice);
    prepared_ = exchange_->Prepare(Worker::Current().meshes, slice);
    return prepared_ ? range.last : range.first;
  }

  size_t Answer(SliceQueue::Range range, Slice& slice) {
    const int64_t work = slice.work;
    const size_t next = exchange_->batch().Answer(range.first, range.last, slice);
    work_done_ += work - slice.work;
    return next;
  }

  // A request that relies on the server's timeout is patient, and is never shed.
  Status Check(Clock::time_point end) {
    if (call_.cancelled()) return CallIsOver();
    if (end < exchange_->opened_at() + exchange_->timeout()) return {};
    Status late = exchange_->CheckDeadline(Clock::now());
    if (!late.ok() || !exchange_->has_own_timeout()) return late;
    shed_ = true;
    return MakeError(
        StatusCode::kResourceExhausted,
        "the server is overloaded: the request would take about {} us, and its timeout "
        "is {} us; send less, or add replicas",
        (end - exchange_->opened_at()) / std::chrono::microseconds(1),
        exchange_->timeout().count());
  }

  void Continue(Status outcome) {
    outcome_ = std::move(outcome);
    if (!IsDone()) {
      expected_work_ = std::max(estimate_.For(exchange_->batch().entry_count()), kSliceWork);
      if (Queue(/*goes_first=*/true)) return;
    }
    handler_.resume();
  }

  void CountWait(Counters& counters) const {
    if (shed_) counters.shed_requests.Add(1);
    const Clock::time_point started_at = started_at_;
    counters.waits.Add((started_at == kNever ? Clock::now() : started_at) - exchange_->opened_at());
  }

  Status HoldMemory() {
    const uint64_t bytes = call_.message().size() + exchange_->memory_bytes();
    if (bytes <= kUncountedBytes) return {};
    MemoryBudget& budget = service_.request_memory;
    if (auto reserved = budget.Reserve(bytes)) {
      call_.Hold(std::move(*reserved));
      return {};
    }
    return MakeError(
        StatusCode::kResourceExhausted,
        "the request needs {}, and {} of {} is free; send fewer points or instances at once, or "
        "raise --max-request-memory",
        FormatBytes(bytes), FormatBytes(budget.free()), FormatBytes(budget.limit()));
  }

  Call& call_;
  Service& service_;
  WorkEstimate& estimate_;
  std::unique_ptr<QueryExchange> exchange_;
  std::coroutine_handle<> handler_;
  bool prepared_ = false;
  // The searches before this are answered or queued.
  size_t answered_ = 0;
  int64_t expected_work_ = 0;
  std::atomic<int64_t> work_done_ = 0;
  std::atomic<Clock::time_point> started_at_ = kNever;
  std::atomic<bool> shed_ = false;
  Status outcome_;
};

}  // namespace

// A stream reads again only once its write is done, so a client that never reads costs one
// response.
Handler StreamQueries(Call& call, Service& service) {
  WorkEstimate estimate;
  bool open = co_await call.Await(Call::Step::kSendHeaders);
  while (open) {
    if (service.phase >= Phase::kClosing) co_return ShuttingDown();
    open = co_await call.Await(Call::Step::kReadWhenever);
    if (!open) co_return Status();
    Answering answering(call, service, estimate);
    Status outcome = co_await answering;
    if (outcome.code() == StatusCode::kInvalidArgument) co_return outcome;
    if (outcome.code() == StatusCode::kCancelled) break;
    if (!outcome.ok()) LogRateLimited(LogLevel::kWarn, "request failed", outcome.ToString());
    open = co_await call.Await(Call::Step::kWrite);
    call.Hold({});
  }
  co_return CallIsOver();
}

Handler RunQueries(Call& call, Service& service) {
  const bool read = co_await call.Await(Call::Step::kRead);
  if (!read) co_return ReadRequest::NoRequest();
  WorkEstimate estimate;
  Answering answering(call, service, estimate);
  Status outcome = co_await answering;
  co_return outcome;
}

}  // namespace trihit::handlers
