#include <fmt/core.h>

#include <thread>

#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"
#include "trihit/engine.h"

namespace trihit::bench {
namespace {

// Ten million triangles.
constexpr uint32_t kLargeTerrainSide = 2237;

// Prints one row, and returns the engine's seconds.
double PrintBuild(const Subject& subject, int threads, int rounds) {
  double engine_seconds = INFINITY;
  double embree_seconds = INFINITY;
  uint64_t bytes = 0;
  for (int round = 0; round < rounds; ++round) {
    Mesh mesh = subject.mesh;
    std::optional<Engine> engine;
    engine_seconds = std::min(
        engine_seconds,
        Seconds([&] { engine = *Engine::Create(std::move(mesh), {.build_threads = threads}); }));
    bytes = engine->info().memory_bytes;
    engine.reset();
    embree_seconds =
        std::min(embree_seconds,
                 EmbreePeer(subject, EmbreePeer::Quality::kDefault, threads).build_seconds());
  }
  const size_t triangles = subject.mesh.triangles.size();
  fmt::print("| {} | {} | {} | {:.0f} | {:.0f} | {:.2f}x |\n", triangles, threads,
             bytes / triangles, engine_seconds * 1e3, embree_seconds * 1e3,
             engine_seconds / embree_seconds);
  return engine_seconds;
}

void PrintThreads(const Subject& subject) {
  const Engine engine = *Engine::Create(subject.mesh);
  const Items items = MakeItems(subject, 5 * kQueryCount);
  const std::span all(items.points);
  Result first, second;
  const auto run = [&](std::span<const Vec3> points, Result& result) {
    engine.Run({Nearest{points}}, result).CheckOk();
  };
  const auto first_half = [&] { run(all.first(all.size() / 2), first); };
  const auto second_half = [&] { run(all.last(all.size() / 2), second); };
  const std::vector<double> best = BestSeconds(5, {[&] {
                                                     first_half();
                                                     second_half();
                                                   },
                                                   [&] {
                                                     const std::jthread other(second_half);
                                                     first_half();
                                                   }});
  fmt::print("Nearest on two threads is {:.2f}x as fast as on one (target: at least 1.8x).\n",
             best[0] / best[1]);
}

}  // namespace

void PrintScaleTable() {
  fmt::print(
      "\n## Scale, on the terrain\n\nTargets: at most 256 bytes a triangle, and 2x Embree's "
      "time.\n\n");
  fmt::print(
      "| Triangles | Threads | Bytes a triangle | Build, ms | Embree, ms | Ratio "
      "|\n|--:|--:|--:|--:|--:|--:|\n");
  const Subject terrain = TerrainSubject();
  const double small = PrintBuild(terrain, 1, 5);
  PrintBuild(terrain, 2, 5);
  const double large = PrintBuild(TerrainSubject(kLargeTerrainSide), 1, 3);
  fmt::print("\nTen times the triangles take {:.1f} times as long (target: at most 13).\n",
             large / small);
  PrintThreads(terrain);
}

}  // namespace trihit::bench
