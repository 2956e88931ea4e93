#include "server/transport/grpc_call.h"

#include <google/protobuf/message_lite.h>

#include <tuple>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/channel/settings.h"
#include "proto/channel/token.h"

namespace trihit {

// A handler has one step under way at a time, so only CheckTimeouts can race with it. Whichever of
// them first sets `state_` to kFinished sends the status.
class GrpcCall final : public Call {
 public:
  explicit GrpcCall(CallTable& table) : table_(table), service_(table.service_) {}

  void Request() {
    context_.AsyncNotifyWhenDone(&on_done_);
    table_.generic_.RequestCall(&context_, &stream_, table_.queue_, table_.queue_, &on_arrival_);
  }

  std::string_view message() const override {
    return {reinterpret_cast<const char*>(message_.begin()), message_.size()};
  }

  void Stage(const google::protobuf::MessageLite& message) override {
    // gRPC's own allocator would end the process if it failed.
    const size_t size = message.ByteSizeLong();
    auto bytes = std::make_unique_for_overwrite<uint8_t[]>(size);
    std::ignore = message.SerializeWithCachedSizesToArray(bytes.get());
    const grpc::Slice slice(bytes.get(), size,
                            [](void* sent) { delete[] static_cast<uint8_t*>(sent); });
    std::ignore = bytes.release();
    grpc::ByteBuffer(&slice, 1).Swap(&staged_);
  }

  void End(Status status) override {
    // The client may call again as soon as it has the status, so its place is freed first.
    if (entered_) --route_->open;
    StartStallClock();
    if (state_.exchange(State::kFinished) != State::kFinished) {
      const bool aborted = service_.phase == Phase::kAborting;
      if (cancelled_ && !status.ok()) status = aborted ? ShuttingDown() : CallIsOver();
      Finish(status, status.ok() && staged_.Valid());
    }
    Release();
  }

  void CheckTimeouts(std::chrono::steady_clock::time_point now) {
    const Phase phase = service_.phase;
    // A step sets its deadline before its state, so reading them in the opposite order never gives
    // a deadline older than the state.
    const State state = state_;
    const bool stalled = now > stall_deadline_.load();
    if (phase == Phase::kAborting) cancelled_ = true;
    switch (state) {
      case State::kIdle:
        if (phase >= Phase::kClosing) Interrupt(State::kIdle, ShuttingDown());
        return;
      case State::kReading:
        if (phase == Phase::kAborting) Interrupt(State::kReading, ShuttingDown());
        if (stalled) Interrupt(State::kReading, Stalled("sent"));
        return;
      case State::kAwaitingPhase:
        if (phase != known_phase_ || cancelled_) {
          known_phase_ = phase;
          Resume(!cancelled_ || phase == Phase::kAborting);
        }
        return;
      case State::kWriting:
      case State::kFinished:
        // A status cannot reach a client that does not read, so the call is cancelled instead.
        if (stalled && !cancelled_.exchange(true)) {
          LogFailure(Stalled("read"));
          context_.TryCancel();
        }
        return;
      case State::kWorking:
        return;
    }
  }

 private:
  using Clock = std::chrono::steady_clock;

  enum class State { kWorking, kIdle, kReading, kWriting, kAwaitingPhase, kFinished };

  void Arrive(bool ok) {
    // A call that never starts gets no other completion.
    if (!ok) return table_.Remove(this);
    ++table_.arrived_;
    table_.AcceptNext();
    try {
      StartHandler();
    } catch (const std::bad_alloc&) {
      End(OutOfMemory());
    }
  }

  void StartHandler() {
    route_ = table_.routes_.Find(context_.method());
    if (route_ == nullptr) {
      return End(MakeError(StatusCode::kUnimplemented, "this server has no method {}",
                           Quoted(context_.method())));
    }
    std::optional<std::string_view> authorization;
    const auto& metadata = context_.client_metadata();
    if (const auto entry = metadata.find(kAuthorizationKey); entry != metadata.end()) {
      authorization.emplace(entry->second.data(), entry->second.size());
    }
    Status admitted = table_.routes_.Enter(*route_, authorization);
    if (!admitted.ok()) return End(std::move(admitted));
    entered_ = true;
    route_->handler(*this, service_).Start();
  }

  // Once a step has begun, another thread may resume the handler at any moment.
  bool Begin(Step step, std::coroutine_handle<> handler) override {
    succeeded_ = false;
    if (state_ == State::kFinished) return false;
    handler_ = handler;
    message_ = {};
    if (step != Step::kReadWhenever) StartStallClock();
    switch (step) {
      case Step::kRead:
      case Step::kReadWhenever:
        state_ = step == Step::kRead ? State::kReading : State::kIdle;
        stream_.Read(&received_, &on_read_);
        break;
      case Step::kWrite:
        state_ = State::kWriting;
        stream_.Write(TakeStaged(), &on_step_);
        break;
      case Step::kSendHeaders:
        state_ = State::kWriting;
        stream_.SendInitialMetadata(&on_step_);
        break;
      case Step::kAwaitPhase:
        state_ = State::kAwaitingPhase;
        break;
    }
    return true;
  }

  void Received(bool ok) {
    ok = ok &&
         (received_.TrySingleSlice(&message_).ok() || received_.DumpToSingleSlice(&message_).ok());
    received_.Clear();
    Resume(ok);
  }

  void Resume(bool ok) {
    State state = state_;
    while (state != State::kFinished && !state_.compare_exchange_weak(state, State::kWorking)) {
    }
    succeeded_ = ok && state != State::kFinished;
    handler_.resume();
  }

  // Finishes the call while a read is pending, which makes that read fail.
  void Interrupt(State expected, const Status& status) {
    if (!state_.compare_exchange_strong(expected, State::kFinished)) return;
    StartStallClock();
    Finish(status, false);
  }

  void Finish(const Status& status, bool with_staged) {
    if (route_ != nullptr) ++route_->ended[static_cast<size_t>(status.code())];
    if (!status.ok()) LogFailure(status);
    if (with_staged) {
      stream_.WriteAndFinish(TakeStaged(), {}, grpc::Status::OK, &on_finished_);
    } else {
      stream_.Finish(ToGrpcStatus(status), &on_finished_);
    }
  }

  void Release() {
    if (--references_ != 0) return;
    --table_.arrived_;
    table_.Remove(this);
  }

  grpc::ByteBuffer TakeStaged() {
    grpc::ByteBuffer buffer;
    buffer.Swap(&staged_);
    return buffer;
  }

  void StartStallClock() { stall_deadline_ = Clock::now() + service_.settings.stall_timeout; }

  Status Stalled(std::string_view verb) const {
    return MakeError(StatusCode::kDeadlineExceeded,
                     "the client {} nothing for {:g} s, which is the server's --stall-timeout",
                     verb, std::chrono::duration<double>(service_.settings.stall_timeout).count());
  }

  void LogFailure(const Status& status) const try {
    const StatusCode code = status.code();
    const bool routine = code == StatusCode::kCancelled || code == StatusCode::kUnavailable;
    LogRateLimited(routine ? LogLevel::kDebug : LogLevel::kWarn,
                   fmt::format("{} ended with {}", route_ != nullptr ? route_->method() : "a call",
                               StatusCodeName(code)),
                   fmt::format("{} (from {})", status.message(), context_.peer()));
  } catch (const std::bad_alloc&) {
  }

  CallTable& table_;
  Service& service_;
  grpc::GenericServerContext context_;
  grpc::GenericServerAsyncReaderWriter stream_{&context_};
  Route* route_ = nullptr;
  bool entered_ = false;

  std::coroutine_handle<> handler_;
  grpc::ByteBuffer received_;
  grpc::Slice message_;
  grpc::ByteBuffer staged_;

  std::atomic<State> state_ = State::kWorking;
  std::atomic<Clock::time_point> stall_deadline_ = Clock::time_point::max();
  // Only CheckTimeouts uses it.
  Phase known_phase_ = Phase::kServing;
  // End, on_finished_ and on_done_ each release one.
  std::atomic<int> references_ = 3;

  Completion on_arrival_{[this](bool ok) { Arrive(ok); }};
  Completion on_read_{.handle = [this](bool ok) { Received(ok); }, .keeps_thread = true};
  Completion on_step_{[this](bool ok) { Resume(ok); }};
  Completion on_finished_{[this](bool) { Release(); }};
  Completion on_done_{[this](bool) {
    if (context_.IsCancelled()) cancelled_ = true;
    Release();
  }};
};

void CallTable::AcceptNext() {
  std::shared_ptr<GrpcCall> call;
  try {
    call = std::make_shared<GrpcCall>(*this);
    const MutexLock lock(mutex_);
    calls_[call.get()] = call;
  } catch (const std::bad_alloc&) {
    ++missed_accepts_;
    return;
  }
  call->Request();
}

void CallTable::CheckTimeouts(std::chrono::steady_clock::time_point now) try {
  if (service_.phase < Phase::kClosing) {
    for (size_t missed = missed_accepts_.exchange(0); missed > 0; --missed) AcceptNext();
  }
  std::vector<std::shared_ptr<GrpcCall>> calls;
  {
    const MutexLock lock(mutex_);
    calls.reserve(calls_.size());
    for (const auto& entry : calls_) calls.push_back(entry.second);
  }
  for (const std::shared_ptr<GrpcCall>& call : calls) call->CheckTimeouts(now);
} catch (const std::bad_alloc&) {
  // The next check makes up for this one.
}

bool CallTable::empty() {
  const MutexLock lock(mutex_);
  return calls_.empty();
}

void CallTable::Remove(const GrpcCall* call) {
  std::shared_ptr<GrpcCall> last;  // Destroyed outside the lock.
  const MutexLock lock(mutex_);
  last = std::move(calls_.extract(call).mapped());
}

}  // namespace trihit
