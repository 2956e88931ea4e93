// Measures how much a server grows for a million triangles.

#include <fmt/format.h>

#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/motion/jolt_peer.h"
#include "tests/bench/service/served.h"
#include "tests/bench/service/tables.h"
#include "tests/support/meshes/generated.h"

namespace trihit::bench {
namespace {

struct Usage {
  double resident = 0;
  double counted = 0;
};

Usage UsageOf(const Served& served) {
  Usage usage = {.resident = 1024.0 * static_cast<double>(served.server.ProcStatus("VmRSS"))};
  const std::vector<MeshInfo> meshes = *served.client.ListMeshes();
  for (const MeshInfo& info : meshes) usage.counted += static_cast<double>(info.memory_bytes);
  return usage;
}

void AskEveryKind(const Served& served, const std::string& name, const Subject& subject,
                  const Items& items) {
  const float h = subject.h;
  for (const Query& kind : std::vector<Query>{{Locate{}},
                                              {Thick{}},
                                              {Nearest{}},
                                              {Ground{}},
                                              {Raycast{}},
                                              {Sweep{.radius = h}},
                                              {Move{.radius = h, .height = 4 * h, .step_up = h}}}) {
    served.client.Run(name, WithItems(kind, subject, items), testing::kPatience).status().CheckOk();
  }
  // This is refused unless the mesh is closed.
  (void)served.client.Run(name, {Inside{items.points}}, testing::kPatience);
}

// Returns once the server has built the index of the classic algorithms.
void AskClassic(const Served& served, const std::string& name, const Items& items) {
  const auto bytes = [&] { return served.client.GetMesh(name)->memory_bytes; };
  const uint64_t before = bytes();
  served.client.Run(name, {Locate{items.points_2d, Algorithm::kBarycentric}}, testing::kPatience)
      .status()
      .CheckOk();
  testing::Eventually([&] { return bytes() > before; });
}

void PrintMemoryRow(const Subject& subject) {
  const Items items = MakeItems(subject, kTickPoints);
  // A small mesh comes first, so that the server's code and buffers are already resident.
  const Served served(testing::Terrain(10));
  AskEveryKind(served, kMeshName, subject, items);
  AskClassic(served, kMeshName, items);
  const Usage before = UsageOf(served);

  const size_t triangles = subject.mesh.triangles.size();
  const size_t copies = std::max<size_t>((1'000'000 + triangles / 2) / triangles, 1);
  const auto print_growth = [&] {
    const Usage now = UsageOf(served);
    const auto total = static_cast<double>(copies * triangles);
    fmt::print(" {:.0f} | {:.0f} |", (now.resident - before.resident) / total,
               (now.counted - before.counted) / total);
  };
  fmt::print("| {} | {} |", subject.name, copies);
  for (size_t i = 0; i < copies; ++i) {
    const Mesh copy = testing::Transformed(subject.mesh, 1, subject.h * static_cast<float>(i) / 8);
    served.client.PutMesh(std::to_string(i), copy).status().CheckOk();
    AskEveryKind(served, std::to_string(i), subject, items);
  }
  print_growth();
  for (size_t i = 0; i < copies; ++i) AskClassic(served, std::to_string(i), items);
  print_growth();

  fmt::print(" {} |", EmbreePeer(subject).bytes() / triangles);
  if constexpr (kHasBestPeers) fmt::print(" {}", MakeJoltRays(subject.mesh).bytes / triangles);
  fmt::print(" |\n");
}

}  // namespace

void PrintMemory(std::span<const Subject> subjects) {
  fmt::print(
      "\n## Bytes a triangle, for a million triangles in differing copies\n\n"
      "| Mesh | Copies | Resident | Counted | With the classic algorithms | Counted | Embree | "
      "Jolt "
      "|\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (const Subject& subject : subjects) PrintMemoryRow(subject);
}

}  // namespace trihit::bench
