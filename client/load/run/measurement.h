// What happened in one run at one load.

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/load/run/histogram.h"
#include "client/load/workload/request_generator.h"

namespace trihit::load {

// The share of an empty whole is 0.
inline double Share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct TickCounts {
  uint64_t failed() const { return planned - answered; }
  uint64_t missed() const { return planned - on_time; }
  double on_time_share() const { return Share(on_time, planned); }

  uint64_t planned = 0;
  uint64_t answered = 0;
  // The ticks that were answered within the budget.
  uint64_t on_time = 0;
};

// One interval of the run's timeline.
struct Slice {
  double points_per_second() const { return static_cast<double>(points_arrived) / Seconds(length); }

  Duration start{0};
  Duration length{0};
  // These describe the ticks that were planned in the interval.
  TickCounts ticks;
  uint64_t timed = 0;
  Duration p50{0};
  Duration p99{0};
  Duration max{0};
  // The points in the answers that arrived during the interval.
  uint64_t points_arrived = 0;
};

struct Failure {
  uint64_t count = 0;
  std::string first_message;
};

struct Measurement {
  // The time runs until the last answer, so a backlog that is answered after the end lowers the
  // rate.
  double PerSecond(uint64_t count) const {
    const Duration time = std::max(span, last_answer);
    return time > Duration(0) ? static_cast<double>(count) / Seconds(time) : 0;
  }

  // The time measured, without the warm-up.
  Duration span{0};
  Duration last_answer{0};
  bool stopped_early = false;

  TickCounts ticks;
  // The most ticks that any one client missed in a row.
  uint64_t longest_missed_run = 0;
  // The key is the cause, which is the name of a status code or NOT_SENT.
  std::map<std::string, Failure> failures;
  Tally tally;

  // These two include requests that were never answered, at the time that they waited, and exclude
  // refused ones. Otherwise a dead or a refusing server would look quick.
  Histogram from_planned_send;
  Histogram from_real_send;
  Histogram in_server;

  // How long after its planned time the tester sent each tick.
  Histogram send_delay;
  uint64_t late_sends = 0;
  // Ticks that were missed, though the answer came within the budget of the real send.
  uint64_t missed_by_tester = 0;
  // The share of the time that its busiest receiving thread worked, or waited for a core.
  double receiver_busy = 0;
  // The share of its cores that all its threads used.
  double cores_busy = 0;

  std::vector<Slice> timeline;
};

}  // namespace trihit::load
