// move_soak [MOVES [FILE[:UNITS]...]] makes MOVES random moves in all, over the levels named or
// else the sample level, and judges each. UNITS is how many of a file's units make a metre.

#include <fmt/format.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "tests/server/queries/roaming.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

constexpr size_t kCharacters = 250;

// In metres: two humans, a ball that climbs steep slopes, and a giant with a thin skin.
const std::vector<Move> kBodies = {
    {.radius = 0.3F, .height = 1.8F, .step_up = 0.55F, .skin = 0.02F},
    {.radius = 0.4F, .height = 1.8F, .step_up = 0.3F},
    {.radius = 0.25F, .height = 0.5F, .step_up = 0, .step_down = 1, .max_slope_degrees = 70},
    {.radius = 1, .height = 3, .step_up = 1, .max_slope_degrees = 30, .skin = 0.01F}};

bool Soak(const std::string& argument, size_t moves) {
  const size_t colon = argument.rfind(':');
  const double units = colon == std::string::npos ? 1 : std::atof(&argument[colon + 1]);
  const StatusOr<Mesh> level = ReadMeshFile(argument.substr(0, colon), {.scale = 1 / units});
  if (!level.ok()) {
    fmt::print(stderr, "{}\n", level.status().message());
    return false;
  }
  const size_t moves_a_tick = kCharacters * kBodies.size();
  bool passed = true;
  for (size_t i = 0; i < kBodies.size(); ++i) {
    const RoamingReport report = Roam(*level, {.body = kBodies[i],
                                               .characters = kCharacters,
                                               .ticks = (moves + moves_a_tick - 1) / moves_a_tick,
                                               .seed = i + 1});
    fmt::print(
        "{}, radius {}: {} moves, {} wrong; {} aimed through a closed wall, {} standing, {} at a "
        "wall, {} at a ceiling, {} pushed, {} stuck, {} cut short\n",
        argument, kBodies[i].radius, report.moves, report.fault_count, report.aimed_outside,
        report.standing, report.walls, report.ceilings, report.pushed, report.stuck,
        report.cut_short);
    for (const std::string& fault : report.faults) fmt::print("    {}\n", fault);
    passed = passed && report.fault_count == 0;
  }
  return passed;
}

}  // namespace
}  // namespace trihit::testing

int main(int argc, char** argv) {
  const long long moves = argc > 1 ? std::atoll(argv[1]) : 20'000;
  if (moves <= 0) {
    fmt::print(stderr, "usage: move_soak [MOVES [FILE[:UNITS]...]]\n");
    return 2;
  }
  std::vector<std::string> levels(argv + std::min(argc, 2), argv + argc);
  if (levels.empty()) levels.emplace_back(TRIHIT_SOURCE_DIR "/samples/keep.obj");
  bool passed = true;
  for (const std::string& level : levels) {
    passed = trihit::testing::Soak(level, (moves + levels.size() - 1) / levels.size()) && passed;
  }
  return passed ? 0 : 1;
}
