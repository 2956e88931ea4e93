// Players who walk about a level with Move, as a game server's do. Each one goes on from the end
// that it was last given.

#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "client/load/workload/surface.h"
#include "trihit/query.h"

namespace trihit::load {

// A human's sizes, in metres. A character of another height is scaled, and so is its speed.
inline constexpr Move kHuman = {.radius = 0.4F, .height = 1.8F, .step_up = 0.5F};

// What all the crowds of a workload share.
struct Playground {
  // Places where a player stands. There is at least one.
  std::vector<Vec3> spawns;
  size_t up_index = 1;
  // A player who falls below this height has left the level, and starts again.
  float lowest = 0;
  float units_per_metre = 1;
  uint64_t seed = 0;
};

// The players of one client. Hold the lock while calling the other methods, since one thread sends
// the moves and another receives their ends. The playground must outlive the crowd.
class Crowd {
 public:
  Crowd(const Playground& playground, uint32_t client, size_t size, double ticks_per_second);

  std::unique_lock<std::mutex> Lock() { return std::unique_lock(mutex_); }

  // Returns the segment from the player's feet to where walking and gravity would take them.
  Segment NextMove(size_t player) const;

  // Takes entry `entry` of the result as the answer to the player's move.
  void Arrive(size_t player, const Result& result, size_t entry);

 private:
  using Floats = std::array<float, 3>;

  struct Player {
    Floats feet;
    // The displacement of the next tick, with the fall on the up axis.
    Floats step;
    uint32_t ticks_until_turn;
  };

  void Spawn(Player& player);
  void Turn(Player& player);

  const Playground& playground_;
  double tick_seconds_;
  // How much farther a player falls in each tick than in the one before.
  float gravity_;
  Random random_;
  std::vector<Player> players_;
  std::mutex mutex_;
};

}  // namespace trihit::load
