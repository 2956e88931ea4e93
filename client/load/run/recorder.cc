#include "client/load/run/recorder.h"

#include <algorithm>

namespace trihit::load {
namespace {

constexpr int64_t kMaxSlices = 120;
// Waking a thread can take this long on a healthy machine.
constexpr Duration kWakeUpTime = std::chrono::microseconds(250);

// Returns 1, 2 or 5 times a power of ten that is long enough to hold a tick of each client.
Duration SliceLength(const Load& load, Duration span) {
  const Duration least = std::max(span / kMaxSlices, FromSeconds(1 / load.rate));
  for (Duration decade = std::chrono::milliseconds(100);; decade *= 10) {
    for (const int factor : {1, 2, 5}) {
      if (decade * factor >= least) return decade * factor;
    }
  }
}

bool WasWaitedFor(const Status& status) {
  return status.ok() || status.code() == StatusCode::kDeadlineExceeded ||
         status.code() == StatusCode::kUnavailable || status.code() == StatusCode::kCancelled;
}

}  // namespace

Duration LateSendLimit(const Load& load) { return std::max(load.budget / 2, kWakeUpTime); }

uint64_t Recorder::MissedRuns::Add(uint64_t number, bool missed) {
  const size_t place = number - next_;
  if (place >= waiting_.size()) waiting_.resize(place + 1);
  waiting_[place] = missed;
  uint64_t longest = 0;
  for (; !waiting_.empty() && waiting_.front().has_value(); waiting_.pop_front(), ++next_) {
    run_ = *waiting_.front() ? run_ + 1 : 0;
    longest = std::max(longest, run_);
  }
  return longest;
}

Recorder::Recorder(const Load& load, Duration planned_span)
    : load_(load),
      slice_length_(SliceLength(load, planned_span)),
      missed_runs_(load.clients),
      slices_(planned_span / slice_length_ + 1) {}

void Recorder::Add(const EndedTick& tick) {
  const bool answered = tick.status.ok();
  const bool on_time = answered && tick.ended - tick.planned <= load_.budget;
  const Duration delay = tick.sent.value_or(tick.ended) - tick.planned;

  const std::lock_guard lock(mutex_);
  Measurement& sum = measurement_;
  OpenSlice& slice = slices_[std::min<size_t>(tick.planned / slice_length_, slices_.size() - 1)];
  for (TickCounts* counts : {&sum.ticks, &slice.ticks}) {
    ++counts->planned;
    counts->answered += answered;
    counts->on_time += on_time;
  }
  sum.longest_missed_run =
      std::max(sum.longest_missed_run, missed_runs_[tick.client].Add(tick.number, !on_time));
  sum.send_delay.Add(delay);
  sum.late_sends += delay > LateSendLimit(load_);
  if (WasWaitedFor(tick.status)) {
    // The client ends a request early if it would be late, which must not look quick.
    const bool timed_out = tick.status.code() == StatusCode::kDeadlineExceeded;
    const Duration ended =
        timed_out ? std::max(tick.ended, tick.planned + load_.timeout) : tick.ended;
    sum.from_planned_send.Add(ended - tick.planned);
    slice.latency.Add(ended - tick.planned);
    if (tick.sent) sum.from_real_send.Add(ended - *tick.sent);
  }
  if (!answered) return AddFailure(tick);

  sum.missed_by_tester += !on_time && tick.ended - *tick.sent <= load_.budget;
  sum.in_server.Add(tick.server_time);
  sum.last_answer = std::max(sum.last_answer, tick.ended);
  sum.tally.Add(tick.tally);
  if (const size_t arrival = tick.ended / slice_length_; arrival < slices_.size()) {
    slices_[arrival].points_arrived += load_.points;
  }
}

void Recorder::AddFailure(const EndedTick& tick) {
  const std::string cause(tick.sent ? StatusCodeName(tick.status.code()) : "NOT_SENT");
  Failure& failure = measurement_.failures[cause];
  if (failure.count++ == 0) failure.first_message = tick.status.message();
  measurement_.missed_by_tester += !tick.sent;
}

TickCounts Recorder::ticks() const {
  const std::lock_guard lock(mutex_);
  return measurement_.ticks;
}

Duration Recorder::LatencyAt(double fraction) const {
  const std::lock_guard lock(mutex_);
  return measurement_.from_planned_send.At(fraction);
}

Measurement Recorder::Finish(Duration span) && {
  measurement_.span = span;
  Duration start{0};
  for (const OpenSlice& slice : slices_) {
    if (start >= span) break;
    measurement_.timeline.push_back({.start = start,
                                     .length = std::min(slice_length_, span - start),
                                     .ticks = slice.ticks,
                                     .timed = slice.latency.count(),
                                     .p50 = slice.latency.At(0.5),
                                     .p99 = slice.latency.At(0.99),
                                     .max = slice.latency.max(),
                                     .points_arrived = slice.points_arrived});
    start += slice_length_;
  }
  return std::move(measurement_);
}

}  // namespace trihit::load
