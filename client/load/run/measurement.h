// What happened in one run at one load.

#ifndef TRIHIT_CLIENT_LOAD_RUN_MEASUREMENT_H_
#define TRIHIT_CLIENT_LOAD_RUN_MEASUREMENT_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/load/run/histogram.h"
#include "client/load/workload/request_generator.h"

namespace trihit::load {

// 0 of nothing is 0.
inline double Share(uint64_t part, uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

struct TickCounts {
  uint64_t failed() const { return planned - answered; }
  uint64_t missed() const { return planned - on_time; }
  double on_time_share() const { return Share(on_time, planned); }

  uint64_t planned = 0;
  uint64_t answered = 0;
  // Answered within the budget.
  uint64_t on_time = 0;
};

// One stretch of the run.
struct Slice {
  double points_per_second() const { return static_cast<double>(points_arrived) / Seconds(length); }

  Duration start{0};
  Duration length{0};
  // Of the ticks that were planned in it.
  TickCounts ticks;
  uint64_t timed = 0;
  Duration p50{0};
  Duration p99{0};
  Duration max{0};
  // In the answers that arrived in it.
  uint64_t points_arrived = 0;
};

struct Failure {
  uint64_t count = 0;
  std::string first_message;
};

struct Measurement {
  // A backlog that is answered after the end was not achieved within the run.
  double PerSecond(uint64_t count) const {
    const Duration time = std::max(span, last_answer);
    return time > Duration(0) ? static_cast<double>(count) / Seconds(time) : 0;
  }

  // The time measured, without the warm-up.
  Duration span{0};
  Duration last_answer{0};
  bool stopped_early = false;

  TickCounts ticks;
  // Of any one client.
  uint64_t longest_missed_run = 0;
  // By cause: the name of a status code, or NOT_SENT.
  std::map<std::string, Failure> failures;
  Tally tally;

  // These two also hold requests that were waited for in vain, at the time waited. Leaving them out
  // would make a dead server look quick. Refusals are in neither, for the same reason.
  Histogram from_planned_send;
  Histogram from_real_send;
  Histogram in_server;

  // The tester's own part.
  Histogram send_delay;
  uint64_t late_sends = 0;
  // Ticks that were missed, though the answer came within the budget of the real send.
  uint64_t missed_by_tester = 0;
  // The share of the time that its busiest receiving thread worked.
  double receiver_busy = 0;

  std::vector<Slice> timeline;
};

}  // namespace trihit::load

#endif  // TRIHIT_CLIENT_LOAD_RUN_MEASUREMENT_H_
