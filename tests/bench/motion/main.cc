// bench_motion [--table sweeps|moves|rocks|doors|placing] [MESH_FILE[:UNITS_A_METRE]...]
//
// Races the engine's Sweep and Move against Jolt, and its scenes against Embree 4 and Jolt, on one
// thread.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <set>

#include "server/search/simd_target.h"
#include "tests/bench/engine/timing.h"
#include "tests/bench/motion/agreement.h"
#include "tests/bench/motion/crowd.h"
#include "tests/bench/motion/scene_tables.h"

namespace trihit::bench {
namespace {

constexpr int kRounds = 5;

struct SweepRow {
  const char* shape;
  float half_axis;
  float length;
};

void RunEngine(const Level& level, SimdLevel most, const Query& query, Result& result) {
  LimitSimd(most);
  level.engine.Run(query, result).CheckOk();
}

void PrintSweepRow(const Level& level, const Sweeper& jolt, const SweepRow& row) {
  std::vector<Segment> segments;
  segments.reserve(level.starts.size());
  for (const auto& [feet, direction] : level.starts) {
    const Vec3 centre = {feet.x, feet.y + kHuman.radius + row.half_axis, feet.z};
    segments.push_back({centre,
                        {centre.x + row.length * direction.x, centre.y + row.length * direction.y,
                         centre.z + row.length * direction.z}});
  }
  const Sweep sweep = {segments, kHuman.radius, {0, row.half_axis, 0}};
  const Query with_contacts = {sweep, {}, {.positions = true, .contact_normals = true}};
  Result ours, detailed, theirs;
  const std::vector<double> seconds = MedianSeconds(
      kRounds,
      {[&] { jolt(sweep, theirs); }, [&] { RunEngine(level, SimdLevel::kAvx512, {sweep}, ours); },
       [&] { RunEngine(level, SimdLevel::kAvx512, with_contacts, detailed); },
       [&] { RunEngine(level, SimdLevel::kAvx2, {sweep}, ours); }});
  const double to_ns = 1e9 / static_cast<double>(segments.size());
  fmt::print("| {}, {} m | {} | {:.0f} | {:.0f} | {:.2f}x | {:.2f}x | {:.2f}x | {} | {} | {} |\n",
             row.shape, row.length, level.name, seconds[1] * to_ns, seconds[0] * to_ns,
             seconds[0] / seconds[1], seconds[0] / seconds[2], seconds[0] / seconds[3],
             std::ranges::count_if(ours.outcomes, &Outcome::is_hit),
             std::ranges::count_if(theirs.outcomes, &Outcome::is_hit),
             CountDisagreements(ours, theirs));
}

void PrintSweeps(std::span<const Level> levels) {
  fmt::print(
      "\n## {} sweeps, against Jolt's shape cast\n\n"
      "| Sweep | Level | trihit, ns | Jolt, ns | Times as fast | With contact points and normals "
      "| With AVX2 | Hits | Jolt's hits | Over {} m apart |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
      Level::kStartCount, kAgreement);
  constexpr float kHalfAxis = kHuman.height / 2 - kHuman.radius;
  for (const Level& level : levels) {
    const Sweeper jolt = MakeJoltSweeper(level.engine.mesh());
    for (const SweepRow& row :
         {SweepRow{"Sphere", 0, 0.1F}, SweepRow{"Sphere", 0, 10},
          SweepRow{"Capsule", kHalfAxis, 0.1F}, SweepRow{"Capsule", kHalfAxis, 10}}) {
      PrintSweepRow(level, jolt, row);
    }
  }
}

void PrintMoves(std::span<const Level> levels) {
  fmt::print(
      "\n## {} characters that want to walk {:.1f} m in {} ticks, against Jolt's "
      "CharacterVirtual\n\n"
      "| Level | trihit, us a step | Jolt, us | Times as fast | With AVX2 | Covered, m | Jolt's, m "
      "| Of Jolt's | On the ground | Jolt's |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
      kCrowdSize, kWalkingSpeed * kTickSeconds * kCrowdTicks, kCrowdTicks);
  for (const Level& level : levels) {
    const auto engine = [&](SimdLevel most) {
      return
          [&, most](const Move& move, Result& result) { RunEngine(level, most, {move}, result); };
    };
    const std::vector<Walk> walks = RaceCrowds(
        level,
        {MakeJoltMover(level.engine.mesh()), engine(SimdLevel::kAvx512), engine(SimdLevel::kAvx2)});
    const Walk& jolt = walks[0];
    const Walk& ours = walks[1];
    fmt::print(
        "| {} | {:.2f} | {:.2f} | {:.2f}x | {:.2f}x | {:.2f} | {:.2f} | {:.1f}% | {:.1f}% | "
        "{:.1f}% "
        "|\n",
        level.name, ours.tick_micros / kCrowdSize, jolt.tick_micros / kCrowdSize,
        jolt.tick_micros / ours.tick_micros, jolt.tick_micros / walks[2].tick_micros, ours.metres,
        jolt.metres, 100 * ours.metres / jolt.metres, 100 * ours.standing, 100 * jolt.standing);
  }
}

}  // namespace
}  // namespace trihit::bench

int main(int argc, char** argv) {
  namespace bench = trihit::bench;
  std::set<std::string> tables = {"sweeps", "moves", "rocks", "doors", "placing"};
  std::vector<std::string> files;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (!argument.starts_with('-')) {
      files.push_back(argument);
    } else if (argument == "--table" && i + 1 < argc && tables.contains(argv[i + 1])) {
      tables = {argv[++i]};
    } else {
      fmt::print(stderr,
                 "usage: bench_motion [--table sweeps|moves|rocks|doors|placing] "
                 "[MESH_FILE[:UNITS_A_METRE]...]\n");
      return 2;
    }
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("# Sweeps, moves and scenes in the engine, with {}\n", trihit::SimdTargetName());
  const std::vector<bench::Level> levels = bench::LoadLevels(files);
  if (tables.contains("sweeps")) bench::PrintSweeps(levels);
  if (tables.contains("moves")) bench::PrintMoves(levels);
  // The tables above leave the engine held to AVX2.
  trihit::LimitSimd(trihit::SimdLevel::kAvx512);
  if (tables.contains("rocks")) bench::PrintRocks(levels);
  if (tables.contains("doors")) bench::PrintDoors(levels);
  if (tables.contains("placing")) bench::PrintPlacing(levels);
  return 0;
}
