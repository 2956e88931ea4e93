#include <fmt/format.h>
#include <sys/resource.h>

#include <thread>

#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"
#include "trihit/engine.h"

namespace trihit::bench {
namespace {

// This terrain has ten million triangles.
constexpr uint32_t kLargeTerrainSide = 2237;

double KernelSeconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_stime.tv_usec) / 1e6;
}

// The quickest builds of one mesh so far.
struct Builds {
  const Subject& subject;
  int threads;
  double engine_seconds = INFINITY;
  double embree_seconds = INFINITY;
  // The part of the engine's build that the operating system took, and the memory that it left.
  double kernel_seconds = 0;
  uint64_t bytes = 0;

  // Each side builds twice in a row, so that it is timed on memory that it has just freed. A
  // virtual machine may have to fetch any other page from its host.
  void RunRound() {
    for (int i = 0; i < 2; ++i) TimeEngine();
    for (int i = 0; i < 2; ++i) {
      const EmbreePeer embree(subject, {.build_threads = threads});
      embree_seconds = std::min(embree_seconds, embree.build_seconds());
    }
  }

  void TimeEngine() {
    Mesh mesh = subject.mesh;
    std::optional<Engine> engine;
    const double kernel_before = KernelSeconds();
    const double seconds = Seconds([&] {
      engine = *Engine::Create(std::move(mesh), {.build_threads = threads, .classic_index = false});
    });
    if (seconds >= engine_seconds) return;
    engine_seconds = seconds;
    kernel_seconds = KernelSeconds() - kernel_before;
    bytes = engine->info().memory_bytes;
  }

  void Print() const {
    const size_t triangles = subject.mesh.triangles.size();
    fmt::print("| {} | {} | {} | {:.0f} | {:.0f} | {:.0f} | {:.2f}x |\n", triangles, threads,
               bytes / triangles, engine_seconds * 1e3, kernel_seconds * 1e3, embree_seconds * 1e3,
               engine_seconds / embree_seconds);
  }
};

void PrintThreads(const Subject& subject) {
  const Engine engine = *Engine::Create(subject.mesh);
  const Items items = MakeItems(subject, 16 * kQueryCount);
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
  fmt::print("Nearest on two threads is {:.2f}x as fast as on one.\n", best[0] / best[1]);
}

}  // namespace

void PrintScaleTable() {
  fmt::print("\n## Scale, on the terrain\n\n");
  const Subject terrain = TerrainSubject();
  const Subject large_terrain = TerrainSubject(kLargeTerrainSide);
  Builds small{terrain, 1}, small_on_two{terrain, 2}, large{large_terrain, 1};
  for (int round = 0; round < 3; ++round) {
    for (Builds* builds : {&small, &small_on_two, &large}) builds->RunRound();
  }
  fmt::print(
      "| Triangles | Threads | Bytes a triangle | Build, ms | In the kernel | Embree, ms | Ratio "
      "|\n|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Builds* builds : {&small, &small_on_two, &large}) builds->Print();
  fmt::print("\nTen times the triangles take {:.1f} times as long, and Embree {:.1f} times.\n",
             large.engine_seconds / small.engine_seconds,
             large.embree_seconds / small.embree_seconds);
  PrintThreads(terrain);
}

}  // namespace trihit::bench
