#include "crowd.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace game {
namespace {

// In metres and seconds.
constexpr float kTickTime = 1.0F / kTicksPerSecond;
constexpr float kRunSpeed = 4;
constexpr float kJumpSpeed = 4.5F;
constexpr float kGravity = 9.81F;
constexpr float kJumpsPerSecond = 0.25F;
constexpr float kStepHeight = 0.35F;
constexpr float kEyeHeight = 1.6F;
constexpr trihit::Vec3 kBanner = {-12, 2, -8};
constexpr float kPi = std::numbers::pi_v<float>;

}  // namespace

Crowd::Crowd(const World& world, size_t agent_count)
    : world_(world), agents_(agent_count), moves_(agent_count), sight_lines_(agent_count) {
  // They start above the open ground south of the hall, and fall onto it.
  for (size_t i = 0; i < agent_count; ++i) {
    agents_[i] = {.feet = {Uniform(-17, -6), 1, Uniform(0, 11)},
                  .heading = Uniform(-kPi, kPi),
                  .seeks_banner = i % 4 == 0};
  }
  const trihit::Move move{
      .segments = moves_, .radius = kRadius, .height = kHeight, .step_up = kStepHeight};
  const trihit::Raycast sight{.segments = sight_lines_, .any_hit = true};
  request_ = {{.query = {move, World::WithoutFixedDoor()}, .scene = &world.scene()},
              {.query = {sight, World::WithoutFixedDoor()}, .scene = &world.scene()}};
}

std::span<const trihit::MeshQuery> Crowd::Plan() {
  for (size_t i = 0; i < agents_.size(); ++i) {
    Agent& agent = agents_[i];
    // Move knows where the lift is, but not that it travels, so the game carries its riders.
    if (agent.on_lift) agent.feet.y += world_.lift_rise();
    const bool rides = agent.on_lift && !world_.lift_is_down();
    const auto [x, y, z] = agent.feet;
    if (agent.seeks_banner) agent.heading = std::atan2(kBanner.z - z, kBanner.x - x);
    if (agent.on_ground && agent.upward_speed <= 0) {
      agent.upward_speed = !rides && Uniform(0, 1) < kJumpsPerSecond * kTickTime ? kJumpSpeed : 0;
    }
    agent.upward_speed -= kGravity * kTickTime;
    const float stride = rides ? 0 : kRunSpeed * kTickTime;
    moves_[i] = {agent.feet,
                 {x + stride * std::cos(agent.heading), y + agent.upward_speed * kTickTime,
                  z + stride * std::sin(agent.heading)}};
    sight_lines_[i] = {{x, y + kEyeHeight, z}, kBanner};
  }
  return request_;
}

void Crowd::Apply(std::span<const trihit::StatusOr<trihit::Result>> results) {
  const trihit::Result& moved = *results[kMoves];
  const trihit::Result& sight = *results[kSightLines];
  for (size_t i = 0; i < agents_.size(); ++i) {
    // A move with a NaN in it has no end, and its agent stays where it is.
    if (moved.outcomes[i].is_invalid()) continue;
    Agent& agent = agents_[i];
    agent.feet = moved.ends[i];
    agent.on_ground = moved.outcomes[i].is_hit();
    agent.on_lift = moved.instances[i] == World::kLift;
    agent.pushed = moved.contacts[i] & trihit::kContactPushed;
    if (moved.contacts[i] & trihit::kContactCeiling) {
      agent.upward_speed = std::min(agent.upward_speed, 0.0F);
    }
    if (moved.contacts[i] & trihit::kContactWall) agent.heading = Uniform(-kPi, kPi);
    if (sight.outcomes[i].is_miss()) agent.seeks_banner = true;
  }
}

float Crowd::Uniform(float low, float high) {
  return std::uniform_real_distribution(low, high)(random_);
}

}  // namespace game
