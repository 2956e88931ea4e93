#include "client/load/run/run.h"

#include <sys/prctl.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "client/load/run/busy_meter.h"
#include "client/load/run/recorder.h"
#include "client/load/run/schedule.h"
#include "proto/base/errors.h"

namespace trihit::load {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// A client is given --timeout to connect, within these bounds.
constexpr Duration kShortestConnect = 2s;
constexpr Duration kLongestConnect = 10s;
constexpr size_t kConnectAtOnce = 32;
// This gives the threads time to start before the first tick is due.
constexpr Duration kHeadStart = 20ms;
constexpr Duration kWatchInterval = 25ms;
constexpr Duration kGraceWhenStopped = 500ms;
// This bounds all clients' unanswered requests, so a stalled server causes refusals, not swapping.
constexpr double kMaxQueuedBytes = 4.0 * (1 << 30);

// Makes room for every tick that can be waiting for its timeout.
size_t QueueSize(const Load& load, const Workload& workload) {
  const double wanted = 1.1 * load.rate * Seconds(load.timeout) + 16;
  const Scene* scene = workload.scene.at_rest();
  const double request_bytes = 1024.0 + sizeof(Segment) * load.points +
                               (scene == nullptr ? 0 : sizeof(Transform) * InstanceCount(*scene));
  return static_cast<size_t>(std::min(wanted, kMaxQueuedBytes / request_bytes / load.clients + 1));
}

Status FirstFailure(const Response& response) {
  for (const StatusOr<Result>& result : response.results) TRIHIT_RETURN_IF_ERROR(result.status());
  return response.status;
}

class LoadRunner {
 public:
  LoadRunner(const Workload& workload, const Load& load)
      : load_(load),
        schedule_(load),
        queue_size_(QueueSize(load, workload)),
        generator_(workload, load.points),
        recorder_(load, schedule_.end()),
        lanes_(std::min(load.threads, load.clients)) {
    for (uint32_t client = 0; workload.playground && client < load.clients; ++client) {
      crowds_.emplace_back(*workload.playground, client, generator_.crowd_size(), load.rate);
    }
  }

  Status Connect(ClientOptions options, const std::function<bool(const Progress&)>& carry_on) {
    options.max_in_flight = queue_size_;
    while (clients_.size() < load_.clients && !stopped_) {
      TRIHIT_RETURN_IF_ERROR(ConnectSome(options));
      stopped_ = !carry_on({.connecting = true, .fraction = Share(clients_.size(), load_.clients)});
    }
    return {};
  }

  Measurement Run(const std::function<bool(const Progress&)>& carry_on) {
    origin_ = Clock::now() + kHeadStart - schedule_.start();
    std::vector<std::jthread> senders;
    unfinished_ = lanes_.size();
    for (uint32_t lane = 0; lane < lanes_.size(); ++lane) {
      senders.emplace_back([this, lane] {
        Drive(lane);
        --unfinished_;
      });
    }
    BusyMeter cores_busy(ProcessTimePerCore);
    while (unfinished_ > 0 && !stopped_ && carry_on(CurrentProgress())) {
      if (Now() >= Duration(0) && Now() < schedule_.end()) cores_busy.Sample(Now());
      std::this_thread::sleep_for(kWatchInterval);
    }
    const bool stopped_early = unfinished_ > 0 || stopped_;
    const Duration span =
        stopped_early ? std::clamp(Now(), Duration(0), schedule_.end()) : schedule_.end();
    Stop();
    senders.clear();
    // Destroying a client cancels what is still in flight, and waits for the callbacks.
    clients_.clear();

    Measurement measurement = std::move(recorder_).Finish(span);
    measurement.stopped_early = stopped_early;
    measurement.cores_busy = cores_busy.share();
    for (const Lane& lane : lanes_) {
      measurement.receiver_busy = std::max(measurement.receiver_busy, lane.receiver_busy.share());
    }
    return measurement;
  }

 private:
  // The sending and the receiving thread of some of the clients.
  struct Lane {
    IoThread receiver;
    BusyMeter receiver_busy{ThreadDemand};
    std::mutex sending;  // Held for each Send, so that none is under way or starts after Stop.
    std::condition_variable wake;
    std::vector<MeshQuery> request;
    std::vector<Segment> moves;
    RequestGenerator::Snapshot snapshot;
  };

  struct Tick {
    uint32_t client = 0;
    int64_t number = 0;  // Negative during the warm-up.
    Duration planned{0};
  };

  Duration Now() const { return Clock::now() - origin_; }
  Lane& LaneOf(size_t client) { return lanes_[client % lanes_.size()]; }
  uint64_t RequestNumber(const Tick& tick) const {
    return static_cast<uint64_t>(tick.number) * load_.clients + tick.client;
  }

  // An empty request is answered once its client has connected, and many can wait at once.
  Status ConnectSome(ClientOptions& options) {
    const Duration patience = std::clamp(load_.timeout, kShortestConnect, kLongestConnect);
    std::vector<Pending> greetings;
    size_t number = clients_.size();
    while (clients_.size() < load_.clients && greetings.size() < kConnectAtOnce) {
      options.io_thread = LaneOf(clients_.size()).receiver;
      TRIHIT_ASSIGN_OR_RETURN(Client client, Client::Create(options));
      greetings.push_back(clients_.emplace_back(std::move(client)).Submit({}, patience));
    }
    for (Pending& greeting : greetings) {
      TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("client {} of {}", ++number, load_.clients),
                                         greeting.Wait().status));
    }
    return {};
  }

  Progress CurrentProgress() const {
    const Duration now = Now();
    return {
        .time = now,
        .fraction = Seconds(now - schedule_.start()) / Seconds(schedule_.end() - schedule_.start()),
        .ticks = recorder_.ticks(),
        .p99 = recorder_.LatencyAt(0.99)};
  }

  void Drive(uint32_t first_client) {
    // Linux would otherwise wake this thread up to 50 us late, to save power.
    prctl(PR_SET_TIMERSLACK, 1);
    prctl(PR_SET_NAME, "load-sender");
    Lane& lane = lanes_[first_client];
    const auto send_when_due = [&](Duration time, const auto& make_tick) {
      std::unique_lock lock(lane.sending);
      while (!stopped_ && Now() < time) lane.wake.wait_until(lock, origin_ + time);
      if (!stopped_) Send(make_tick());
    };
    const auto for_each_client = [&](const auto& action) {
      for (uint32_t i = first_client; i < load_.clients; i += lanes_.size()) action(i);
    };
    if (load_.closed_loop) {
      for_each_client([&](uint32_t client) {
        send_when_due(schedule_.start(), [&] { return NextInClosedLoop({client, -1}); });
      });
      return;
    }
    for (int64_t tick = schedule_.first_tick(); tick < schedule_.end_tick() && !stopped_; ++tick) {
      for_each_client([&](uint32_t client) {
        const Duration planned = schedule_.TimeOf(tick, client);
        send_when_due(planned, [&] { return Tick{client, tick, planned}; });
      });
    }
  }

  Tick NextInClosedLoop(const Tick& last) const {
    const Duration now = Now();
    const int64_t number =
        now < Duration(0) ? last.number - 1 : std::max<int64_t>(last.number + 1, 0);
    return {last.client, number, now};
  }

  // The caller holds the lane's lock.
  void Send(const Tick& tick) {
    Lane& lane = LaneOf(tick.client);
    generator_.Fill(RequestNumber(tick), lane.request);
    generator_.FillScene(RequestNumber(tick), PhaseOf(tick.client, tick.number), lane.snapshot,
                         lane.request);
    if (!crowds_.empty()) {
      generator_.FillMoves(RequestNumber(tick), crowds_[tick.client], lane.moves, lane.request);
    }
    const Duration sent = Now();
    const Duration time_left = tick.planned + load_.timeout - sent;
    if (time_left <= Duration(0)) {
      Record(tick, {.ended = sent,
                    .status = {StatusCode::kDeadlineExceeded, "the tester was too far behind"}});
      return;
    }
    ++unfinished_;
    clients_[tick.client]
        .Submit(lane.request, time_left)
        .OnDone([=, this](const Response& response) {
          Receive(tick, sent, response);
          --unfinished_;
        });
  }

  void Receive(const Tick& tick, Duration sent, const Response& response) {
    EndedTick ended = {.sent = sent,
                       .ended = Now(),
                       .status = FirstFailure(response),
                       .server_time = response.server_time};
    if (ended.status.ok() && !crowds_.empty()) {
      generator_.ApplyMoves(RequestNumber(tick), response, crowds_[tick.client]);
    }
    Lane& lane = LaneOf(tick.client);
    if (load_.closed_loop) {
      const std::lock_guard lock(lane.sending);
      const Tick next = NextInClosedLoop(tick);
      if (!stopped_ && next.planned < schedule_.end()) Send(next);
    }
    if (tick.number >= 0) lane.receiver_busy.Sample(ended.ended);
    if (ended.status.ok()) {
      ended.tally =
          generator_.Count(RequestNumber(tick), response, PhaseOf(tick.client, tick.number));
    }
    Record(tick, std::move(ended));
  }

  void Record(const Tick& tick, EndedTick ended) {
    if (tick.number < 0) return;
    ended.client = tick.client;
    ended.number = tick.number;
    ended.planned = tick.planned;
    recorder_.Add(ended);
  }

  void Stop() {
    stopped_ = true;
    for (Lane& lane : lanes_) {
      const std::lock_guard lock(lane.sending);
      lane.wake.notify_one();
    }
    const Duration deadline = Now() + kGraceWhenStopped;
    while (unfinished_ > 0 && Now() < deadline) std::this_thread::sleep_for(1ms);
  }

  const Load load_;
  const Schedule schedule_;
  const size_t queue_size_;
  const RequestGenerator generator_;
  Recorder recorder_;
  Clock::time_point origin_;
  std::atomic<bool> stopped_ = false;
  // Senders that are still at work, and requests in flight.
  std::atomic<size_t> unfinished_ = 0;
  std::deque<Lane> lanes_;
  // There is one for each client, or none if no players walk.
  std::deque<Crowd> crowds_;
  std::vector<Client> clients_;
};

}  // namespace

StatusOr<Measurement> RunLoad(const ClientOptions& connection, const Workload& workload,
                              const Load& load,
                              const std::function<bool(const Progress&)>& carry_on) {
  LoadRunner runner(workload, load);
  TRIHIT_RETURN_IF_ERROR(runner.Connect(connection, carry_on));
  return runner.Run(carry_on);
}

}  // namespace trihit::load
