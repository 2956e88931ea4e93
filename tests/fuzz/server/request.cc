// The input is one QueryRequest, sent on a stream to a server that holds the mesh "m". Its
// scenes can place that mesh.

#include <algorithm>
#include <cmath>

#include "proto/codec/query_codec.h"
#include "proto/model/contract_limits.h"
#include "tests/fuzz/server/require.h"
#include "tests/fuzz/server/scripted_server.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::testing {
namespace {

// A closed tetrahedron "a" on an open floor "b", with one triangle of no area.
Mesh SmallLevel() {
  return {
      .vertices = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-9, 0, -9}, {9, 0, -9}, {0, 0, 9}},
      .triangles = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}, {4, 6, 5}, {4, 4, 5}},
      .group_names = {"a", "b"},
      .groups = {0, 0, 0, 0, 1, 1}};
}

bool Fill(MeshStore& store) {
  const Mesh mesh = SmallLevel();
  const UploadPlan plan{"m", mesh.vertices.size(), mesh.triangles.size()};
  return store.Put(*store.Admit(plan), mesh, false).ok();
}

void CheckSceneResult(const v1::Query& query, const v1::Result& result, const v1::Scene& scene,
                      const v1::SceneVersions& versions) {
  Require(versions.mesh_versions_size() == scene.placements_size(), "each placement has a version");
  const auto& skipped = query.filter().skip_instances();
  for (int i = 0; i < result.instances_size(); ++i) {
    const int32_t instance = result.instances(i);
    Require(result.triangles(i) < 0 ? instance == -1
                                    : static_cast<size_t>(instance) < InstanceCount(scene),
            "a hit, and nothing else, names an instance");
    Require(std::ranges::count(skipped, static_cast<uint32_t>(instance)) == 0,
            "a skipped instance is not hit");
  }
}

void CheckResult(const v1::Query& query, const v1::Result& result) {
  if (result.has_error()) {
    Require(result.error().code() != 0 && result.triangles().empty(), "a failure has no answers");
    Require(result.error().message().size() <= kMaxErrorBytes, "an error is short");
    return;
  }
  const auto entries = static_cast<int>(EntriesPerItem(query.max_hits()));
  Require(static_cast<size_t>(result.triangles_size()) == ItemCount(query) * entries,
          "all is answered");
  Require(result.instances_size() == (query.has_scene() ? result.triangles_size() : 0),
          "only a scene has instances");
  for (int i = 0; i < result.triangles_size(); ++i) {
    Require(i % entries == 0 || result.triangles(i - 1) >= 0 ||
                result.triangles(i) == result.triangles(i - 1),
            "an item's hits come first");
  }
  for (const int32_t triangle : result.triangles()) {
    Require(triangle >= -2 && triangle <= 4, "a hit names a triangle with an area");
  }
  Require(result.ends_size() == (query.has_move() ? 3 * result.triangles_size() : 0),
          "each move has an end");
  for (int i = 0; i < result.ends_size(); ++i) {
    Require(std::isfinite(result.ends(i)) == (result.triangles(i / 3) != -2),
            "only an invalid move has no finite end");
  }
}

void Ask(std::string_view bytes) {
  static ScriptedServer server;
  static const bool filled = Fill(server.store());
  Require(filled, "the mesh is stored");
  const ScriptedServer::Outcome outcome = server.Run(handlers::StreamQueries, {bytes});
  v1::QueryRequest request;
  const Status parsed = ParseGuarded(bytes, request);
  Require(outcome.status.ok() == (parsed.code() != StatusCode::kInvalidArgument),
          "only what cannot be parsed ends the stream");
  if (!parsed.ok()) return;
  v1::QueryResponse response;
  Require(outcome.responses.size() == 1 && response.ParseFromString(outcome.responses[0]),
          "there is one response, and it parses");
  Require(response.id() == request.id(), "the id is echoed");
  Require(response.results_size() == (response.has_error() ? 0 : request.queries_size()),
          "each query has a result, unless all failed");
  Require(response.scenes_size() == (response.has_error() ? 0 : request.scenes_size()),
          "each scene has its versions, unless all failed");
  Require(outcome.responses[0].size() <= kMaxMessageBytes, "the response fits a message");
  for (int i = 0; i < response.results_size(); ++i) {
    const v1::Query& query = request.queries(i);
    const v1::Result& result = response.results(i);
    CheckResult(query, result);
    if (result.has_error() || !query.has_scene()) continue;
    const auto scene = static_cast<int>(query.scene());
    CheckSceneResult(query, result, request.scenes(scene), response.scenes(scene));
  }
}

}  // namespace
}  // namespace trihit::testing

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  trihit::testing::Ask({reinterpret_cast<const char*>(data), size});
  return 0;
}
