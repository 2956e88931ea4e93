#include <gtest/gtest.h>
#include <pthread.h>

#include <algorithm>
#include <functional>

#include "proto/model/query_kind.h"
#include "server/index/large_array.h"
#include "tests/server/engine/awkward.h"
#include "tests/support/meshes/generated.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

// Runs `job` on a zeroed stack, and sees how much of that was written.
size_t StackBytesOf(std::function<void()> job) {
  LargeArray<char> stack(size_t{1} << 20);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstack(&attributes, stack.data(), stack.size());
  const auto run = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread = {};
  EXPECT_EQ(pthread_create(&thread, &attributes, run, &job), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  char* const end = stack.data() + stack.size();
  return end - std::find_if(stack.data(), end, [](char byte) { return byte != 0; });
}

TEST(Engine, StaysWithinTheStackThatItsHeaderStates) {
  const Engine engine = *Engine::Create(AwkwardMesh("Crowded", 1));
  const AwkwardQueries queries(engine.mesh(), 300, 1);
  const size_t of_a_thread = StackBytesOf([] {});
  for (const Query& query : queries.all()) {
    EXPECT_LE(StackBytesOf([&] { EXPECT_TRUE(engine.Run(query).ok()); }) - of_a_thread, 128 << 10)
        << KindName(KindOf(query));
  }
}

// More triangles meet at the centre than Move holds at once, however short a part of its path it
// takes.
TEST(Engine, StaysWithinThatStackForALongMoveThroughACrowdedPlace) {
  const Engine engine = *Engine::Create(Fan(1000));
  const Segment leap = {{0, 3e-21F, 0}, {1e9, 1e9, 1e9}};
  const Query query = {Move{.segments = {&leap, 1}, .radius = 1e-20F, .height = 1, .step_up = 0}};
  const size_t of_a_thread = StackBytesOf([] {});
  EXPECT_LE(StackBytesOf([&] { EXPECT_TRUE(engine.Run(query).ok()); }) - of_a_thread, 128 << 10);
}

}  // namespace
}  // namespace trihit::testing
