#pragma once

#include <cmath>
#include <cstdint>

#include "client/load/settings.h"

namespace trihit::load {

// When each client's ticks are due, whatever happens to the earlier ones. Measuring starts at tick
// 0 and time 0; the warm-up's ticks and times are negative.
class Schedule {
 public:
  explicit Schedule(const Load& load) : load_(load) {}

  int64_t first_tick() const { return -TicksIn(load_.warmup); }
  int64_t end_tick() const { return TicksIn(load_.duration); }

  Duration TimeOf(int64_t tick, uint32_t client) const {
    const double phase = load_.aligned ? 0 : static_cast<double>(client) / load_.clients;
    return FromSeconds((static_cast<double>(tick) + phase) / load_.rate);
  }

  Duration start() const { return load_.closed_loop ? -load_.warmup : TimeOf(first_tick(), 0); }
  Duration end() const { return load_.closed_loop ? load_.duration : TimeOf(end_tick(), 0); }

 private:
  int64_t TicksIn(Duration time) const { return std::llround(Seconds(time) * load_.rate); }

  Load load_;
};

}  // namespace trihit::load
