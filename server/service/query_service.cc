// CollisionService. A small request is answered at once by the thread that read it. What is left of
// a large one, its scenes included, goes to the slice queue, where it takes turns with others and
// threads share it.

#include <algorithm>
#include <new>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "server/service/handlers.h"
#include "server/service/query_exchange.h"

namespace trihit::handlers {
namespace {

// The engine's unit of work is about 10 ns.
constexpr int64_t kWorkPerMicrosecond = 100;

// How long the thread that read a request works on it alone. A large request is shared sooner,
// since a second thread then saves more time than it takes to wake.
constexpr size_t kSmallRequestItems = 1024;
constexpr int64_t kSmallRequestWork = 500 * kWorkPerMicrosecond;
constexpr int64_t kLargeRequestWork = 80 * kWorkPerMicrosecond;

// Smaller requests do not count against --max-request-memory, so large ones cannot crowd them out.
constexpr uint64_t kUncountedBytes = 64 << 10;

// Takes one request from its bytes to a staged response. Awaiting it suspends only if the request
// goes to the slice queue.
class Answering {
 public:
  Answering(Call& call, Service& service) : call_(call), service_(service) {}

  bool await_ready() {
    Worker& worker = Worker::Current();
    exchange_ = std::move(worker.spare_exchange);
    if (!exchange_)
      exchange_ = std::make_unique<QueryExchange>(service_.settings, service_.placements);
    outcome_ = exchange_->Open(call_.message(), worker.meshes);
    if (outcome_.ok()) outcome_ = HoldMemory();
    if (!outcome_.ok()) return true;
    int64_t work = std::min(kSmallRequestWork, exchange_->timeout().count() * kWorkPerMicrosecond);
    prepared_ = exchange_->Prepare(worker.meshes, work);
    if (!prepared_) return false;
    const size_t count = exchange_->batch().item_count();
    if (count > kSmallRequestItems) work = std::min(work, kLargeRequestWork);
    answered_ = exchange_->batch().Answer(0, count, work);
    return answered_ == count;
  }

  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> handler) {
    handler_ = handler;
    Continue();
  }

  // Returns the failure of the request as a whole, which the staged response holds too.
  Status await_resume() {
    Worker& worker = Worker::Current();
    const bool watched = !service_.settings.metrics_listen.empty();
    call_.Stage(exchange_->Close(outcome_, watched ? &worker.counters : nullptr));
    exchange_->Reset();
    worker.spare_exchange = std::move(exchange_);
    return std::move(outcome_);
  }

 private:
  // Queues what comes next, or resumes the handler. Another thread may then destroy this at once.
  void Continue() {
    const Batch& batch = exchange_->batch();
    if (!outcome_.ok() || (prepared_ && answered_ == batch.item_count())) return handler_.resume();
    if (!prepared_) {
      // It is a job of one item, so one thread at a time works on it.
      return Queue({0, 1},
                   [this](SliceQueue::Range, int64_t& work) { return PrepareSlice(work) ? 1 : 0; });
    }
    const size_t first = std::exchange(answered_, batch.item_count());
    Queue({first, batch.item_count()}, [&batch](SliceQueue::Range range, int64_t& work) {
      return batch.Answer(range.first, range.last, work);
    });
  }

  void Queue(SliceQueue::Range items, decltype(SliceQueue::Job::run) run) {
    SliceQueue::Job job{
        .run = std::move(run),
        .check = [this] { return call_.cancelled() ? CallIsOver() : exchange_->CheckDeadline(); },
        .finish =
            [this](Status outcome) {
              if (!outcome.ok()) outcome_ = std::move(outcome);
              Continue();
            }};
    service_.slices.Push(std::move(job), items);
  }

  // A slice runs outside the handler, which would otherwise catch the exception.
  bool PrepareSlice(int64_t& work) {
    try {
      prepared_ = exchange_->Prepare(Worker::Current().meshes, work);
    } catch (const std::bad_alloc&) {
      outcome_ = OutOfMemory();
    }
    return prepared_ || !outcome_.ok();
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
  std::unique_ptr<QueryExchange> exchange_;
  std::coroutine_handle<> handler_;
  bool prepared_ = false;
  // The items before this are answered or queued.
  size_t answered_ = 0;
  Status outcome_;
};

}  // namespace

// A stream reads again only once its write is done, so a client that never reads costs one
// response.
Handler StreamQueries(Call& call, Service& service) {
  bool open = co_await call.Await(Call::Step::kSendHeaders);
  while (open) {
    if (service.phase >= Phase::kClosing) co_return ShuttingDown();
    open = co_await call.Await(Call::Step::kReadWhenever);
    if (!open) co_return Status();
    Answering answering(call, service);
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
  Answering answering(call, service);
  Status outcome = co_await answering;
  co_return outcome;
}

}  // namespace trihit::handlers
