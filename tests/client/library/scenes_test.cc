// How the client sends scenes and splits requests with them, against a fake server.

#include <gmock/gmock.h>

#include <atomic>

#include "client/library/requests/exchange.h"
#include "proto/model/contract_limits.h"
#include "tests/client/library/fake_server.h"
#include "tests/client/library/numbered.h"
#include "tests/support/processes/allocation_hook.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Scene SceneOf(size_t placements, size_t instances_each = 1, const std::string& mesh = "tree") {
  return {std::vector(placements, Placement{mesh, std::vector<Transform>(instances_each)})};
}

// For each part of the request, the number of placements in each of its scenes.
std::vector<std::vector<int>> ScenesOfParts(std::span<const MeshQuery> request) {
  internal::Exchange exchange;
  exchange.Encode(request);
  std::vector<std::vector<int>> parts(exchange.part_count());
  for (size_t i = 0; i < parts.size(); ++i) {
    EXPECT_LE(exchange.message(i).ByteSizeLong(), kMaxMessageBytes);
    for (const v1::Scene& scene : exchange.message(i).scenes()) {
      parts[i].push_back(scene.placements_size());
    }
  }
  return parts;
}

TEST(ClientScenes, EachPartHasTheWholeScenesThatItAsksAndIsCutOnlyPastALimit) {
  using Parts = std::vector<std::vector<int>>;
  const std::vector<Vec2> points = NumberedPoints(257);
  const auto ask = [&](const Scene& scene, size_t count = 1, uint32_t max_hits = 1) {
    return MeshQuery{
        .query = {.kind = Locate{std::span(points).first(count)}, .max_hits = max_hits},
        .scene = &scene};
  };
  const Scene one = SceneOf(1);
  const Scene two = SceneOf(2);
  const Scene many = SceneOf(kMaxPlacements - 1);
  const Scene large = SceneOf(1, kMaxInstances - 1);
  EXPECT_EQ(ScenesOfParts(std::array{ask(two), ask(one), ask(two)}), (Parts{{2, 1}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(many), ask(one), ask(many)}), (Parts{{4095, 1}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(many), ask(two)}), (Parts{{4095}, {2}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(large), ask(one)}), (Parts{{1, 1}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(large), ask(two)}), (Parts{{1}, {2}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(two, 256, 256)}), (Parts{{2}}));
  EXPECT_EQ(ScenesOfParts(std::array{ask(one), ask(two, 256, 256)}), (Parts{{1, 2}, {2}}));

  // Each count is within its limit here, but the bytes are not.
  const std::string longest(kMaxNameBytes, 'x');
  const Scene fullest = SceneOf(kMaxPlacements, kMaxInstances / kMaxPlacements, longest);
  const std::vector<Segment> segments(kMaxItemsPerRequest);
  MeshQuery shots = {.query = {Raycast{segments}}, .scene = &fullest};
  EXPECT_EQ(ScenesOfParts({&shots, 1}).size(), 1);
  shots.query.filter.skip_groups.assign(5000, longest);
  EXPECT_EQ(ScenesOfParts({&shots, 1}).size(), 2);
}

TEST(ClientScenes, EntriesAndVersionsReachTheirQueriesAcrossParts) {
  const FakeServer server;
  const std::vector<Vec2> points = NumberedPoints(300);
  const Query deep = {.kind = Locate{points}, .max_hits = 200};
  const Scene one = SceneOf(1);
  const Scene two = SceneOf(2);
  const MeshQuery request[] = {
      {.query = deep, .scene = &two}, {"level", deep}, {.query = deep, .scene = &one}};
  const Response response = Connected({.servers = server.address()}).Run(request, kPatience);
  EXPECT_EQ(server.request_count(), 3);
  for (const StatusOr<Result>& result : response.results) {
    ASSERT_EQ(result->outcomes.size(), 300 * 200);
    for (uint32_t i = 0; i < 300 * 200; ++i) {
      ASSERT_EQ(result->outcomes[i], i % 200 == 0 ? Outcome::Hit(i / 200) : Outcome::Miss());
    }
  }
  EXPECT_EQ(std::ranges::count(response.results[0]->instances, 2), 300 * 200);
  EXPECT_THAT(response.results[1]->instances, IsEmpty());
  EXPECT_EQ(std::ranges::count(response.results[2]->instances, 1), 300 * 200);
  EXPECT_THAT(response.scene_versions, ElementsAre(ElementsAre(1, 1), IsEmpty(), ElementsAre(1)));
}

TEST(ClientScenes, WhatCanNeverBeSentFailsAloneAndSparesTheStream) {
  const FakeServer server;
  const std::vector<Vec2> points = NumberedPoints(1);
  const Query query = {Locate{points}};
  const std::string longest(kMaxNameBytes, 'x');
  const Scene scenes[] = {SceneOf(kMaxPlacements + 1),
                          SceneOf(1, kMaxInstances + 1),
                          {{{"level"}, {"\xFF"}}},
                          SceneOf(kMaxPlacements, kMaxInstances / kMaxPlacements, longest),
                          SceneOf(1)};
  const MeshQuery request[] = {
      {.query = query, .scene = &scenes[0]},
      {.query = query, .scene = &scenes[1]},
      {.query = query, .scene = &scenes[2]},
      {.query = {Locate{points}, {.skip_groups = std::vector(kMaxGroups, longest)}},
       .scene = &scenes[3]},
      {"level", query, 0, &scenes[4]},
      {.query = query, .scene = &scenes[4]}};
  const Response response = Connected({.servers = server.address()}).Run(request, kPatience);
  for (size_t i = 0; const char* words :
                     {"RESOURCE_EXHAUSTED: the scene has 4097 placements", "32769 instances",
                      "INVALID_ARGUMENT: placement 1",
                      "RESOURCE_EXHAUSTED: the filter and the scene", "a scene, and a mesh"}) {
    EXPECT_THAT(response.results[i].status().ToString(), HasSubstr(words));
    EXPECT_THAT(response.scene_versions[i++], IsEmpty());
  }
  EXPECT_THAT(response.results[5]->instances, ElementsAre(1));
  EXPECT_EQ(server.request_count(), 1);
}

// The first part asks the mesh "door", and the second a scene that places it and one that does not.
// In the server's nth answer, that placement has `version_of(n)`.
Response AskAboutADoorInTwoParts(const std::function<uint64_t(int)>& version_of) {
  std::atomic<int> answers = 0;
  const FakeServer server([&](const v1::QueryRequest&, v1::QueryResponse& response) {
    const uint64_t version = version_of(answers++);
    if (response.scenes_size() > 0) response.mutable_scenes(0)->set_mesh_versions(1, version);
    return Status();
  });
  const std::vector<Vec2> points = NumberedPoints(kMaxItemsPerRequest);
  const Query one_point = {Locate{std::span(points).first(1)}};
  const Scene with_door = {{{"level"}, {"door"}}};
  const Scene without = {{{"level"}}};
  const MeshQuery request[] = {{"door", {Locate{points}}},
                               {.query = one_point, .scene = &with_door},
                               {.query = one_point, .scene = &without}};
  return Connected({.servers = server.address()}).Run(request, kPatience);
}

TEST(ClientScenes, PartsAreSentAgainIfAPlacedMeshWasReplacedBetweenThem) {
  const Response response = AskAboutADoorInTwoParts([](int answer) { return answer < 2 ? 5 : 1; });
  EXPECT_THAT(response.scene_versions, ElementsAre(IsEmpty(), ElementsAre(1, 1), ElementsAre(1)));
}

TEST(ClientScenes, OnlyTheQueriesThatSeeAMeshFailIfItNeverHoldsStill) {
  const Response response = AskAboutADoorInTwoParts([](int) { return 5; });
  EXPECT_EQ(response.results[0].status().code(), StatusCode::kAborted);
  EXPECT_THAT(response.results[1].status().ToString(), HasSubstr("ABORTED: mesh \"door\""));
  EXPECT_TRUE(response.results[2].ok());
  EXPECT_THAT(response.scene_versions, ElementsAre(IsEmpty(), IsEmpty(), ElementsAre(1)));
}

TEST(ClientScenes, AnAnswerWithoutVersionsOrAFailedRequestLeavesEmptyLists) {
  const FakeServer server([](const v1::QueryRequest&, v1::QueryResponse& response) {
    response.clear_scenes();
    return Status();
  });
  const Client client = Connected({.servers = server.address()});
  const Scene scene = SceneOf(1);
  const MeshQuery request[] = {{.query = {Locate{}}, .scene = &scene}};
  EXPECT_EQ(client.Run(request, kPatience).results[0].status().code(), StatusCode::kInternal);
  EXPECT_THAT(client.Run(request, -1s).scene_versions, ElementsAre(IsEmpty()));
}

TEST(ClientScenes, ASteadyTickIsEncodedWithoutAllocatingAndKeepsNothingOfTheLast) {
  const std::vector<Vec2> points = NumberedPoints(10);
  Scene scene = SceneOf(20, 5, "a-name-too-long-to-be-stored-in-place");
  MeshQuery query = {.query = {Locate{points}}, .scene = &scene};
  internal::Exchange exchange;
  exchange.Encode({&query, 1});
  scene.placements[3].transforms[0].rows[3] = 7;
  int allocations = 0;
  {
    const AllocationHook hook([&](size_t) { ++allocations; });
    exchange.Encode({&query, 1});
  }
  EXPECT_EQ(allocations, 0);
  EXPECT_EQ(exchange.message(0).scenes(0).placements(3).transforms(3), 7);

  query = {"level", {Locate{points}}};
  exchange.Encode({&query, 1});
  EXPECT_EQ(exchange.message(0).scenes_size(), 0);
  EXPECT_FALSE(exchange.message(0).queries(0).has_scene());
}

}  // namespace
}  // namespace trihit::testing
