// A level strewn with rocks, at which rays are cast. docs/performance.md gives the method.

#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "tests/bench/motion/level.h"
#include "trihit/scene.h"

namespace trihit::bench {

inline constexpr size_t kRockCount = 5000;
inline constexpr size_t kRaysATick = 4096;

inline constexpr const char* kLevelName = "mesh";
inline constexpr const char* kRockName = "rock";

struct Pose {
  Vec3 position;
  Quaternion rotation;
};

// Where the rocks lie in one tick, in the form that each library takes.
struct Frame {
  std::vector<Pose> poses;
  // The level is instance 0, and the rocks are the second placement.
  Scene scene;
};

// A closed, bumpy ball of 256 triangles, about a metre across.
Mesh Rock();

// From one tick to the next, every rock moves by a character's stride and turns.
Frame MakeFrame(const Level& level, size_t rock_count, int tick);

// Nearly level rays of 20 m, from a metre above the floors. Each tick has other ones.
std::vector<Segment> MakeRays(const Level& level, int tick);

// One library's way through a tick.
struct Caster {
  // Moves every rock. The frame lasts until the next call.
  std::function<void(const Frame&)> move;
  // Fills the outcomes and distances, and the instances with 0 for the level and more for a rock.
  std::function<void(std::span<const Segment>, Result&)> cast;
  // This runs between ticks, and is not timed.
  std::function<void()> tidy = [] {};
};

enum class Moving { kAll, kNone };

// What one caster made of the ticks.
struct Casting {
  // The medians of a whole tick, and of its `move`.
  double tick_micros = 0;
  double move_micros = 0;
  // The answers of the last tick.
  Result result;
};

struct Standings {
  // How many times as fast as the better peer trihit is.
  double Lead() const { return std::min(embree.tick_micros, jolt.tick_micros) / ours.tick_micros; }

  Casting ours;
  // This is the quicker of Embree's two kinds of instance.
  Casting embree;
  Casting jolt;
};

// Gives trihit, Embree and Jolt the same frames and rays. They take turns of a few ticks.
Standings RaceCasters(const Level& level, Moving moving, const Caster& ours);

}  // namespace trihit::bench
