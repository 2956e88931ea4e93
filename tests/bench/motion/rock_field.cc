#include "tests/bench/motion/rock_field.h"

#include <cmath>
#include <numbers>

#include "tests/bench/engine/timing.h"
#include "tests/bench/motion/crowd.h"
#include "tests/bench/motion/embree4_peer.h"
#include "tests/support/meshes/random.h"

namespace trihit::bench {
namespace {

// These are in metres.
constexpr float kRockRadius = 0.5F;
constexpr float kRayHeight = 1;
constexpr float kRayLength = 20;
// A ray rises or falls by at most this share of its length.
constexpr float kRaySlope = 0.1F;

constexpr int kCastingTurns = 7;
constexpr int kCastingTicksATurn = 4;

}  // namespace

Mesh Rock() {
  constexpr uint32_t kRings = 8;
  constexpr uint32_t kAround = 16;
  constexpr float kPi = std::numbers::pi_v<float>;
  const auto vertex = [](uint32_t ring, uint32_t step) {
    return 2 + ring * kAround + step % kAround;
  };
  testing::Random random(4);
  Mesh mesh{.vertices = {{0, kRockRadius, 0}, {0, -kRockRadius, 0}}};
  for (uint32_t ring = 0; ring < kRings; ++ring) {
    for (uint32_t step = 0; step < kAround; ++step) {
      const float down = kPi * static_cast<float>(ring + 1) / (kRings + 1);
      const float turn = 2 * kPi * static_cast<float>(step) / kAround;
      const float radius = kRockRadius * (1 + random.Within(0.1));
      mesh.vertices.push_back({radius * std::sin(down) * std::cos(turn), radius * std::cos(down),
                               radius * std::sin(down) * std::sin(turn)});
      const uint32_t here = vertex(ring, step);
      const uint32_t next = vertex(ring, step + 1);
      mesh.triangles.push_back({ring == 0 ? 0 : vertex(ring - 1, step), next, here});
      mesh.triangles.push_back({here, next, ring == kRings - 1 ? 1 : vertex(ring + 1, step + 1)});
    }
  }
  return mesh;
}

Frame MakeFrame(const Level& level, size_t rock_count, int tick) {
  Frame frame{.scene = {{{kLevelName}, {kRockName, {}}}}};
  for (size_t i = 0; i < rock_count; ++i) {
    // Each rock circles its start at a radius of a metre, and spins about an axis of its own.
    const auto& [feet, axis] = level.starts[i];
    const float angle =
        static_cast<float>(i) + static_cast<float>(tick) * kWalkingSpeed * kTickSeconds;
    const float sine = std::sin(angle / 2);
    const Pose pose = {
        {feet.x + std::cos(angle), feet.y + kRockRadius / 2, feet.z + std::sin(angle)},
        {sine * axis.x, sine * axis.y, sine * axis.z, std::cos(angle / 2)}};
    frame.poses.push_back(pose);
    frame.scene.placements[1].transforms.push_back(
        Transform::FromParts(pose.position, pose.rotation));
  }
  return frame;
}

std::vector<Segment> MakeRays(const Level& level, int tick) {
  testing::Random random(100 + tick);
  std::vector<Segment> rays(kRaysATick);
  for (auto& [start, end] : rays) {
    start = level.starts[random.Below(level.starts.size())].feet;
    start.y += kRayHeight;
    const float heading = random.Within(std::numbers::pi);
    end = {start.x + kRayLength * std::cos(heading),
           start.y + kRayLength * random.Within(kRaySlope),
           start.z + kRayLength * std::sin(heading)};
  }
  return rays;
}

Standings RaceCasters(const Level& level, Moving moving, const Caster& ours) {
  const Mesh& mesh = level.engine.mesh();
  const std::vector<Caster> casters = {
      ours, MakeEmbreeCaster(mesh, Rock(), EmbreeInstances::kOneArray),
      MakeEmbreeCaster(mesh, Rock(), EmbreeInstances::kAGeometryEach),
      MakeJoltCaster(mesh, Rock())};
  std::vector<Frame> frames;
  std::vector<std::vector<Segment>> rays;
  for (int tick = 0; tick <= kCastingTurns * kCastingTicksATurn; ++tick) {
    if (tick == 0 || moving == Moving::kAll) frames.push_back(MakeFrame(level, kRockCount, tick));
    rays.push_back(MakeRays(level, tick));
  }
  std::vector<Casting> castings(casters.size());
  for (size_t i = 0; i < casters.size(); ++i) {
    casters[i].move(frames[0]);
    casters[i].tidy();
    casters[i].cast(rays[0], castings[i].result);
  }
  std::vector<std::vector<double>> moves(casters.size()), ticks(casters.size());
  for (int turn = 0; turn < kCastingTurns; ++turn) {
    for (size_t i = 0; i < casters.size(); ++i) {
      const Caster& caster = casters[i];
      for (int step = 1; step <= kCastingTicksATurn; ++step) {
        const int tick = turn * kCastingTicksATurn + step;
        const double move =
            moving == Moving::kAll ? Seconds([&] { caster.move(frames[tick]); }) : 0;
        moves[i].push_back(move);
        ticks[i].push_back(move + Seconds([&] { caster.cast(rays[tick], castings[i].result); }));
        if (moving == Moving::kAll) caster.tidy();
      }
    }
  }
  for (size_t i = 0; i < casters.size(); ++i) {
    castings[i].tick_micros = Median(ticks[i]) * 1e6;
    castings[i].move_micros = Median(moves[i]) * 1e6;
  }
  return {castings[0], std::ranges::min(castings[1], castings[2], {}, &Casting::tick_micros),
          castings[3]};
}

}  // namespace trihit::bench
