#include "tests/bench/motion/level.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "server/geometry/corners.h"
#include "tests/bench/engine/workload.h"
#include "tests/support/meshes/random.h"

namespace trihit::bench {
namespace {

// The feet start between the skin and this height above a floor, so a sixth of the sweeps of 0.1 m
// hit it.
constexpr double kHighestStart = 0.12;

Mesh InMetresWithYUp(Mesh mesh, float units_a_metre) {
  for (Vec3& v : mesh.vertices) {
    if (mesh.up_axis == UpAxis::kZ) v = {v.x, v.z, -v.y};
    v = {v.x / units_a_metre, v.y / units_a_metre, v.z / units_a_metre};
  }
  mesh.up_axis = UpAxis::kY;
  return mesh;
}

Mesh FloorsOf(Mesh mesh) {
  const double least_cosine = std::cos(kHuman.max_slope_degrees * std::numbers::pi / 180);
  std::erase_if(mesh.triangles, [&](const Triangle& triangle) {
    const Vec3& a = mesh.vertices[triangle[0]];
    const Vector<double> normal =
        Cross(Between(a, mesh.vertices[triangle[1]]), Between(a, mesh.vertices[triangle[2]]));
    return normal.y <= least_cosine * std::sqrt(Dot(normal, normal));
  });
  return mesh;
}

// Covers the capsule with slightly larger spheres, so that the workload does not depend on Sweep.
bool HasRoomForHuman(const Engine& engine, const Vec3& feet) {
  constexpr int kSpheres = 13;
  const float spacing = (kHuman.height - 2 * kHuman.radius) / (kSpheres - 1);
  std::array<Vec3, kSpheres> centres;
  for (int i = 0; i < kSpheres; ++i) {
    centres[i] = {feet.x, feet.y + kHuman.radius + static_cast<float>(i) * spacing, feet.z};
  }
  const Result nearest = *engine.Run({Nearest{centres, kHuman.radius + *kHuman.skin}});
  return std::ranges::none_of(nearest.outcomes, &Outcome::is_hit);
}

std::vector<Start> FindStarts(const Engine& engine) {
  const Subject floors{.mesh = FloorsOf(engine.mesh())};
  if (floors.mesh.triangles.empty()) return {};
  testing::Random random(2);
  std::vector<Start> starts;
  for (Vec3 feet : MakeItems(floors, 8 * Level::kStartCount).points) {
    feet.y += static_cast<float>(random.Between(*kHuman.skin, kHighestStart));
    if (HasRoomForHuman(engine, feet)) starts.push_back({feet, RandomDirection(random)});
    if (starts.size() == Level::kStartCount) return starts;
  }
  return {};
}

}  // namespace

std::vector<Level> LoadLevels(std::span<const std::string> arguments) {
  const std::string sample[] = {TRIHIT_SOURCE_DIR "/samples/keep.obj"};
  std::vector<Level> levels;
  for (const std::string& argument : arguments.empty() ? std::span(sample) : arguments) {
    const Subject subject = LoadSubject(argument);
    const Engine engine = *Engine::Create(InMetresWithYUp(subject.mesh, subject.units_a_metre));
    std::vector<Start> starts = FindStarts(engine);
    if (starts.empty()) {
      fmt::print("\n{} is left out, because a human fits on too little of its floor.\n",
                 subject.name);
      continue;
    }
    levels.push_back({subject.name, engine, std::move(starts)});
  }
  return levels;
}

}  // namespace trihit::bench
