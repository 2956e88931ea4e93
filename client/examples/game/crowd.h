// The game's rules. Agents wander the keep's courtyard. Once the hall's door opens, those who catch
// sight of the banner inside walk to it.

#pragma once

#include <trihit/client.h>
#include <trihit/engine.h>

#include <random>
#include <span>
#include <string>
#include <vector>

namespace game {

inline constexpr int kTicksPerSecond = 60;

class Crowd {
 public:
  // `level` must be the mesh that the server holds as `mesh_name`.
  Crowd(const trihit::Engine& level, const std::string& mesh_name, size_t agent_count);

  void OpenDoor();

  // All that this tick needs to know. Valid until the next call.
  std::span<const trihit::MeshQuery> Plan();

  // Takes the answers to Plan(), none of which has failed.
  void Move(std::span<const trihit::StatusOr<trihit::Result>> answers);

  std::span<const trihit::Vec3> feet() const { return feet_; }
  size_t CountInHall() const;

 private:
  enum Question { kFloor, kPath, kSight };

  float Uniform(float low, float high);

  std::minstd_rand random_;
  // One entry for each agent.
  std::vector<trihit::Vec3> feet_;
  std::vector<float> headings_;
  std::vector<trihit::Vec3> next_feet_;
  std::vector<trihit::Segment> paths_;
  std::vector<trihit::Segment> sight_lines_;
  // Refers to the three vectors above, so it is built once.
  std::vector<trihit::MeshQuery> request_;
};

}  // namespace game
