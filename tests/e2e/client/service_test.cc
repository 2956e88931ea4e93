// The client library against a real trihitd that is well.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <random>

#include "proto/model/contract_limits.h"
#include "proto/model/mesh_version.h"
#include "proto/model/query_kind.h"
#include "proto/model/result_view.h"
#include "tests/client/library/numbered.h"
#include "tests/e2e/client/fake_dns.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "tests/support/processes/certificates.h"
#include "tests/support/processes/server_process.h"
#include "trihit/client.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << arg.ToString();
  return arg.code() == code && arg.message().find(words) != std::string::npos;
}

bool SameBits(const Result& a, const Result& b) {
  bool same = a.mesh_version == b.mesh_version;
  ForEachColumn(kAllColumns, [&](const auto& column) {
    same &= std::ranges::equal(std::as_bytes(std::span(a.*column.owner)),
                               std::as_bytes(std::span(b.*column.owner)));
  });
  return same;
}

// Two boxes that overlap, as the groups "low" and "high".
Mesh TwoBoxes() {
  Mesh mesh;
  AddGroup(mesh, Box({0, 0, 0}, {2, 2, 2}), "low");
  AddGroup(mesh, Box({1, 1, 1}, {3, 3, 3}), "high");
  return mesh;
}

class ClientServiceTest : public ::testing::Test {
 protected:
  ServerProcess server;
  Client client = Patient({.servers = server.address()});
};

TEST_F(ClientServiceTest, EveryKindGivesTheEnginesBitsWholeOrInParts) {
  const Engine engine = *Engine::Create(TwoBoxes());
  ASSERT_TRUE(client.PutMesh("boxes", engine.mesh()).ok());
  constexpr Details kAll{.positions = true, .normals = true, .weights = true, .groups = true};
  std::vector<MeshQuery> request = {
      {"boxes", {Locate{.algorithm = Algorithm::kParametric}, {}, kAll}},
      {"boxes", {Thick{.half_thickness = 0.1F}, {.only_groups = {"high"}}, kAll}},
      {"boxes", {Nearest{.max_distance = 0.5F}, {.skip_groups = {"high"}}, kAll}},
      {"boxes", {Ground{.step_up = 0.5F, .max_drop = 1}, {.max_slope_degrees = 45}, kAll}},
      {"boxes", {Raycast{}, {}, kAll}},
      {"boxes", {Inside{}, {}, {.groups = true}}},
      {"boxes",
       {Sweep{.radius = 0.1F, .half_axis = {0.1F, -0.2F, 0.05F}},
        {.skip_groups = {"high"}},
        {.positions = true,
         .normals = true,
         .weights = true,
         .groups = true,
         .contact_normals = true}}},
      {"boxes",
       {Move{.radius = 0.1F,
             .height = 0.5F,
             .step_up = 0.2F,
             .step_down = 0.4F,
             .max_slope_degrees = 30,
             .skin = 0.02F},
        {},
        kAll}}};
  ASSERT_EQ(request.size(), kAllKinds.size());
  std::minstd_rand random(1);
  // Sweeps and moves count twice, so with the larger size neither fits one part.
  for (const size_t items : {size_t{200}, kMaxItemsPerRequest / 2 + 1}) {
    std::vector<float> floats(6 * items);
    for (float& value : floats) value = std::uniform_real_distribution(-0.5F, 3.5F)(random);
    floats[0] = std::numeric_limits<float>::quiet_NaN();
    for (MeshQuery& each : request) {
      SetCoordinates(each.query,
                     std::span(floats).first(items * FloatsPerItem(KindOf(each.query))));
    }
    const Response response = client.Run(request, kPatience);
    for (size_t i = 0; i < request.size(); ++i) {
      SCOPED_TRACE(KindName(KindOf(request[i].query)));
      ASSERT_EQ(response.results[i].status().ToString(), "OK");
      const std::vector<Outcome>& outcomes = response.results[i]->outcomes;
      EXPECT_TRUE(SameBits(*response.results[i], *engine.Run(request[i].query)));
      EXPECT_TRUE(outcomes[0].is_invalid());
      EXPECT_TRUE(std::ranges::any_of(outcomes, &Outcome::is_hit));
      EXPECT_TRUE(std::ranges::any_of(outcomes, &Outcome::is_miss));
    }
  }
}

TEST_F(ClientServiceTest, EveryKindOnASceneGivesTheSceneEnginesBitsWholeOrInParts) {
  const SceneEngine::Meshes meshes = {{"boxes", *Engine::Create(TwoBoxes())},
                                      {"rock", *Engine::Create(Boulder(4))}};
  for (const auto& [name, engine] : meshes) ASSERT_TRUE(client.PutMesh(name, engine.mesh()).ok());
  const uint64_t boxes = meshes.at("boxes").info().version;
  const uint64_t rock = meshes.at("rock").info().version;
  Random random(1);
  Scene scene = {{{"boxes"}, {"rock", std::vector<Transform>(40), rock}, {"boxes", {}}}};
  SceneEngine engine(meshes);

  std::vector<MeshQuery> request;
  for (const KindVariant& kind :
       std::vector<KindVariant>{Locate{}, Thick{{}, 0.2F}, Nearest{{}, 0.5F}, Ground{{}, 0.5F},
                                Raycast{}, Inside{}, Sweep{{}, 0.1F}, Move{{}, 0.1F, 0.5F, 0.2F}}) {
    Query query = {kind, {.skip_groups = {"high"}, .skip_instances = {3, 9}}};
    query.details = DetailsFor(InfoOf(KindOf(query)).on_request);
    request.push_back({.query = query, .scene = &scene});
  }
  ASSERT_EQ(request.size(), kAllKinds.size());
  std::vector<float> floats(6 * 300);
  for (float& value : floats) value = random.Within(9);
  floats[0] = std::numeric_limits<float>::quiet_NaN();

  // The level comes from the server's cache in the end. With 256 hits, no query fits one part.
  for (const uint32_t max_hits : {1U, 3U, kMaxHits}) {
    for (Transform& transform : scene.placements[1].transforms) {
      transform =
          Transform::FromParts(random.Around({}, 7), {random.Within(1), 1, 0.5F, 1}, {1, 2, 1});
    }
    ASSERT_EQ(engine.Place(scene).ToString(), "OK");
    for (MeshQuery& each : request) {
      SetCoordinates(each.query, std::span(floats).first(300 * FloatsPerItem(KindOf(each.query))));
      if (KindOf(each.query) != Kind::kMove) each.query.max_hits = max_hits;
    }
    const Response response = client.Run(request, kPatience);
    for (size_t i = 0; i < request.size(); ++i) {
      SCOPED_TRACE(KindName(KindOf(request[i].query)));
      ASSERT_EQ(response.results[i].status().ToString(), "OK");
      const Result& result = *response.results[i];
      EXPECT_TRUE(SameBits(result, *engine.Run(request[i].query))) << max_hits;
      EXPECT_TRUE(result.outcomes[0].is_invalid());
      EXPECT_GT(std::ranges::max(result.instances), 0);
      EXPECT_THAT(response.scene_versions[i], ::testing::ElementsAre(boxes, rock, boxes));
    }
  }
}

TEST_F(ClientServiceTest, ARequestInheritsNothingFromTheLastOne) {
  ASSERT_TRUE(client.PutMesh("boxes", TwoBoxes()).ok());
  const Vec3 points[] = {{1.5F, 9, 1.5F}, {0.5F, 9, 0.5F}};
  const MeshQuery narrow = {
      "boxes", {Ground{points, 0, /*max_drop=*/1}, {.skip_groups = {"high"}}, {.normals = true}}};
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(
        client.Run(std::array{narrow, narrow}, kPatience).results[1]->outcomes[0].is_miss());
    const Result plain = *client.Run("boxes", {Ground{std::span(points).first(1), 0}}, kPatience);
    EXPECT_THAT(plain.heights, ::testing::ElementsAre(3));
    EXPECT_THAT(plain.normals, ::testing::IsEmpty());
  }
}

TEST_F(ClientServiceTest, AnUnknownMeshOrVersionFailsItsQueryAlone) {
  const uint64_t version = client.PutMesh("numbered", NumberedMesh(3))->version;
  const Vec2 points[] = {{2, 0}};
  const MeshQuery request[] = {{"numbered", {Locate{points}}, version},
                               {"numbered", {Locate{points}}, version + 1},
                               {"absent", {Locate{points}}}};
  const Response response = client.Run(request, kPatience);
  EXPECT_EQ(Told(response), "2");
  EXPECT_THAT(response.results[1].status(), FailsWith(StatusCode::kAborted, "numbered"));
  EXPECT_THAT(response.results[2].status(), FailsWith(StatusCode::kNotFound, "absent"));
}

// One replacement can spoil only one attempt, so every round must be answered.
TEST_F(ClientServiceTest, PartsNeverMixVersionsWhenTheMeshIsReplacedMeanwhile) {
  const Mesh meshes[] = {Box({0, 0, 0}, {1, 1, 1}), Box({0, 0, 0}, {1, 2, 1})};
  ASSERT_TRUE(client.PutMesh("box", meshes[0]).ok());
  const std::vector<Vec3> points(4 * kMaxItemsPerRequest, {0.25F, 5, 0.5F});
  const MeshQuery request[] = {{"box", {Ground{points, 0}}}};
  for (int round = 1; round <= 10; ++round) {
    Pending pending = client.Submit(request, kPatience);
    ASSERT_TRUE(client.PutMesh("box", meshes[round % 2]).ok());
    const StatusOr<Result>& result = pending.Wait().results[0];
    ASSERT_EQ(result.status().ToString(), "OK");
    const float height = result->mesh_version == MeshVersion(meshes[0]) ? 1 : 2;
    EXPECT_EQ(std::ranges::count(result->heights, height), points.size());
  }
}

TEST_F(ClientServiceTest, AMeshIsUploadedListedInspectedDownloadedAndDeleted) {
  const Mesh terrain = Terrain(200);
  std::vector<double> progress;
  const StatusOr<MeshInfo> stored = client.PutMesh(
      "terrain", terrain, {.on_progress = [&](double share) { progress.push_back(share); }});
  EXPECT_EQ(stored->version, MeshVersion(terrain));
  ASSERT_GT(progress.size(), 1);
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_EQ(progress.back(), 1);
  EXPECT_TRUE(*client.DownloadMesh("terrain") == terrain);

  ASSERT_TRUE(client.PutMesh("boxes", TwoBoxes(), {.expected_version = 0}).ok());
  EXPECT_EQ(client.PutMesh("boxes", terrain, {.expected_version = 0}).status().code(),
            StatusCode::kAborted);
  EXPECT_TRUE(*client.DownloadMesh("boxes") == TwoBoxes());
  EXPECT_EQ(client.GetMesh("boxes")->groups.at(1), (Group{"high", 12, true}));
  EXPECT_EQ(client.ListMeshes()->size(), 2);
  EXPECT_GT(client.GetServerInfo()->memory_used_bytes, 0);

  EXPECT_TRUE(client.DeleteMesh("terrain").ok());
  EXPECT_EQ(client.DeleteMesh("terrain").code(), StatusCode::kNotFound);
  EXPECT_EQ(client.DownloadMesh("terrain").status().code(), StatusCode::kNotFound);
  EXPECT_THAT(client.PutMesh("empty", {}).status(),
              FailsWith(StatusCode::kInvalidArgument, "triangle"));
}

TEST_F(ClientServiceTest, HealthFailsWhenTheServerIsFrozenOrGone) {
  EXPECT_TRUE(client.CheckHealth(kPatience).ok());
  server.Signal(SIGSTOP);
  EXPECT_FALSE(client.CheckHealth(200ms).ok());
  server.Kill();
  // Calls that had waited for their deadlines would say "does not answer".
  const auto refused =
      FailsWith(StatusCode::kUnavailable, server.address() + ": connection refused");
  EXPECT_THAT(client.CheckHealth(kPatience), refused);
  EXPECT_THAT(client.ListMeshes().status(), refused);
}

TEST(ClientService, HealthFailsWhileTheServerDrains) {
  // A drain lasts 2 s at most, so a busy machine may miss it and has to try another.
  EXPECT_TRUE(Eventually([] {
    ServerProcess server({"--drain-delay", "2s"});
    const Client client = Patient({.servers = server.address()});
    server.Signal(SIGTERM);
    Status health;
    Eventually([&] { return !(health = client.CheckHealth(kPatience)).ok(); });
    return ::testing::Value(health, FailsWith(StatusCode::kUnavailable, "not serving"));
  }));
}

TEST(ClientService, ReachesAUnixSocketAndLocalhost) {
  const TempDir folder;
  const ServerProcess on_socket({"--listen", "unix:" + folder / "trihit.sock"});
  EXPECT_TRUE(Connected({.servers = "unix:" + folder / "trihit.sock"}).ListMeshes().ok());

  const ServerProcess on_port;
  const std::string port = on_port.address().substr(on_port.address().find(':'));
  const Client client = Connected({.servers = "localhost" + port});
  EXPECT_EQ(client.Replicas()->size(), 1);
  EXPECT_TRUE(client.PutMesh("numbered", NumberedMesh(1)).ok());
}

TEST(ClientAccess, TokensDecideWhoMayQueryAndChange) {
  const TempDir folder;
  const ServerProcess server({"--query-token-file", folder.Write("query", "for-the-players\n"),
                              "--admin-token-file", folder.Write("admin", "for-the-operator\n")});
  const std::string& address = server.address();
  const Client admin = Patient({.servers = address, .token = "for-the-operator"});
  ASSERT_TRUE(admin.PutMesh("numbered", NumberedMesh(3)).ok());

  const Client player =
      Patient({.servers = address, .token_file = folder.Write("mine", "out-of-date\r\n")});
  Pending without_deadline = Ask(player, 2, std::chrono::nanoseconds::max());
  ASSERT_TRUE(Eventually([&] { return without_deadline.Poll(); }));
  EXPECT_EQ(Told(without_deadline.Wait()), "UNAUTHENTICATED");
  EXPECT_EQ(player.ListMeshes().status().code(), StatusCode::kUnauthenticated);
  EXPECT_TRUE(player.CheckHealth(kPatience).ok());

  folder.Write("mine", "for-the-players\r\n");
  EXPECT_TRUE(Eventually([&] { return Told(Ask(player, 2).Wait()) == "2"; }));
  EXPECT_EQ(player.DeleteMesh("numbered").code(), StatusCode::kPermissionDenied);
  EXPECT_EQ(player.PutMesh("other", Terrain(200)).status().code(), StatusCode::kPermissionDenied);
}

// Connects in both of the client's ways, and says what the first failure is.
Status Reach(const std::string& address, const std::optional<TlsOptions>& tls) {
  const Client client = Patient({.servers = address, .tls = tls});
  const Status listed = client.ListMeshes().status();
  return listed.ok() ? client.Connect(kPatience) : listed;
}

TEST(ClientAccess, TlsChecksTheServersAuthorityAndName) {
  const Certificates ours;
  const Certificates theirs;
  const ServerProcess server({"--tls-cert", ours.server_certificate, "--tls-key", ours.server_key});
  const std::string& address = server.address();
  SetFakeRecords({address});
  EXPECT_EQ(Reach(address, TlsOptions{ours.ca}).ToString(), "OK");
  EXPECT_EQ(Reach(kFakeName, TlsOptions{ours.ca}).ToString(), "OK");
  EXPECT_EQ(Reach(address, TlsOptions{.ca_file = ours.ca, .server_name = kFakeName}).ToString(),
            "OK");
  EXPECT_THAT(Reach(address, TlsOptions{.ca_file = ours.ca, .server_name = "other.test"}),
              FailsWith(StatusCode::kUnavailable, "another name"));
  EXPECT_THAT(Reach(address, TlsOptions{theirs.ca}),
              FailsWith(StatusCode::kUnavailable, "CA file"));
  EXPECT_THAT(Reach(address, std::nullopt), FailsWith(StatusCode::kUnavailable, "want TLS"));

  const ServerProcess plain;
  EXPECT_THAT(Reach(plain.address(), TlsOptions{ours.ca}),
              FailsWith(StatusCode::kUnavailable, "uses TLS"));
}

TEST(ClientAccess, MutualTlsNeedsACertificateThatTheServerTrusts) {
  const Certificates ours;
  const Certificates theirs;
  const ServerProcess server({"--tls-cert", ours.server_certificate, "--tls-key", ours.server_key,
                              "--tls-client-ca", ours.ca});
  const auto reach_as = [&](const Certificates& who) {
    return Reach(server.address(), TlsOptions{ours.ca, who.client_certificate, who.client_key});
  };
  EXPECT_EQ(reach_as(ours).ToString(), "OK");
  EXPECT_THAT(reach_as(theirs), FailsWith(StatusCode::kUnavailable, "client certificate"));
  EXPECT_THAT(Reach(server.address(), TlsOptions{ours.ca}),
              FailsWith(StatusCode::kUnavailable, "client certificate"));
}

}  // namespace
}  // namespace trihit::testing
