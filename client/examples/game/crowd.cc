#include "crowd.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace game {
namespace {

using trihit::Vec3;

// Metres, with Y up.
constexpr float kStride = 4.0F / kTicksPerSecond;
constexpr float kRadius = 0.3F;
constexpr float kStepHeight = 0.3F;
constexpr float kKneeHeight = 0.55F;
constexpr float kEyeHeight = 1.6F;
constexpr float kSteepestWalkDegrees = 45;
constexpr Vec3 kBanner = {-12, 2, -8};
constexpr float kPi = std::numbers::pi_v<float>;

Vec3 Offset(Vec3 from, float heading, float ahead, float up) {
  return {from.x + ahead * std::cos(heading), from.y + up, from.z + ahead * std::sin(heading)};
}

}  // namespace

Crowd::Crowd(const trihit::Engine& level, const std::string& mesh_name, size_t agent_count)
    : feet_(agent_count),
      headings_(agent_count),
      next_feet_(agent_count),
      paths_(agent_count),
      sight_lines_(agent_count) {
  // In the open, south of the hall.
  for (Vec3& foot : feet_) foot = {Uniform(-17, -6), 0, Uniform(0, 11)};
  for (float& heading : headings_) heading = Uniform(-kPi, kPi);
  const trihit::Result ground = *level.Run({trihit::Ground{feet_, trihit::kUnlimited}});
  for (size_t i = 0; i < agent_count; ++i) feet_[i].y = ground.heights[i];

  // With the version, a server that holds another level fails the query and does not answer it.
  const uint64_t version = level.info().version;
  const trihit::Ground floor{next_feet_, /*step_up=*/kStepHeight, /*max_drop=*/kStepHeight};
  request_ = {{mesh_name, {floor, {.max_slope_degrees = kSteepestWalkDegrees}}, version},
              {mesh_name, {trihit::Raycast{paths_, /*any_hit=*/true}}, version},
              {mesh_name, {trihit::Raycast{sight_lines_, /*any_hit=*/true}}, version}};
}

// The mesh stays as it is. The queries just stop seeing the door.
void Crowd::OpenDoor() {
  for (trihit::MeshQuery& question : request_) question.query.filter.skip_groups = {"door"};
}

std::span<const trihit::MeshQuery> Crowd::Plan() {
  for (size_t i = 0; i < feet_.size(); ++i) {
    next_feet_[i] = Offset(feet_[i], headings_[i], kStride, 0);
    paths_[i] = {Offset(feet_[i], headings_[i], 0, kKneeHeight),
                 Offset(feet_[i], headings_[i], kStride + kRadius, kKneeHeight)};
    sight_lines_[i] = {Offset(feet_[i], headings_[i], 0, kEyeHeight), kBanner};
  }
  return request_;
}

void Crowd::Move(std::span<const trihit::StatusOr<trihit::Result>> answers) {
  const trihit::Result& floor = *answers[kFloor];
  const trihit::Result& path = *answers[kPath];
  const trihit::Result& sight = *answers[kSight];
  for (size_t i = 0; i < feet_.size(); ++i) {
    // Only a miss means that the way is clear. An invalid segment is neither hit nor miss.
    if (!floor.outcomes[i].is_hit() || !path.outcomes[i].is_miss()) {
      headings_[i] = Uniform(-kPi, kPi);
      continue;
    }
    feet_[i] = {next_feet_[i].x, floor.heights[i], next_feet_[i].z};
    if (sight.outcomes[i].is_miss()) {
      headings_[i] = std::atan2(kBanner.z - feet_[i].z, kBanner.x - feet_[i].x);
    }
  }
}

size_t Crowd::CountInHall() const {
  return std::ranges::count_if(feet_, [](const Vec3& foot) {
    return foot.x > -19.5F && foot.x < -4.5F && foot.z > -13.5F && foot.z < -2.5F;
  });
}

float Crowd::Uniform(float low, float high) {
  return std::uniform_real_distribution(low, high)(random_);
}

}  // namespace game
