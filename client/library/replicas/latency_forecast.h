#pragma once

#include <cstddef>

#include "client/library/io/clock.h"

namespace trihit::internal {

// Judges from one stream's latest answers whether another request would be answered in time.
class LatencyForecast {
 public:
  // A request with more time than this is never held back.
  static constexpr Duration kPatient = std::chrono::seconds(1);

  struct Answer {
    TimePoint sent;
    TimePoint deadline;
    TimePoint received;
    Duration in_server;
    // How many requests were unanswered when it was sent.
    size_t ahead;
    // Whether the server refused it for its load.
    bool refused;
  };

  void Add(const Answer& answer);

  // Whether a request that is sent now, behind `ahead` others, is likely to be in time.
  bool Fits(TimePoint now, TimePoint deadline, size_t ahead) const;

  // Until then, a request like the last one would be late even with none ahead of it.
  TimePoint backs_off_until() const { return backs_off_until_; }

 private:
  // The least time that an answer has spent outside the server.
  Duration transit_ = Duration::max();
  // The rest of the latency, divided among the requests that were in line. It is kept for the last
  // two answers, so that one hiccup does not count.
  Duration per_request_[2] = {};
  TimePoint wary_until_;

  // Other clients keep the server busy if even a lone request is late. The client then leaves it
  // alone for a while, which doubles with each miss and shrinks with each answer in time.
  Duration backoff_{0};
  TimePoint backs_off_until_;
  Duration missed_timeout_{0};
};

}  // namespace trihit::internal
