#include "trihit/querier.h"

#include <gmock/gmock.h>

#include <thread>

#include "tests/api/drivers.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/processes/allocation_hook.h"

namespace trihit::testing {
namespace {

constexpr Vec3 kOverTheFloor[] = {{1, 99, 2}};
const MeshQuery kDrop[] = {{"floor", {Ground{kOverTheFloor, 0}}}};

Querier WithFallback(const std::string& address) {
  return *Querier::Create({.client = {{.servers = address}}, .engine = Engine::Options()});
}

Response Answer(const Querier& querier, std::span<const MeshQuery> request,
                std::chrono::nanoseconds timeout = kPatience) {
  Querier::Pending pending = querier.Submit(request, timeout);
  return pending.Wait();
}

TEST(Querier, GivesTheSameBitsAndCodesWhoeverAnswers) {
  const Drivers drivers;
  const Scene misplaced = {{{"absent"}}};
  std::vector<MeshQuery> request = drivers.EveryKind();
  request.insert(request.end(), {{"absent", {Nearest{}}},
                                 {"no name", {Nearest{}}},
                                 {"keep", {Nearest{}}, 7},
                                 {"keep", {Ground{}}},
                                 {"keep", {Nearest{}}, 0, request.back().scene},
                                 {"", {Nearest{}}, 0, &misplaced}});
  const Querier remote = *Querier::Create({.client = {{.servers = drivers.server().address()}}});
  const Querier local = *Querier::Create({.engine = Engine::Options()});
  EXPECT_EQ(local.PutMesh("keep", drivers.mesh())->groups, remote.GetMesh("keep")->groups);
  const Response served = Answer(remote, request);
  const Response held = Answer(local, request);
  EXPECT_EQ(served.source, Source::kServer);
  EXPECT_EQ(held.source, Source::kEngine);
  EXPECT_EQ(held.scene_versions, served.scene_versions);
  for (size_t i = 0; i < request.size(); ++i) {
    ASSERT_EQ(held.results[i].status().code(), served.results[i].status().code()) << i;
    if (!held.results[i].ok()) continue;
    EXPECT_TRUE(BitsOf(*held.results[i]) == BitsOf(*served.results[i])) << i;
    EXPECT_EQ(held.results[i]->mesh_version, served.results[i]->mesh_version);
  }
}

TEST(Querier, FallsBackOnTheRequestAndTheMeshesAsTheyWereSubmitted) {
  const TempDir folder;
  const Querier querier = WithFallback("unix:" + folder / "absent");
  EXPECT_EQ(querier.PutMesh("floor", Floor(1)).status().code(), StatusCode::kUnavailable);
  Vec3 points[] = {{1, 99, 2}};
  Scene scene = {{{"floor", {Transform::FromParts({0, 2, 0})}}}};
  const MeshQuery request[] = {{.query = {Ground{points, 0}}, .scene = &scene}};
  Querier::Pending pending = querier.Submit(request, std::chrono::milliseconds(5));
  points[0].x = 99;
  scene.placements.clear();
  std::ignore = querier.DeleteMesh("floor");
  ASSERT_TRUE(Eventually([&] { return pending.Poll(); }));
  EXPECT_EQ(pending.Wait().results[0]->heights[0], 3);
  EXPECT_EQ(pending.Wait().source, Source::kEngine);
  EXPECT_EQ(pending.Wait().server_failure.code(), StatusCode::kUnavailable);

  const Response unanswered = Answer(querier, kDrop, std::chrono::milliseconds(5));
  EXPECT_EQ(unanswered.source, Source::kNone);
  EXPECT_EQ(unanswered.status.code(), StatusCode::kUnavailable);
}

TEST(Querier, NeverTakesAnAnswerFromAnotherVersionThanItsOwn) {
  const ServerProcess server;
  const Querier querier = WithFallback(server.address());
  ASSERT_TRUE(querier.PutMesh("floor", Floor(1)).ok());
  EXPECT_EQ(Answer(querier, kDrop).source, Source::kServer);
  const MeshQuery invalid[] = {{"floor", {Ground{}}}};
  EXPECT_EQ(Answer(querier, invalid).source, Source::kServer);

  ASSERT_TRUE(Client::Create({.servers = server.address()})->PutMesh("floor", Floor(2)).ok());
  const Response response = Answer(querier, kDrop);
  EXPECT_EQ(response.results[0]->heights[0], 1);
  EXPECT_EQ(response.server_failure.code(), StatusCode::kAborted);
}

TEST(Querier, ThreadsAskWhileAnotherReplacesTheMesh) {
  const Querier querier = *Querier::Create({.engine = Engine::Options()});
  ASSERT_TRUE(querier.PutMesh("floor", Floor(0)).ok());
  const Scene scene = {{{"floor"}}};
  const MeshQuery request[] = {kDrop[0], {.query = kDrop[0].query, .scene = &scene}};
  std::vector<std::jthread> threads(2);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (float height = 0; height < 30; std::this_thread::yield()) {
        const Response response = Answer(querier, request);
        EXPECT_GE(response.results[0]->heights[0], height);
        height = response.results[0]->heights[0];
        EXPECT_EQ(response.results[1]->heights[0], height);
      }
    });
  }
  for (int height = 1; height <= 30; ++height)
    EXPECT_TRUE(querier.PutMesh("floor", Floor(height)).ok());
}

TEST(Querier, ASteadyTickOnItsOwnMeshesAllocatesNothing) {
  const Querier querier = *Querier::Create({.engine = Engine::Options()});
  ASSERT_TRUE(querier.PutMesh("floor", Floor(1)).ok());
  std::ignore = querier.Submit(kDrop, {});
  int allocations = 0;
  const AllocationHook hook([&](size_t) { ++allocations; });
  Querier::Pending pending = querier.Submit(kDrop, {});
  EXPECT_EQ(pending.Wait().results[0]->heights[0], 1);
  EXPECT_EQ(allocations, 0);
}

}  // namespace
}  // namespace trihit::testing
