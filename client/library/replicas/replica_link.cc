#include "client/library/replicas/replica_link.h"

#include "proto/base/errors.h"

namespace trihit::internal {
namespace {

using std::chrono_literals::operator""ms;

constexpr Duration kFirstBackoff = 25ms;
// A client reconnects at most this long after its server is back.
constexpr Duration kMaxBackoff = 500ms;
// After a stream that lasted this long, the first attempt is made at once.
constexpr Duration kSteadyStream = 1000ms;

}  // namespace

ReplicaLink::ReplicaLink(EventLoop& loop, std::shared_ptr<const Dialer> dialer, Endpoint endpoint,
                         Task on_change)
    : loop_(loop),
      dialer_(std::move(dialer)),
      endpoint_(std::move(endpoint)),
      on_change_(std::move(on_change)) {}

QueryStream* ReplicaLink::stream() const {
  return stream_ && stream_->connected() ? stream_.get() : nullptr;
}

Status ReplicaLink::Diagnose() const {
  if (refused()) return WithContext(endpoint_.address, last_failure_);
  return MakeError(StatusCode::kUnavailable, "{}: {}", endpoint_.address,
                   last_failure_.ok() ? "still connecting" : last_failure_.message());
}

bool ReplicaLink::refused() const {
  const StatusCode code = last_failure_.code();
  return code == StatusCode::kUnauthenticated || code == StatusCode::kPermissionDenied ||
         code == StatusCode::kUnimplemented;
}

TimePoint ReplicaLink::Update(TimePoint now, CallQueue& queue) {
  if (stream_) {
    const TimePoint next_check = stream_->CheckSilence(now);
    if (stream_->connected()) last_failure_ = {};
    if (stream_->failure().ok()) return next_check;
    if (last_failure_.ok() && now - opened_at_ >= kSteadyStream) backoff_ = {};
    BackOff(stream_->failure(), now);
    stream_->GiveBackCalls(queue);
    stream_.reset();
  }
  if (now >= next_attempt_) Dial();
  return next_attempt_;
}

void ReplicaLink::Close(const Status& status) {
  if (!stream_) return;
  CallQueue calls;
  stream_->GiveBackCalls(calls);
  stream_.reset();
  for (const std::shared_ptr<Call>& call : calls) call->Finish(status);
}

// Reading and parsing credentials takes milliseconds, and the driver may be a game's own thread.
void ReplicaLink::Dial() {
  next_attempt_ = kNever;
  loop_.Offload(EventLoop::BlockingJob::kDial,
                [weak_self = weak_from_this(), dialer = dialer_, endpoint = endpoint_]() -> Task {
                  return [weak_self, connection = dialer->Dial(endpoint)] {
                    if (const auto self = weak_self.lock()) self->Open(connection);
                  };
                });
}

void ReplicaLink::Open(StatusOr<Connection> connection) {
  opened_at_ = Clock::now();
  if (connection.ok()) {
    stream_ = std::make_unique<QueryStream>(loop_, *std::move(connection),
                                            dialer_->options().connect_timeout, on_change_);
  } else {
    BackOff(connection.status(), opened_at_);
  }
  on_change_();
}

void ReplicaLink::BackOff(Status failure, TimePoint now) {
  last_failure_ = std::move(failure);
  next_attempt_ = now + Jittered(backoff_);
  backoff_ = std::clamp(2 * backoff_, kFirstBackoff, kMaxBackoff);
}

}  // namespace trihit::internal
