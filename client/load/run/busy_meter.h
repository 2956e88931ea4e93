#pragma once

#include "client/load/settings.h"

namespace trihit::load {

// The time for which the calling thread has run or has waited for a core.
Duration ThreadDemand();
// The time for which this process has run, divided among the cores that it may use.
Duration ProcessTimePerCore();

// Measures what share of the time one of those clocks advances.
class BusyMeter {
 public:
  explicit BusyMeter(Duration (*clock)()) : clock_(clock) {}

  // It reads the clock only now and then, so it may be called often.
  void Sample(Duration now);

  // This is 0 until it has watched for long enough.
  double share() const;

 private:
  struct Reading {
    Duration wall{0};
    Duration busy{0};
  };

  Duration (*clock_)();
  bool started_ = false;
  Reading first_;
  Reading last_;
};

}  // namespace trihit::load
