// CollisionService. A small request is answered at once by the thread that read it. What is left of
// a large one goes to the slice queue, where it takes turns with others and threads share it.

#include <algorithm>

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
    if (!exchange_) exchange_ = std::make_unique<QueryExchange>(service_.settings);
    outcome_ = exchange_->Open(call_.message(), worker.meshes);
    if (outcome_.ok()) outcome_ = HoldMemory();
    if (!outcome_.ok()) return true;
    const size_t count = exchange_->batch().item_count();
    int64_t work = std::min(count <= kSmallRequestItems ? kSmallRequestWork : kLargeRequestWork,
                            exchange_->timeout().count() * kWorkPerMicrosecond);
    answered_ = exchange_->batch().Answer(0, count, work);
    return answered_ == count;
  }

  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> handler) {
    const Batch& batch = exchange_->batch();
    SliceQueue::Job job{
        .run = [&batch](SliceQueue::Range range,
                        int64_t& work) { return batch.Answer(range.first, range.last, work); },
        .check = [this] { return call_.cancelled() ? CallIsOver() : exchange_->CheckDeadline(); },
        .finish =
            [this, handler](Status outcome) {
              outcome_ = std::move(outcome);
              handler.resume();
            }};
    service_.slices.Push(std::move(job), {answered_, batch.item_count()});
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
  Status HoldMemory() {
    const uint64_t bytes = call_.message().size() + exchange_->memory_bytes();
    if (bytes <= kUncountedBytes) return {};
    MemoryBudget& budget = service_.request_memory;
    if (auto reserved = budget.Reserve(bytes)) {
      call_.Hold(std::move(*reserved));
      return {};
    }
    return MakeError(StatusCode::kResourceExhausted,
                     "the request needs {}, and {} of {} is free; send fewer points at once, or "
                     "raise --max-request-memory",
                     FormatBytes(bytes), FormatBytes(budget.free()), FormatBytes(budget.limit()));
  }

  Call& call_;
  Service& service_;
  std::unique_ptr<QueryExchange> exchange_;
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
