// The C API, misused.

#include <gmock/gmock.h>

#include "tests/support/meshes/floor.h"
#include "tests/support/processes/allocation_hook.h"
#include "tests/support/processes/server_process.h"
#include "trihit/client.h"
#include "trihit/trihit.h"

namespace trihit::testing {
namespace {

class CApi : public ::testing::Test {
 protected:
  CApi() {
    EXPECT_EQ(trihit_querier_create(&options, &querier), TRIHIT_OK);
    EXPECT_EQ(trihit_put_mesh(querier, "floor", &mesh, nullptr), TRIHIT_OK);
    EXPECT_EQ(trihit_scene_create(&scene), TRIHIT_OK);
    EXPECT_EQ(trihit_request_create(querier, &request), TRIHIT_OK);
    query.mesh = "floor";
  }

  ~CApi() override {
    trihit_querier_destroy(querier);
    trihit_scene_destroy(scene);
    trihit_request_destroy(request);
  }

  static void ExpectRefusal(trihit_code code, const std::string& words) {
    EXPECT_EQ(code, TRIHIT_INVALID_ARGUMENT) << words;
    EXPECT_THAT(trihit_last_error(), ::testing::HasSubstr(words));
  }

  const trihit_options options = {.size = sizeof(options), .hold_meshes = 1};
  const Mesh floor = Floor(1);
  const trihit_mesh mesh = {
      sizeof(mesh), TRIHIT_UP_Y, &floor.vertices[0].x, 4, floor.triangles[0].data(), 2};
  const float point[3] = {1, 5, 2};
  trihit_query query = trihit_make_query(TRIHIT_NEAREST, point, 1);
  trihit_result result = {.size = sizeof(result)};
  trihit_querier* querier = nullptr;
  trihit_scene* scene = nullptr;
  trihit_request* request = nullptr;
};

TEST_F(CApi, EveryNullIsAnError) {
  trihit_querier* no_querier = querier;
  trihit_request* no_request = request;
  int32_t ended = 0;
  const trihit_code codes[] = {trihit_querier_create(nullptr, &no_querier),
                               trihit_querier_create(&options, nullptr),
                               trihit_connect(nullptr, 1),
                               trihit_put_mesh(nullptr, "m", &mesh, nullptr),
                               trihit_put_mesh(querier, nullptr, &mesh, nullptr),
                               trihit_put_mesh(querier, "m", nullptr, nullptr),
                               trihit_put_mesh_file(querier, "m", nullptr, nullptr),
                               trihit_get_mesh(nullptr, "m", nullptr),
                               trihit_delete_mesh(nullptr, "m"),
                               trihit_delete_mesh(querier, nullptr),
                               trihit_scene_create(nullptr),
                               trihit_scene_place(nullptr, 0, "m", 0, nullptr, 0),
                               trihit_scene_place(scene, 0, nullptr, 0, nullptr, 0),
                               trihit_scene_place(scene, 0, "m", 0, nullptr, 1),
                               trihit_make_transform(point, nullptr, point, nullptr),
                               trihit_request_create(nullptr, &no_request),
                               trihit_request_create(querier, nullptr),
                               trihit_submit(nullptr, &query, 1, 1),
                               trihit_submit(request, nullptr, 1, 1),
                               trihit_poll(nullptr, &ended),
                               trihit_poll(request, nullptr),
                               trihit_wait(nullptr, nullptr),
                               trihit_get_result(nullptr, 0, &result),
                               trihit_get_result(request, 0, nullptr)};
  EXPECT_THAT(codes, ::testing::Each(TRIHIT_INVALID_ARGUMENT));
  EXPECT_EQ(no_querier, nullptr);
  EXPECT_EQ(no_request, nullptr);
}

TEST_F(CApi, AWrongQueryIsNamedAndLeavesNoOldAnswersToRead) {
  const char* const no_name[] = {nullptr};
  const std::pair<std::function<void(trihit_query&)>, const char*> mistakes[] = {
      {[](auto& q) { q.size = 0; }, "query 1: its size"},
      {[](auto& q) { q.kind = 0; }, "kind 0"},
      {[](auto& q) { q.mesh = nullptr; }, "both NULL"},
      {[](auto& q) { q.items = nullptr; }, "items is NULL"},
      {[](auto& q) { q.item_count = -1; }, "the limit is"},
      {[](auto& q) { q.details = 32; }, "details is 32"},
      {[](auto& q) { q.skip_instance_count = 1; }, "skip_instances is NULL"},
      {[&](auto& q) { std::tie(q.only_groups, q.only_group_count) = std::pair(no_name, 1); },
       "only_groups[0]"}};
  for (const auto& [spoil, words] : mistakes) {
    trihit_query queries[] = {query, query};
    ASSERT_EQ(trihit_submit(request, queries, 2, 0), TRIHIT_OK);
    ASSERT_EQ(trihit_get_result(request, 1, &result), TRIHIT_OK);
    ExpectRefusal(trihit_get_result(request, 2, &result), "has 2 queries");
    spoil(queries[1]);
    ExpectRefusal(trihit_submit(request, queries, 2, 0), words);
    EXPECT_EQ(trihit_get_result(request, 0, &result), TRIHIT_FAILED_PRECONDITION);
    EXPECT_EQ(result.triangles, nullptr);
  }
  query.kind = TRIHIT_GROUND;
  ASSERT_EQ(trihit_submit(request, &query, 1, 0), TRIHIT_OK);
  ExpectRefusal(trihit_get_result(request, 0, &result), "step_up is missing");
  ExpectRefusal(trihit_scene_place(scene, 1, "floor", 0, nullptr, 0), "has 0 placements");
}

TEST_F(CApi, StructsOfALaterReleaseWorkUnlessTheySetWhatIsNew) {
  struct LaterQuery : trihit_query {
    uint64_t later = 0;
  } queries[] = {{query}, {query}};
  struct LaterResult : trihit_result {
    uint64_t later = 7;
  } later_result = {{.size = sizeof(later_result)}};
  for (LaterQuery& each : queries) each.size = sizeof(each);
  const trihit_query* const first = queries;
  ASSERT_EQ(trihit_submit(request, first, 2, 0), TRIHIT_OK);
  ASSERT_EQ(trihit_get_result(request, 1, &later_result), TRIHIT_OK);
  EXPECT_EQ(later_result.distances[0], 4);
  EXPECT_EQ(later_result.later, 0);
  queries[1].later = 1;
  EXPECT_EQ(trihit_submit(request, first, 2, 0), TRIHIT_UNIMPLEMENTED);
  for (const uint32_t size : {0U, 8U, 161U, ~0U}) {
    query.size = result.size = size;
    ExpectRefusal(trihit_submit(request, &query, 1, 0), "sizeof");
    ExpectRefusal(trihit_get_result(request, 0, &result), "sizeof");
  }
}

TEST_F(CApi, RunningOutOfMemoryAnywhereIsACodeAndNotAnException) {
  const Transform in_place;
  query.mesh = nullptr;
  query.scene = scene;
  int failures = 0;
  for (int failing = 0, count = 0; count >= failing; ++failing) {
    trihit_code code = TRIHIT_OK;
    count = 0;
    {
      const AllocationHook hook([&](size_t) {
        if (count++ == failing) throw std::bad_alloc();
      });
      code = trihit_put_mesh(querier, "floor", &mesh, nullptr);
      if (code == TRIHIT_OK)
        code = trihit_scene_place(scene, 0, "floor", 0, in_place.rows.data(), 1);
      if (code == TRIHIT_OK) code = trihit_submit(request, &query, 1, 0);
      if (code == TRIHIT_OK) code = trihit_get_result(request, 0, &result);
    }
    failures += code == TRIHIT_RESOURCE_EXHAUSTED ? 1 : 0;
    ASSERT_TRUE(code == TRIHIT_RESOURCE_EXHAUSTED || result.distances[0] == 4)
        << trihit_last_error();
  }
  EXPECT_GT(failures, 10);
}

TEST_F(CApi, WorksInAProgramThatAlsoLinksTheClient) {
  const ServerProcess server;
  const trihit_options remote = {.size = sizeof(remote), .servers = server.address().c_str()};
  trihit_querier_destroy(querier);
  ASSERT_EQ(trihit_querier_create(&remote, &querier), TRIHIT_OK);
  trihit_mesh_info info = {.size = sizeof(info)};
  ASSERT_EQ(trihit_put_mesh(querier, "floor", &mesh, &info), TRIHIT_OK) << trihit_last_error();
  EXPECT_STREQ(info.group_names[0], "default");
  EXPECT_EQ(Client::Create({.servers = server.address()})->GetMesh("floor")->version, info.version);
}

}  // namespace
}  // namespace trihit::testing
