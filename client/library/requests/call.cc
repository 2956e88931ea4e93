#include "client/library/requests/call.h"

#include "client/library/requests/exchange.h"
#include "proto/base/errors.h"

namespace trihit::internal {

Call::Call(std::shared_ptr<EventLoop> loop, std::shared_ptr<InFlight> in_flight, Duration timeout)
    : loop_(std::move(loop)),
      in_flight_(std::move(in_flight)),
      timeout_(timeout),
      deadline_(DeadlineAfter(timeout)) {}

Call::~Call() {
  if (exchange_) in_flight_->ReturnExchange(std::move(exchange_));
}

void Call::Start(std::span<const MeshQuery> request, Task send, bool will_await) {
  query_count_ = request.size();
  if (const Status refusal = in_flight_->AcquireSlot(); !refusal.ok()) {
    SetFailure(refusal);
    const MutexLock lock(callback_mutex_);
    too_late_for_callback_ = true;
    return;
  }
  in_flight_->AcquirePending();
  try {
    exchange_ = in_flight_->TakeExchange();
    exchange_->Encode(request);
    loop_->Begin(std::move(send), will_await);
  } catch (...) {
    exchange_.reset();
    in_flight_->ReleaseSlot();
    in_flight_->ReleasePending();
    throw;
  }
}

bool Call::Poll() {
  if (!exchange_ || end_.happened()) return true;
  if (Clock::now() >= deadline_) Expire();
  return end_.happened();
}

bool Call::WaitUntil(TimePoint time) {
  if (!exchange_ || end_.happened() || loop_->Await(end_, std::min(time, deadline_))) return true;
  // Past the deadline, Poll() fails only while the driver is in the midst of ending the call.
  return Poll() || (time >= deadline_ && loop_->Await(end_, kNever));
}

void Call::OnDone(Callback callback) {
  MutexLock lock(callback_mutex_);
  if (!too_late_for_callback_) {
    callback_ = std::move(callback);
    return;
  }
  lock.Unlock();
  PostCallback(std::move(callback));
}

Response& Call::response() { return failure_.status.ok() ? exchange_->response() : failure_; }

void Call::WatchDeadline() {
  timer_ = loop_->StartTimer(deadline_, [self = shared_from_this()] {
    self->timer_.reset();
    self->Expire();
  });
}

void Call::Finish(const Status& status) {
  if (timer_) loop_->CancelTimer(*std::exchange(timer_, std::nullopt));
  Clock::now() < deadline_ ? End(status) : Expire();
}

void Call::Expire() {
  if (ended()) return;
  const Status outage = in_flight_->outage();
  End(outage.ok() ? MakeError(StatusCode::kDeadlineExceeded, "no answer within {:g} ms",
                              std::chrono::duration<double, std::milli>(timeout_).count())
                  : outage);
}

void Call::End(const Status& status) {
  if (claimed_.exchange(true)) return;
  if (!status.ok()) SetFailure(status);
  in_flight_->ReleaseSlot();
  MutexLock lock(callback_mutex_);
  too_late_for_callback_ = true;
  Callback callback = std::exchange(callback_, nullptr);
  lock.Unlock();
  PostCallback(std::move(callback));
  in_flight_->ReleasePending();
  loop_->Signal(end_);
}

void Call::SetFailure(const Status& status) {
  failure_.status = status;
  failure_.results.assign(query_count_, status);
  failure_.scene_versions.resize(query_count_);
}

void Call::PostCallback(Callback callback) {
  if (!callback) return;
  in_flight_->AcquirePending();
  loop_->PostCallback([self = shared_from_this(), callback = std::move(callback)] {
    callback(self->response());
    self->in_flight_->ReleasePending();
  });
}

}  // namespace trihit::internal
