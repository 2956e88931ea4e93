#pragma once

#include <vector>

#include "tests/bench/motion/jolt_peer.h"
#include "tests/bench/motion/level.h"

namespace trihit::bench {

inline constexpr size_t kCrowdSize = 1000;
inline constexpr int kCrowdTicks = 200;
inline constexpr float kWalkingSpeed = 4;  // In metres a second.

// What one mover made of the walk.
struct Walk {
  // The median time of a tick.
  double tick_micros = 0;
  // The mean horizontal distance that a character covered.
  double metres = 0;
  // The fraction of all steps that ended on the ground.
  double standing = 0;
};

// Gives each mover a crowd of its own, which walks under gravity from the same starts and turns in
// the same way. The movers take turns of a few ticks, and only their calls are timed.
std::vector<Walk> RaceCrowds(const Level& level, const std::vector<Mover>& movers);

}  // namespace trihit::bench
