// The game's rules. Agents run and jump about the keep's courtyard. Guards make for the banner in
// the hall, and wait at its door until that opens. The others follow once they see the banner.

#pragma once

#include <trihit/client.h>

#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <vector>

namespace game {

inline constexpr int kTicksPerSecond = 60;

// The capsule of every agent. Lengths are in metres, and Y is up.
inline constexpr float kRadius = 0.3F;
inline constexpr float kHeight = 1.8F;

// The server keeps nothing between ticks, so this is all the state that there is.
struct Agent {
  trihit::Vec3 feet;
  float heading = 0;
  float upward_speed = 0;
  bool on_ground = false;
  bool seeks_banner = false;
};

class Crowd {
 public:
  // A server that holds another version of the mesh fails the queries, and does not answer them.
  Crowd(const std::string& mesh_name, uint64_t mesh_version, size_t agent_count);
  Crowd(const Crowd&) = delete;
  Crowd& operator=(const Crowd&) = delete;

  void OpenDoor();

  // Decides where each agent wants to go, and returns the tick's one request.
  std::span<const trihit::MeshQuery> Plan();

  // Takes the results of that request, none of which may have failed.
  void Apply(std::span<const trihit::StatusOr<trihit::Result>> results);

  std::span<const Agent> agents() const { return agents_; }

 private:
  enum QueryIndex { kMoves, kSightLines };

  float Uniform(float low, float high);

  std::minstd_rand random_;
  std::vector<Agent> agents_;
  // Each has one entry for each agent.
  std::vector<trihit::Segment> moves_;
  std::vector<trihit::Segment> sight_lines_;
  // It refers to the two vectors above, so it is built only once.
  std::vector<trihit::MeshQuery> request_;
};

}  // namespace game
