// The game's rules. Agents run and jump about the keep's courtyard. Guards make for the banner in
// the hall, and wait at its door until that opens. The others follow once they see the banner.
// Whoever is on the lift when it starts stands still for the ride.

#pragma once

#include <trihit/client.h>

#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "world.h"

namespace game {

// The capsule of every agent.
inline constexpr float kRadius = 0.3F;
inline constexpr float kHeight = 1.8F;

// The server keeps nothing between ticks, so this is all the state that there is.
struct Agent {
  trihit::Vec3 feet;
  float heading = 0;
  float upward_speed = 0;
  bool on_ground = false;
  bool on_lift = false;
  // Whether something moved into the agent in the last tick.
  bool pushed = false;
  bool seeks_banner = false;
};

class Crowd {
 public:
  // The world must outlive the crowd.
  Crowd(const World& world, size_t agent_count);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;

  // Decides where each agent wants to go, and returns the tick's one request. The world has already
  // advanced.
  std::span<const trihit::MeshQuery> Plan();

  // Takes the results of that request, none of which may have failed.
  void Apply(std::span<const trihit::StatusOr<trihit::Result>> results);

  std::span<const Agent> agents() const { return agents_; }

 private:
  enum QueryIndex { kMoves, kSightLines };

  float Uniform(float low, float high);

  const World& world_;
  std::minstd_rand random_;
  std::vector<Agent> agents_;
  // Each has one entry for each agent.
  std::vector<trihit::Segment> moves_;
  std::vector<trihit::Segment> sight_lines_;
  // It refers to the world's scene and to the two vectors above, so it is built only once.
  std::vector<trihit::MeshQuery> request_;
};

}  // namespace game
