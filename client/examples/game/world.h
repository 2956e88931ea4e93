// The level and the things that move in it: the hall's door, which swings, and a lift in the
// courtyard. Both rest for a second, travel for a second, rest again and travel back.

#pragma once

#include <trihit/engine.h>
#include <trihit/scene.h>

#include <cstdint>

namespace game {

inline constexpr int kTicksPerSecond = 60;

class World {
 public:
  // The scene's instances. Each has a placement of its own, so the level's is never redone.
  enum Instance : int32_t { kLevel, kDoor, kLift };

  // Lengths are in metres, and Y is up.
  static constexpr trihit::Vec3 kHinge = {-13, 0, -2.25F};
  static constexpr trihit::Vec3 kDoorSize = {2, 2.5F, 0.2F};

  explicit World(const trihit::Engine& level);

  // Puts the door and the lift where they are in this tick.
  void Advance(int tick);

  // The server must hold these under the same names.
  const trihit::SceneEngine::Meshes& meshes() const { return meshes_; }
  const trihit::Scene& scene() const { return scene_; }

  // How far the lift rose in the last Advance. It is negative on the way down.
  float lift_rise() const { return lift_rise_; }
  bool lift_is_down() const { return lift_height_ == 0; }

  // Hides the level's own door, which cannot move.
  static trihit::Filter WithoutFixedDoor() { return {.skip_groups = {"door"}}; }

 private:
  trihit::SceneEngine::Meshes meshes_;
  trihit::Scene scene_;
  float lift_height_ = 0;
  float lift_rise_ = 0;
};

}  // namespace game
