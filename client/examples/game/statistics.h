// What the example prints about its run. A game needs none of this.

#pragma once

#include <trihit/engine.h>

#include <chrono>
#include <cstdint>
#include <span>
#include <vector>

#include "crowd.h"
#include "world.h"

namespace game {

class Statistics {
 public:
  using Milliseconds = std::chrono::duration<double, std::milli>;

  // The world must outlive the statistics.
  explicit Statistics(const World& world) : world_(world), engine_(world.meshes()) {}

  void AddTick(std::span<const Agent> agents, Milliseconds time, bool by_server);

  // Says where the agents are now.
  void PrintCrowd(int tick);
  void PrintTotals();

 private:
  const World& world_;
  trihit::SceneEngine engine_;
  std::vector<Agent> agents_;
  double metres_run_ = 0;
  size_t jumps_ = 0;
  // This counts one for each agent and tick, since the last PrintCrowd.
  int door_pushes_ = 0;
  // A hash of every position so far, so that two runs can be compared bit for bit.
  uint64_t checksum_ = 0;
  std::vector<Milliseconds> server_times_;
  std::vector<Milliseconds> engine_times_;
};

}  // namespace game
