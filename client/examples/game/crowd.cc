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

Crowd::Crowd(const std::string& mesh_name, uint64_t mesh_version, size_t agent_count)
    : agents_(agent_count), moves_(agent_count), sight_lines_(agent_count) {
  // They start above the open ground south of the hall, and fall onto it.
  for (size_t i = 0; i < agent_count; ++i) {
    agents_[i] = {.feet = {Uniform(-17, -6), 1, Uniform(0, 11)},
                  .heading = Uniform(-kPi, kPi),
                  .seeks_banner = i % 4 == 0};
  }
  const trihit::Move move{
      .segments = moves_, .radius = kRadius, .height = kHeight, .step_up = kStepHeight};
  const trihit::Raycast sight{.segments = sight_lines_, .any_hit = true};
  request_ = {{mesh_name, {move}, mesh_version}, {mesh_name, {sight}, mesh_version}};
}

// The mesh stays as it is. The queries just stop seeing the door.
void Crowd::OpenDoor() {
  for (trihit::MeshQuery& each : request_) each.query.filter.skip_groups = {"door"};
}

std::span<const trihit::MeshQuery> Crowd::Plan() {
  for (size_t i = 0; i < agents_.size(); ++i) {
    Agent& agent = agents_[i];
    const auto [x, y, z] = agent.feet;
    if (agent.seeks_banner) agent.heading = std::atan2(kBanner.z - z, kBanner.x - x);
    if (agent.on_ground && agent.upward_speed <= 0) {
      agent.upward_speed = Uniform(0, 1) < kJumpsPerSecond * kTickTime ? kJumpSpeed : 0;
    }
    agent.upward_speed -= kGravity * kTickTime;
    moves_[i] = {
        agent.feet,
        {x + kRunSpeed * kTickTime * std::cos(agent.heading), y + agent.upward_speed * kTickTime,
         z + kRunSpeed * kTickTime * std::sin(agent.heading)}};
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
