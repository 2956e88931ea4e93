// Requests with scenes and max_hits, through the real handlers with scripted calls.

#include <gmock/gmock.h>

#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "server/service/query_exchange.h"
#include "tests/fuzz/server/scripted_server.h"
#include "tests/server/store/store_helpers.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/processes/allocation_hook.h"

namespace trihit::testing {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Vec3 kAboveTheFloor[] = {{1, 99, 2}};

Transform Raised(float height) { return Transform::FromParts({0, height, 0}); }

// Instances of the floor side by side, of which only the last is near the origin.
Placement Tiles(size_t count) {
  Placement tiles = {"floor", {}};
  for (size_t i = count; i-- > 0;) {
    tiles.transforms.push_back(Transform::FromParts({30 * static_cast<float>(i), 1, 0}));
  }
  return tiles;
}

bool AnswerAll(Batch& batch) {
  Slice slice = {INT64_MAX};
  return batch.Answer(0, batch.search_count(), slice) == batch.search_count();
}

class SceneServiceTest : public ::testing::Test {
 protected:
  SceneServiceTest() { Put(server.store(), "floor", Floor(0)).CheckOk(); }

  v1::Scene& AddScene(const Scene& scene) {
    EncodeScene(scene, *request.add_scenes());
    return *request.mutable_scenes()->rbegin();
  }

  v1::Query& AddQuery(std::optional<uint32_t> scene,
                      const Query& query = {Ground{kAboveTheFloor, 0}}) {
    v1::Query& message = *request.add_queries();
    EncodeQuery(scene ? "" : "floor", 0, query, message);
    if (scene) message.set_scene(*scene);
    return message;
  }

  v1::QueryResponse Send() {
    v1::QueryResponse response;
    const auto outcome = server.Run(handlers::StreamQueries, {request.SerializeAsString()});
    EXPECT_TRUE(response.ParseFromString(outcome.responses.at(0)));
    return response;
  }

  // Returns how often Prepare must be called with a slice's work.
  int SlicesToPrepare() {
    const auto exchange = NewExchange();
    exchange->Open(request.SerializeAsString(), catalog).CheckOk();
    for (int slices = 1;; ++slices) {
      Slice slice = {kSliceWork};
      const bool prepared = exchange->Prepare(catalog, slice);
      longest_slice = std::max(longest_slice, kSliceWork - slice.work);
      if (prepared) return slices;
    }
  }

  std::unique_ptr<QueryExchange> NewExchange() {
    return std::make_unique<QueryExchange>(server.service().settings, server.service().placements);
  }

  uint64_t PlacementsLookedUp() {
    const PlacementCache::Stats stats = server.service().placements.stats();
    return stats.hits + stats.misses;
  }

  int64_t longest_slice = 0;
  ScriptedServer server;
  Catalog::Reader catalog{server.store().catalog()};
  v1::QueryRequest request;
};

TEST_F(SceneServiceTest, AFaultFailsOnlyTheQueriesOfItsSceneAndSaysWhereAndWhatToDo) {
  Mesh other_up = Floor(0);
  other_up.up_axis = UpAxis::kZ;
  ASSERT_TRUE(Put(server.store(), "z-up", other_up).ok());
  const Placement good = {"floor", {Raised(1)}};
  const Transform mirror = Transform::FromParts({}, {}, {1, -1, 1});
  AddScene({});
  AddScene({{good, {"gone"}}});
  AddScene({{good, {"floor", {}, 7}}});
  AddScene({{good, {"floor", {Raised(1), Raised(2), mirror}}}});
  AddScene({{good, {"z-up", {}}}});
  AddScene({{good, good}}).mutable_placements(1)->add_transforms(0);
  v1::Placement& odd = *AddScene({{good}}).mutable_placements(0);
  v1::Placement::GetReflection()->MutableUnknownFields(&odd)->AddVarint(99, 1);
  AddScene({{good}});
  const std::tuple<StatusCode, const char*, const char*> faults[] = {
      {StatusCode::kInvalidArgument, "scene 0: ", "give at least one"},
      {StatusCode::kNotFound, "scene 1: placement 1", "upload it"},
      {StatusCode::kAborted, "scene 2: placement 1", "upload that version"},
      {StatusCode::kInvalidArgument, "placement 1 (mesh \"floor\"): its instance 2", "--mirror"},
      {StatusCode::kInvalidArgument, "scene 4: placement 1", "put --up y"},
      {StatusCode::kInvalidArgument, "placement 1 (mesh \"floor\"): its instance 1", "twelve"},
      {StatusCode::kUnimplemented, "scene 6: placement 0", "upgrade the server"}};
  for (uint32_t scene = 0; scene <= 8; ++scene) AddQuery(scene);
  AddQuery(7).set_mesh("floor");
  AddQuery(std::nullopt);

  const v1::QueryResponse response = Send();
  ASSERT_EQ(response.scenes_size(), 8);
  for (int i = 0; const auto& [code, where, cure] : faults) {
    const v1::Result& result = response.results(i);
    EXPECT_EQ(result.error().code(), static_cast<int>(code)) << where;
    EXPECT_THAT(result.error().message(), AllOf(HasSubstr(where), HasSubstr(cure)));
    EXPECT_EQ(result.triangles_size() + result.instances_size() + result.heights_size(), 0);
    EXPECT_THAT(response.scenes(i++).mesh_versions(), IsEmpty());
  }
  EXPECT_THAT(response.results(7).heights(), ElementsAre(1));
  EXPECT_THAT(response.scenes(7).mesh_versions(), ElementsAre(VersionOf(server.store(), "floor")));
  EXPECT_THAT(response.results(8).error().message(), HasSubstr("the request has 8"));
  EXPECT_THAT(response.results(9).error().message(), HasSubstr("a scene, and a mesh"));
  EXPECT_THAT(response.results(10).heights(), ElementsAre(0));
}

TEST_F(SceneServiceTest, ASceneIsBuiltOnceAndOnlyForAValidQuery) {
  for (const size_t placements : {1, 2, 4}) AddScene({std::vector(placements, Tiles(3))});
  AddQuery(1);
  AddQuery(1);
  AddQuery(2, {Thick{}});
  EXPECT_THAT(Send().results(1).instances(), ElementsAre(2));
  EXPECT_EQ(PlacementsLookedUp(), 2);
}

TEST_F(SceneServiceTest, ASceneThatIsBuiltAfterAnUploadSeesTheVersionOfItsRequest) {
  AddQuery(std::nullopt);
  AddScene({{{"floor"}}});
  AddQuery(0);
  const auto exchange = NewExchange();
  ASSERT_TRUE(exchange->Open(request.SerializeAsString(), catalog).ok());
  ASSERT_TRUE(Put(server.store(), "floor", Floor(5)).ok());
  Slice slice = {INT64_MAX};
  ASSERT_TRUE(exchange->Prepare(catalog, slice));
  ASSERT_TRUE(AnswerAll(exchange->batch()));
  const v1::QueryResponse& response = exchange->Close({}, nullptr);
  EXPECT_THAT(response.results(1).heights(), ElementsAre(0));
  EXPECT_THAT(response.scenes(0).mesh_versions(), ElementsAre(response.results(0).mesh_version()));
  EXPECT_THAT(Send().results(1).heights(), ElementsAre(5));
}

TEST_F(SceneServiceTest, SmallQueriesArePooledOnlyWithTheSameSceneFilterAndMaxHits) {
  AddScene({{{"floor", {Raised(1), Raised(3), Raised(2)}}}});
  AddScene({{{"floor", {Raised(7)}}}});
  const Ground ground{kAboveTheFloor, 0};
  for (int i = 0; i < 2; ++i) {
    AddQuery(0, {.kind = ground, .max_hits = 4});
    AddQuery(0, {.kind = ground, .filter = {.skip_instances = {1}}, .max_hits = 4});
    AddQuery(0, {.kind = ground, .max_hits = 2});
    AddQuery(1, {.kind = ground, .max_hits = 2});
    AddQuery(std::nullopt, {.kind = ground, .max_hits = 2});
  }
  const v1::QueryResponse response = Send();
  for (const int first : {0, 5}) {
    EXPECT_THAT(response.results(first).instances(), ElementsAre(1, 2, 0, -1));
    EXPECT_THAT(response.results(first + 1).instances(), ElementsAre(2, 0, -1, -1));
    EXPECT_THAT(response.results(first + 2).heights(), ElementsAre(3, 2));
    EXPECT_THAT(response.results(first + 3).instances(), ElementsAre(0, -1));
    EXPECT_THAT(response.results(first + 4).instances(), IsEmpty());
    EXPECT_THAT(response.results(first + 4).triangles(), ElementsAre(1, -1));
  }
}

TEST_F(SceneServiceTest, ALevelWithDoorsIsPreparedAtOnceAndALargeSceneInSlices) {
  AddScene({std::vector(21, Tiles(1))});
  AddQuery(0);
  EXPECT_EQ(SlicesToPrepare(), 1);
  EncodeScene({std::vector(kMaxPlacements, Tiles(1))}, *request.mutable_scenes(0));
  EXPECT_GE(SlicesToPrepare(), 10);
  EXPECT_THAT(Send().results(0).instances(), ElementsAre(0));
}

TEST_F(SceneServiceTest, TheDeadlineStopsTheBuildingOfAScene) {
  AddScene({std::vector(100, Tiles(100))});
  AddQuery(0);
  request.set_timeout_micros(1);
  const v1::QueryResponse response = Send();
  EXPECT_EQ(response.error().code(), static_cast<int>(StatusCode::kDeadlineExceeded));
  EXPECT_EQ(response.scenes_size(), 0);
  EXPECT_LE(PlacementsLookedUp(), 3);
}

TEST_F(SceneServiceTest, OneLargePlacementIsBuiltInSlices) {
  AddScene({{Tiles(kMaxInstances)}});
  AddQuery(0);
  EXPECT_GE(SlicesToPrepare(), 15);
  EXPECT_LE(longest_slice, 2 * kSliceWork);
}

TEST_F(SceneServiceTest, OneFilterAgainstManyMeshesIsResolvedInSlices) {
  Mesh grouped = Floor(0);
  grouped.groups.assign(grouped.triangles.size(), 0);
  grouped.group_names.clear();
  Filter filter;
  for (int i = 0; i < 2000; ++i) {
    grouped.group_names.push_back("has" + std::to_string(i));
    filter.only_groups.push_back("lacks" + std::to_string(i));
  }
  Scene scene;
  for (int i = 0; i < 60; ++i) {
    scene.placements.push_back({"floor" + std::to_string(i), {Raised(1)}});
    ASSERT_TRUE(Put(server.store(), scene.placements.back().mesh, grouped).ok());
  }
  AddScene(scene);
  AddQuery(0, {Ground{kAboveTheFloor, 0}, filter});
  EXPECT_GE(SlicesToPrepare(), 6);
  EXPECT_THAT(Send().results(0).error().message(), HasSubstr("\"lacks0\""));
  EncodeScene({{scene.placements[0]}}, *request.mutable_scenes(0));
  EXPECT_LE(SlicesToPrepare(), 2);
}

TEST_F(SceneServiceTest, TheMemoryCountedAtOpenCoversWhatPreparingAllocates) {
  const auto check = [&] {
    const auto exchange = NewExchange();
    const std::string bytes = request.SerializeAsString();
    ASSERT_TRUE(exchange->Open(bytes, catalog).ok());
    const uint64_t counted = exchange->memory_bytes();
    uint64_t allocated = 0;
    {
      const AllocationHook hook([&](size_t size) { allocated += size; });
      Slice slice = {INT64_MAX};
      ASSERT_TRUE(exchange->Prepare(catalog, slice));
    }
    EXPECT_GT(allocated, 2 * bytes.size());
    EXPECT_LE(allocated, counted);
  };
  AddScene({{Tiles(5000)}});
  AddQuery(0);
  check();
  EncodeScene({{{"floor"}}}, *request.mutable_scenes(0));
  const Filter filter = {.skip_groups = std::vector<std::string>(1000, "default")};
  for (int i = 0; i < 20; ++i) AddQuery(0, {Ground{kAboveTheFloor, 0}, filter});
  check();
}

TEST_F(SceneServiceTest, ASteadyRequestWithoutScenesAllocatesNothing) {
  AddQuery(std::nullopt);
  AddQuery(std::nullopt);
  const std::string bytes = request.SerializeAsString();
  const auto exchange = NewExchange();
  const auto allocations = [&] {
    int count = 0;
    const AllocationHook hook([&](size_t) { ++count; });
    Slice slice = {INT64_MAX};
    EXPECT_TRUE(exchange->Open(bytes, catalog).ok() && exchange->Prepare(catalog, slice));
    EXPECT_TRUE(AnswerAll(exchange->batch()));
    exchange->Close({}, nullptr);
    exchange->Reset();
    return count;
  };
  EXPECT_GT(allocations(), 0);
  EXPECT_EQ(allocations(), 0);
}

TEST_F(SceneServiceTest, EachLimitRefusesOneMoreBeforeAnyWork) {
  const auto check = [&](const char* what, const auto& add_one) {
    EXPECT_FALSE(Send().has_error()) << what;
    add_one();
    const uint64_t looked_up = PlacementsLookedUp();
    const v1::QueryResponse response = Send();
    EXPECT_EQ(response.error().code(), static_cast<int>(StatusCode::kResourceExhausted));
    EXPECT_THAT(response.error().message(), HasSubstr(what));
    EXPECT_EQ(PlacementsLookedUp(), looked_up);
    request.Clear();
  };
  const auto add_scene = [&] { AddScene({{Tiles(1)}}); };
  for (const auto& [what, scene, count] :
       {std::tuple("1025 scenes", Scene{{Tiles(1)}}, kMaxScenesPerRequest),
        {"4097 placements", Scene{std::vector(kMaxPlacements / 8, Tiles(1))}, 8},
        {"32769 instances", Scene{{Tiles(kMaxInstances / 8)}}, 8}}) {
    for (size_t i = 0; i < count; ++i) AddScene(scene);
    AddQuery(0);
    check(what, add_scene);
  }

  add_scene();
  AddQuery(0, {Ground{kAboveTheFloor, 0},
               {.skip_instances = std::vector<uint32_t>(kMaxFilterNamesPerRequest)}});
  check("65537 filter names", [&] { AddQuery(0).mutable_filter()->add_skip_groups("door"); });

  const std::vector<Segment> segments(128, {{50, 0, 0}, {51, 0, 0}});
  AddQuery(std::nullopt, {.kind = Sweep{segments, 1}, .max_hits = kMaxHits});
  check("65537 points", [&] { AddQuery(std::nullopt); });
}

TEST_F(SceneServiceTest, AnInvalidMaxHitsCountsOnceAndFailsAlone) {
  const std::vector<Segment> segments(1000);
  AddScene({{Tiles(1)}});
  AddQuery(0, {.kind = Raycast{segments}, .max_hits = kMaxHits + 1});
  AddQuery(0, {.kind = Raycast{segments, /*any_hit=*/true}, .max_hits = kMaxHits});
  AddQuery(0, {.kind = Move{segments, 1, 2, 0}, .max_hits = kMaxHits});
  const v1::QueryResponse response = Send();
  ASSERT_EQ(response.results_size(), 3);
  for (const v1::Result& result : response.results()) {
    EXPECT_THAT(result.error().message(), HasSubstr("max_hits is 25"));
  }
}

TEST_F(SceneServiceTest, ARequestAtEveryLimitAtOnceIsAnsweredInOneMessage) {
  constexpr size_t kEach = kMaxItemsPerRequest / kMaxQueriesPerRequest;
  const std::vector<Segment> shots(kEach, {{1, 9, 2}, {1, -9, 2}});
  const Query query = {Raycast{shots},
                       {.skip_groups = std::vector<std::string>(kEach / 2, "door"),
                        .max_slope_degrees = 45,
                        .skip_instances = std::vector<uint32_t>(kEach / 2, 7)},
                       DetailsFor(InfoOf(Kind::kRaycast).on_request)};
  Placement tiles = Tiles(kMaxInstances / kMaxPlacements);
  tiles.mesh_version = VersionOf(server.store(), "floor");
  for (uint32_t i = 0; i < kMaxScenesPerRequest; ++i) {
    AddScene({std::vector(kMaxPlacements / kMaxScenesPerRequest, tiles)});
    AddQuery(i, query);
  }
  ASSERT_LE(request.ByteSizeLong(), kMaxMessageBytes);
  const v1::QueryResponse response = Send();
  EXPECT_LE(response.ByteSizeLong(), kMaxMessageBytes);
  ASSERT_EQ(response.results_size(), kMaxQueriesPerRequest) << response.error().message();
  for (const v1::Result& result : response.results()) {
    ASSERT_EQ(std::ranges::count(result.instances(), 15), kEach) << result.error().message();
  }
  EXPECT_EQ(server.service().request_memory.used(), 0);
}

}  // namespace
}  // namespace trihit::testing
