#include "client/library/replicas/query_stream.h"

#include <grpcpp/channel.h>

#include <limits>

#include "client/library/requests/exchange.h"
#include "proto/codec/query_codec.h"
#include "trihit/v1/collision.grpc.pb.h"

namespace trihit::internal {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""us;

// A busy server and a frozen one are both silent. After this long, an empty request beside the
// stream tells them apart.
constexpr Duration kSilenceBeforeProbe = 300ms;
constexpr Duration kProbeTimeout = 1000ms;
// A probe queues behind what was sent before it. This allows for a link of 2 Mbit/s.
constexpr Duration kProbeTimePerByte = 4us;

// A live server answers by the timeout that it was given. This rule also holds behind a proxy,
// which may hand the probe to another server.
constexpr Duration kMaxOverdue = 1000ms;

// Starting a read makes gRPC send a flow-control update, which takes an extra packet unless it goes
// with a write. So an idle stream waits this long for the next request before it starts a read just
// to notice a disconnect.
constexpr Duration kIdleBeforeRead = 100ms;

// At least 1, since 0 would mean the server's own limit.
uint32_t TimeoutMicros(Duration timeout) {
  return std::clamp<int64_t>(std::chrono::ceil<std::chrono::microseconds>(timeout).count(), 1,
                             std::numeric_limits<uint32_t>::max());
}

Status Frozen() { return {StatusCode::kUnavailable, "the server has stopped answering"}; }

}  // namespace

class QueryStream::Rpc : public std::enable_shared_from_this<Rpc> {
 public:
  Rpc(EventLoop& loop, Connection connection, Duration connect_timeout, Task on_change)
      : loop_(loop),
        connection_(std::move(connection)),
        stub_(connection_.channel),
        on_change_(std::move(on_change)),
        connect_deadline_(DeadlineAfter(connect_timeout)) {}

  void Start() {
    connection_.Prepare(context_, kNever);
    writing_ = true;
    stream_ = stub_.AsyncStreamQueries(&context_, &loop_.queue(), Tag(started_));
  }

  void Abandon() {
    on_change_ = nullptr;
    Fail({StatusCode::kCancelled, "abandoned"});
  }

  void Send(std::shared_ptr<Call> call) {
    unwritten_.push_back(std::move(call));
    WriteNext();
  }

  TimePoint CheckSilence(TimePoint now) {
    if (!handshake_done_) {
      if (now >= connect_deadline_) Fail({StatusCode::kUnavailable, "the server does not answer"});
      return connect_deadline_;
    }
    if (!failure_.ok()) return kNever;
    if (unanswered_.empty()) {
      if (now >= last_answer_ + kIdleBeforeRead) ReadNext();
      return reading_ ? kNever : last_answer_ + kIdleBeforeRead;
    }
    const Sent& oldest = unanswered_.front();
    const TimePoint silent_since = std::max(oldest.time, last_answer_);
    const TimePoint overdue = silent_since + (oldest.call->deadline() - oldest.time) + kMaxOverdue +
                              oldest.bytes * kProbeTimePerByte;
    if (now >= overdue) Fail(Frozen());
    const TimePoint probe_due = std::max(silent_since, last_probe_) + kSilenceBeforeProbe;
    if (now >= probe_due && !probe_ && failure_.ok()) StartProbe(now);
    return probe_ ? overdue : std::min(overdue, probe_due);
  }

  void GiveBackCalls(CallQueue& queue) {
    CallQueue calls = std::exchange(declined_, {});
    for (Sent& sent : unanswered_) {
      const bool last_part = sent.part + 1 == sent.call->exchange().part_count();
      if (last_part) calls.push_back(std::move(sent.call));
    }
    calls.insert(calls.end(), unwritten_.begin(), unwritten_.end());
    queue.insert(queue.begin(), calls.begin(), calls.end());
    unanswered_.clear();
    unwritten_.clear();
  }

 private:
  friend class QueryStream;

  // One part of a call.
  struct Sent {
    std::shared_ptr<Call> call;
    size_t part;
    uint64_t id;
    TimePoint time;
    size_t ahead;
    int64_t bytes;
  };

  struct Probe {
    grpc::ClientContext context;
    v1::QueryResponse answer;
    grpc::Status status;
  };

  // Keeps this alive until the operation completes.
  void* Tag(Completion& completion) {
    if (operations_++ == 0) self_ = shared_from_this();
    return loop_.Tag(completion);
  }

  Completion Handler(void (Rpc::*handle)(bool)) {
    return [this, handle](bool ok) {
      const std::shared_ptr<Rpc> keep_alive = --operations_ == 0 ? std::move(self_) : self_;
      (this->*handle)(ok);
      if (const Task on_change = on_change_) on_change();
    };
  }

  void Fail(Status failure) {
    if (!failure_.ok()) return;
    failure_ = std::move(failure);
    context_.TryCancel();
    if (probe_) probe_->context.TryCancel();
  }

  void OnStarted(bool ok) {
    if (!ok) return OnRead(false);
    stream_->Write(v1::QueryRequest(), Tag(written_));
    ReadNext();
  }

  void ReadNext() {
    if (!std::exchange(reading_, true)) stream_->Read(&answer_, Tag(read_));
  }

  void WriteNext() {
    for (; !unwritten_.empty() && unwritten_.front()->ended(); next_part_ = 0) {
      unwritten_.pop_front();
    }
    if (writing_ || unwritten_.empty() || !failure_.ok()) return;
    const TimePoint now = Clock::now();
    Sent sent{.call = unwritten_.front(),
              .part = next_part_++,
              .id = ++last_id_,
              .time = now,
              .ahead = unanswered_.size()};
    Exchange& exchange = sent.call->exchange();
    if (next_part_ == exchange.part_count()) {
      unwritten_.pop_front();
      next_part_ = 0;
    }
    v1::QueryRequest& message = exchange.message(sent.part);
    message.set_id(sent.id);
    message.set_timeout_micros(TimeoutMicros(sent.call->deadline() - now));
    writing_ = true;
    stream_->Write(message, Tag(written_));
    sent.bytes = message.GetCachedSize();
    unanswered_.push_back(std::move(sent));
    ReadNext();
  }

  // After a failed write no other may follow, and the read will report the cause.
  void OnWritten(bool ok) {
    writing_ = !ok;
    WriteNext();
  }

  void OnRead(bool ok) {
    if (ok && failure_.ok()) Deliver();
    if (!failure_.ok()) return;
    if (ok) {
      reading_ = false;
      if (!unanswered_.empty()) ReadNext();
    } else {
      writing_ = true;
      stream_->Finish(&final_status_, Tag(finished_));
    }
  }

  void OnFinished(bool) {
    Fail(final_status_.ok() ? Status(StatusCode::kUnavailable, "the server ended the stream")
                            : Explain(final_status_));
  }

  void Deliver() {
    last_answer_ = Clock::now();
    const Status error = answer_.has_error() ? DecodeError(answer_.error()) : Status();
    if (error.code() == StatusCode::kUnavailable) return Fail(error);
    if (!std::exchange(handshake_done_, true)) return;
    if (unanswered_.empty() || unanswered_.front().id != answer_.id()) {
      return Fail({StatusCode::kInternal, "the server answered out of turn"});
    }
    const Sent sent = std::move(unanswered_.front());
    unanswered_.pop_front();
    Call& call = *sent.call;
    Exchange& exchange = call.exchange();
    // The client keeps to the limits on a request's size, so this is about the server's load.
    const bool refused = error.code() == StatusCode::kResourceExhausted;
    forecast_.Add({.sent = sent.time,
                   .deadline = call.deadline(),
                   .received = last_answer_,
                   .in_server = std::chrono::microseconds(answer_.server_micros()),
                   .ahead = sent.ahead,
                   .refused = refused});
    if (call.ended()) return;
    // A request in parts cannot go elsewhere, since its other parts are under way here.
    if (refused && exchange.part_count() == 1) {
      call.history().refusal = error;
      return declined_.push_back(sent.call);
    }
    const Status status = exchange.Decode(sent.part, answer_);
    if (!status.ok()) return call.Finish(status);
    if (sent.part + 1 < exchange.part_count()) return;
    if (!exchange.CheckVersions()) return Send(sent.call);
    if (exchange.KeepIfLacking()) return declined_.push_back(sent.call);
    exchange.Complete();
    call.Finish({});
  }

  void StartProbe(TimePoint now) {
    TimePoint deadline = now + kProbeTimeout;
    for (const Sent& sent : unanswered_) deadline += sent.bytes * kProbeTimePerByte;
    last_probe_ = now;
    probe_ = std::make_unique<Probe>();
    connection_.Prepare(probe_->context, deadline);
    stub_.AsyncRunQueries(&probe_->context, v1::QueryRequest(), &loop_.queue())
        ->Finish(&probe_->answer, &probe_->status, Tag(probed_));
  }

  // Even a refusal shows that the server lives.
  void OnProbed(bool) {
    const bool timed_out = probe_->status.error_code() == grpc::StatusCode::DEADLINE_EXCEEDED;
    probe_.reset();
    if (timed_out && last_answer_ < last_probe_) Fail(Frozen());
    last_probe_ = Clock::now();
  }

  EventLoop& loop_;
  const Connection connection_;
  v1::CollisionService::Stub stub_;
  Task on_change_;
  const TimePoint connect_deadline_;

  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::QueryRequest, v1::QueryResponse>> stream_;
  v1::QueryResponse answer_;
  grpc::Status final_status_;
  std::unique_ptr<Probe> probe_;

  Completion started_ = Handler(&Rpc::OnStarted);
  Completion written_ = Handler(&Rpc::OnWritten);
  Completion read_ = Handler(&Rpc::OnRead);
  Completion finished_ = Handler(&Rpc::OnFinished);
  Completion probed_ = Handler(&Rpc::OnProbed);
  int operations_ = 0;
  std::shared_ptr<Rpc> self_;

  Status failure_;
  bool handshake_done_ = false;
  // Whether an operation is pending. Each stays set once its direction has ended.
  bool reading_ = false;
  bool writing_ = false;
  // Calls with parts still to write. The first goes on at `next_part_`.
  CallQueue unwritten_;
  size_t next_part_ = 0;
  std::deque<Sent> unanswered_;
  CallQueue declined_;
  LatencyForecast forecast_;
  uint64_t last_id_ = 0;
  TimePoint last_answer_;
  TimePoint last_probe_;
};

QueryStream::QueryStream(EventLoop& loop, Connection connection, Duration connect_timeout,
                         Task on_change)
    : rpc_(std::make_shared<Rpc>(loop, std::move(connection), connect_timeout,
                                 std::move(on_change))) {
  rpc_->Start();
}

QueryStream::~QueryStream() { rpc_->Abandon(); }

const Status& QueryStream::failure() const { return rpc_->failure_; }

bool QueryStream::connected() const { return rpc_->handshake_done_ && rpc_->failure_.ok(); }

size_t QueryStream::unanswered_count() const {
  return rpc_->unanswered_.size() + rpc_->unwritten_.size();
}

bool QueryStream::IsBehind(TimePoint now) const {
  return !rpc_->unanswered_.empty() && now >= rpc_->unanswered_.front().call->deadline();
}

bool QueryStream::writing() const { return rpc_->writing_; }

const LatencyForecast& QueryStream::forecast() const { return rpc_->forecast_; }

std::shared_ptr<Call> QueryStream::TakeDeclined() {
  if (rpc_->declined_.empty()) return nullptr;
  std::shared_ptr<Call> call = std::move(rpc_->declined_.front());
  rpc_->declined_.pop_front();
  return call;
}

void QueryStream::Send(std::shared_ptr<Call> call) { rpc_->Send(std::move(call)); }

TimePoint QueryStream::CheckSilence(TimePoint now) { return rpc_->CheckSilence(now); }

void QueryStream::GiveBackCalls(CallQueue& queue) { rpc_->GiveBackCalls(queue); }

}  // namespace trihit::internal
