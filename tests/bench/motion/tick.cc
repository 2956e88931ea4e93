// bench_tick [MESH_FILE[:UNITS_A_METRE]...]
//
// Times a tick's moves as one request to a server, against the same moves by Jolt in this process.

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "tests/bench/motion/crowd.h"
#include "tests/bench/service/served.h"

namespace trihit::bench {
namespace {

void PrintTicks(std::span<const Level> levels) {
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
  fmt::print("# {} moves in one request, through the client, on loopback, with one query thread\n",
             bench::kCrowdSize);
  bench::PrintTicks(bench::LoadLevels(files));
  return 0;
}
