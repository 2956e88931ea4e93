#include "world.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace game {
namespace {

// The lift is a column that sinks into the ground, so that nobody gets under it.
constexpr trihit::Vec3 kLiftSize = {3, 4, 3};
constexpr float kLiftWest = -9;
constexpr float kLiftMiddle = 2;
constexpr float kLiftTravel = 2.5F;

// A unit cube whose origin is in the middle of its lower west edge, where a door has its hinge.
trihit::Mesh Block() {
  trihit::Mesh mesh;
  for (const float x : {0.0F, 1.0F}) {
    for (const float y : {0.0F, 1.0F}) {
      for (const float z : {-0.5F, 0.5F}) mesh.vertices.push_back({x, y, z});
    }
  }
  mesh.triangles = {{0, 1, 3}, {0, 3, 2}, {4, 6, 7}, {4, 7, 5}, {0, 4, 5}, {0, 5, 1},
                    {2, 3, 7}, {2, 7, 6}, {0, 2, 6}, {0, 6, 4}, {1, 5, 7}, {1, 7, 3}};
  return mesh;
}

// This is 0 while the door is shut and the lift is down, and 1 at the other end of their travel.
float ShareOfTravel(int tick) {
  const float seconds = static_cast<float>(tick % (4 * kTicksPerSecond)) / kTicksPerSecond;
  return std::clamp(std::min(seconds - 1, 4 - seconds), 0.0F, 1.0F);
}

}  // namespace

World::World(const trihit::Engine& level)
    : meshes_{{"keep", level}, {"keep-block", *trihit::Engine::Create(Block())}} {
  for (const char* name : {"keep", "keep-block", "keep-block"}) {
    // A server that holds another version of a mesh fails the queries, and does not answer them.
    scene_.placements.push_back({.mesh = name, .mesh_version = meshes_.at(name).info().version});
  }
  Advance(0);
}

void World::Advance(int tick) {
  const float share = ShareOfTravel(tick);

  // The door opens into the courtyard by a quarter turn. A quaternion holds half of the angle.
  const float half_angle = -share * std::numbers::pi_v<float> / 4;
  scene_.placements[kDoor].transforms[0] = trihit::Transform::FromParts(
      kHinge, {0, std::sin(half_angle), 0, std::cos(half_angle)}, kDoorSize);

  lift_rise_ = share * kLiftTravel - lift_height_;
  lift_height_ = share * kLiftTravel;
  scene_.placements[kLift].transforms[0] = trihit::Transform::FromParts(
      {kLiftWest, lift_height_ - kLiftSize.y, kLiftMiddle}, {}, kLiftSize);
}

}  // namespace game
