#pragma once

#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "client/load/run/measurement.h"
#include "client/load/settings.h"
#include "trihit/status.h"

namespace trihit::load {

// A send that is later than this behind its plan says more about the tester than about the server.
Duration LateSendLimit(const Load& load);

// How one tick ended. Times count from the end of the warm-up.
struct EndedTick {
  uint32_t client = 0;
  uint64_t number = 0;  // From 0 for each client, with no gaps.
  Duration planned{0};
  // This is absent if the tester reached the tick only after its timeout.
  std::optional<Duration> sent;
  Duration ended{0};
  Status status;
  Duration server_time{0};
  Tally tally;
};

// Adds up ticks as they end, in any order and from any thread. Its memory does not grow with the
// run.
class Recorder {
 public:
  Recorder(const Load& load, Duration planned_span);

  void Add(const EndedTick& tick);

  TickCounts ticks() const;
  Duration LatencyAt(double fraction) const;

  // `span` is less than the planned one for a run that was stopped.
  Measurement Finish(Duration span) &&;

 private:
  // Follows one client's ticks in their planned order.
  class MissedRuns {
   public:
    // Returns the longest run of misses among the ticks that can now be put in order.
    uint64_t Add(uint64_t number, bool missed);

   private:
    // For each tick from `next_` on that has ended, this says whether it was missed.
    std::deque<std::optional<bool>> waiting_;
    uint64_t next_ = 0;
    uint64_t run_ = 0;
  };

  struct OpenSlice {
    TickCounts ticks;
    Histogram latency;
    uint64_t points_arrived = 0;
  };

  void AddFailure(const EndedTick& tick);

  const Load load_;
  const Duration slice_length_;

  mutable std::mutex mutex_;  // Guards all below.
  Measurement measurement_;
  std::vector<MissedRuns> missed_runs_;
  std::vector<OpenSlice> slices_;
};

}  // namespace trihit::load
