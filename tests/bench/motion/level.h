// The levels on which shapes are swept and characters walk. docs/performance.md gives the method.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "trihit/engine.h"

namespace trihit::bench {

// A human's sizes, in metres. Spheres and capsules have the same radius.
inline constexpr Move kHuman = {
    .radius = 0.3F, .height = 1.8F, .step_up = 0.55F, .max_slope_degrees = 45, .skin = 0.02F};

// A place just above a floor where a human is clear of the level, and a random unit vector.
struct Start {
  Vec3 feet;
  Vec3 direction;
};

// A mesh in metres with Y up, which is what Jolt's tolerances and defaults assume.
struct Level {
  static constexpr size_t kStartCount = 65'536;

  std::string name;
  Engine engine;
  // These are spread over the floors by area, in random order.
  std::vector<Start> starts;
};

// Each argument is as for LoadSubject(). Loads the sample level if there are none. A mesh that has
// almost no room for a human is left out, with a line that says so.
std::vector<Level> LoadLevels(std::span<const std::string> arguments);

}  // namespace trihit::bench
