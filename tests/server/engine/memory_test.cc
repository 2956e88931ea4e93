// What a build really takes from the system. Each test runs in a process of its own.

#include <gtest/gtest.h>
#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include <fstream>
#include <string>

#include "server/engine/indexed_mesh.h"
#include "tests/support/meshes/generated.h"

namespace trihit::testing {
namespace {

uint64_t ProcessBytes(const std::string& field) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != field + ":") {
  }
  uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

// Exits with 0 if the growth of the resident set stays within the bound, and comes near it.
[[noreturn]] void MeasurePeak(const Mesh& mesh) {
  // Huge pages would round each array up, and freed memory would be reused unseen.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  malloc_trim(0);
  // This resets the high-water mark.
  std::ofstream("/proc/self/clear_refs") << "5";
  const uint64_t before = ProcessBytes("VmRSS");
  const bool built = IndexedMesh::Build(mesh, {.threads = 2}).ok();
  const uint64_t peak = ProcessBytes("VmHWM") - before;
  const uint64_t bound = IndexedMesh::PeakBuildBytes(mesh.vertices.size(), mesh.triangles.size());
  std::cerr << "the peak is " << peak << " bytes, and the bound " << bound;
  std::_Exit(built && peak <= bound && peak > bound / 8 ? 0 : 1);
}

TEST(IndexedMeshDeathTest, NeverHoldsMoreThanItsPeakBuildBytes) {
  Mesh copies = Fan(100'000);
  std::ranges::fill(copies.triangles, Triangle(copies.triangles[0]));
  for (const Mesh& mesh : {Terrain(224), Boulder(160), Fan(100'000), copies})
    EXPECT_EXIT(MeasurePeak(mesh), ::testing::ExitedWithCode(0), "");
}

[[noreturn]] void BuildWithLittleMemory(Mesh mesh, uint64_t spare_bytes) {
  const rlim_t most = ProcessBytes("VmSize") + spare_bytes;
  const rlimit limit = {most, most};
  setrlimit(RLIMIT_AS, &limit);
  std::cerr << IndexedMesh::Build(std::move(mesh), {.threads = 2}).status().ToString();
  std::_Exit(0);
}

TEST(IndexedMeshDeathTest, ReturnsAStatusWhenMemoryRunsOut) {
  for (const uint64_t mebibytes : {1, 12, 24}) {
    EXPECT_EXIT(BuildWithLittleMemory(Terrain(400), mebibytes << 20), ::testing::ExitedWithCode(0),
                "RESOURCE_EXHAUSTED: memory ran out");
  }
}

}  // namespace
}  // namespace trihit::testing
