// A program of its own, so that it builds quickly under ThreadSanitizer.

#include <gtest/gtest.h>

#include <array>
#include <thread>

#include "tests/server/engine/awkward.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

TEST(Threads, GetTheSameAnswersHoweverManyBuildAndAsk) {
  Mesh mesh;
  AddGroup(mesh, Terrain(100), "a");
  AddGroup(mesh, Boulder(30), "b");
  const AwkwardQueries queries(mesh, 50, 1);
  const Engine serial = *Engine::Create(mesh);
  const Engine parallel = *Engine::Create(mesh, {.build_threads = 4});
  std::array<std::jthread, 3> threads;
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (const Query& query : queries.all())
        EXPECT_TRUE(BitsOf(*parallel.Run(query)) == BitsOf(*serial.Run(query)));
    });
  }
}

}  // namespace
}  // namespace trihit::testing
