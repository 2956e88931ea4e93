// bench_tick [MESH_FILE[:UNITS_A_METRE]...]
// Times a tick as one request to a server, against the same tick by Jolt or Embree in this process.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "tests/bench/motion/agreement.h"
#include "tests/bench/motion/crowd.h"
#include "tests/bench/motion/rock_field.h"
#include "tests/bench/service/served.h"

namespace trihit::bench {
namespace {

void PrintMoveTicks(std::span<const Level> levels) {
  fmt::print("\n## {} moves\n", kCrowdSize);
  fmt::print(
      "\n| Level | Request, us | Jolt in-process, us | Times as fast | Covered, m | Jolt's, m |\n"
      "|---|--:|--:|--:|--:|--:|\n");
  for (const Level& level : levels) {
    const Served served(level.engine.mesh());
    const std::vector<Walk> walks = RaceCrowds(
        level, {[&](const Move& move, Result& result) { result = served.Run(Query{move}); },
                MakeJoltMover(level.engine.mesh())});
    const Walk& ours = walks[0];
    const Walk& jolt = walks[1];
    fmt::print("| {} | {:.0f} | {:.0f} | {:.2f}x | {:.2f} | {:.2f} |\n", level.name,
               ours.tick_micros, jolt.tick_micros, jolt.tick_micros / ours.tick_micros, ours.metres,
               jolt.metres);
  }
}

void PrintRockTicks(std::span<const Level> levels) {
  static_assert(std::string_view(kLevelName) == kMeshName);
  fmt::print(
      "\n## {} rocks and {} rays\n\n"
      "| Moved | Level | Request, us | Embree in-process, us | Jolt in-process, us "
      "| Times as fast as the better | Hits | Over {} m from Embree's "
      "|\n|---|---|--:|--:|--:|--:|--:|--:|\n",
      kRockCount, kRaysATick, kAgreement);
  for (const Level& level : levels) {
    const Served served(level.engine.mesh());
    served.client.PutMesh(kRockName, Rock()).status().CheckOk();
    const Scene* scene = nullptr;
    const Caster caster = {
        [&](const Frame& frame) { scene = &frame.scene; },
        [&](std::span<const Segment> rays, Result& result) {
          const MeshQuery request[] = {{.query = {Raycast{rays}}, .scene = scene}};
          result = *std::move(served.Run(request).results[0]);
        }};
    for (const Moving moving : {Moving::kAll, Moving::kNone}) {
      const Standings standings = RaceCasters(level, moving, caster);
      const auto& [ours, embree, jolt] = standings;
      fmt::print("| {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.2f}x | {} | {} |\n",
                 moving == Moving::kAll ? "All" : "None", level.name, ours.tick_micros,
                 embree.tick_micros, jolt.tick_micros, standings.Lead(),
                 std::ranges::count_if(ours.result.outcomes, &Outcome::is_hit),
                 CountDisagreements(ours.result, embree.result));
    }
  }
}

}  // namespace
}  // namespace trihit::bench

int main(int argc, char** argv) {
  namespace bench = trihit::bench;
  const std::vector<std::string> files(argv + 1, argv + argc);
  if (std::ranges::any_of(files, [](const std::string& file) { return file.starts_with('-'); })) {
    fmt::print(stderr, "usage: bench_tick [MESH_FILE[:UNITS_A_METRE]...]\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  fmt::print("# A tick in one request, through the client, on loopback, with one query thread\n");
  const std::vector<bench::Level> levels = bench::LoadLevels(files);
  bench::PrintMoveTicks(levels);
  bench::PrintRockTicks(levels);
  return 0;
}
