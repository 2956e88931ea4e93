// What the example prints about its run. A game needs none of this.

#pragma once

#include <trihit/engine.h>

#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "crowd.h"

namespace game {

class Statistics {
 public:
  using Milliseconds = std::chrono::duration<double, std::milli>;

  void AddTick(std::span<const Agent> agents, Milliseconds time, bool by_server);

  // Says where the agents are now.
  void PrintCrowd(const trihit::Engine& level) const;
  void PrintTotals();

 private:
  std::vector<Agent> agents_;
  double metres_run_ = 0;
  size_t jumps_ = 0;
  // A hash of every position so far, so that two runs can be compared bit for bit.
  uint64_t checksum_ = 0;
  std::vector<Milliseconds> server_times_;
  std::vector<Milliseconds> engine_times_;
};

}  // namespace game
