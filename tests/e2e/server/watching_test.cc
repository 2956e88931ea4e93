// What the server tells about itself: metrics, logs, listings and reflection.

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include <cmath>
#include <sstream>

#include "proto/codec/query_codec.h"
#include "proto/model/mesh_version.h"
#include "standard/reflection.pb.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/processes/sockets.h"

namespace trihit::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

TEST(Metrics, CountRequestsPointsHitsAndErrorsByKind) {
  const ServerProcess server({"--metrics-listen", "127.0.0.1:0", "--max-memory", "1GB"});
  const Wire wire(server.address());
  ASSERT_TRUE(Put(wire, "m", Floor(1)).ok());
  v1::QueryRequest request = GroundRequest("m", 100);
  auto& ground = *request.mutable_queries(0)->mutable_ground();
  ground.set_points(0, 99);
  ground.set_points(3, NAN);
  ground.set_points(297, 99);
  request.add_queries()->mutable_nearest();
  request.add_queries();
  WireCall stream(wire, kStreamQueries);
  for (int i = 0; i < 3; ++i) Exchange(stream, request);

  const std::map<std::string, double> expected = {
      {R"(trihit_requests_total{code="OK"})", 3},
      {R"(trihit_request_duration_seconds_bucket{le="+Inf"})", 3},
      {R"(trihit_queries_total{kind="ground",code="OK"})", 3},
      {R"(trihit_queries_total{kind="nearest",code="NOT_FOUND"})", 3},
      {R"(trihit_queries_total{kind="unknown",code="INVALID_ARGUMENT"})", 3},
      {R"(trihit_points_total{kind="ground"})", 300},
      {R"(trihit_hits_total{kind="ground"})", 291},
      {R"(trihit_invalid_points_total{kind="ground"})", 3},
      {R"(trihit_points_total{kind="nearest"})", 0},
      {R"(trihit_open_calls{method="StreamQueries"})", 1},
      {R"(trihit_calls_total{method="PutMesh",code="OK"})", 1},
      {R"(trihit_requests_total{code="DEADLINE_EXCEEDED"})", 0},
      {R"(trihit_queries_total{kind="move",code="ABORTED"})", 0},
      {R"(trihit_calls_total{method="PutMesh",code="UNAUTHENTICATED"})", 0},
      {"trihit_request_wait_seconds_count", 3},
      {"trihit_shed_requests_total", 0},
      {"trihit_queued_requests", 0},
      {R"(trihit_mesh_info{mesh="m",version=")" + FormatVersion(MeshVersion(Floor(1))) + "\"}", 1},
      {"trihit_meshes", 1},
      {"trihit_memory_used_bytes", ServerInfo(wire)->memory_used_bytes()},
      {"trihit_memory_budget_bytes", 1e9},
      {"trihit_serving", 1}};
  for (const auto& [sample, value] : expected) EXPECT_EQ(Metric(server, sample), value) << sample;
}

// Only loopback is used, so the wildcard itself is left to the tests of the image.
TEST(Metrics, AreServedOverIpv6) {
  const std::vector<std::string> flags = {"--listen", "[::1]:0"};
  try {
    const ServerProcess probe(flags);
  } catch (const std::runtime_error&) {
    GTEST_SKIP() << "this machine has no IPv6";
  }
  const ServerProcess server({"--metrics-listen", "[::1]:0"});
  const std::string fetch =
      "import sys, urllib.request as r\n"
      "print(r.build_opener(r.ProxyHandler({})).open(sys.argv[1]).read().decode())";
  EXPECT_THAT(
      RunProgram({"python3", "-c", fetch, "http://" + server.metrics_address() + "/metrics"}).out,
      HasSubstr("\ntrihit_serving 1\n"));
}

TEST(Metrics, CountSweepsAndMoves) {
  const ServerProcess server({"--metrics-listen", "127.0.0.1:0"});
  const Wire wire(server.address());
  ASSERT_TRUE(Put(wire, "m", Floor(0)).ok());
  // Two reach the floor, one stays in the air, and one is invalid.
  const Segment segments[] = {
      {{0, 1, 0}, {0, -1, 0}}, {{1, 2, 0}, {1, -1, 0}}, {{0, 5, 0}, {0, 4, 0}}, {{NAN, 1, 0}, {}}};
  v1::QueryRequest request;
  EncodeQuery("m", 0, {Sweep{segments, 0.4F}}, *request.add_queries());
  EncodeQuery("m", 0, {Move{segments, 0.4F, 1.8F, 0.3F}}, *request.add_queries());
  WireCall stream(wire, kStreamQueries);
  Exchange(stream, request);
  for (const std::string kind : {R"({kind="sweep")", R"({kind="move")"}) {
    EXPECT_EQ(Metric(server, "trihit_queries_total" + kind + R"(,code="OK"})"), 1) << kind;
    EXPECT_EQ(Metric(server, "trihit_points_total" + kind + "}"), 4) << kind;
    EXPECT_EQ(Metric(server, "trihit_hits_total" + kind + "}"), 2) << kind;
    EXPECT_EQ(Metric(server, "trihit_invalid_points_total" + kind + "}"), 1) << kind;
  }
}

TEST(Metrics, CountAPointWithSeveralHitsOnceAndShowTheSceneCache) {
  const ServerProcess server({"--metrics-listen", "127.0.0.1:0", "--max-scene-cache", "1MB"});
  const Wire wire(server.address());
  ASSERT_TRUE(Put(wire, "m", Floor(0)).ok());
  const Vec3 points[] = {{1, 99, 2}, {2, 99, 1}, {50, 99, 0}, {NAN, 0, 0}};
  v1::QueryRequest request;
  EncodeQuery("", 0, {.kind = Ground{points, 0}, .max_hits = 40}, *request.add_queries());
  request.mutable_queries(0)->set_scene(0);
  request.add_scenes();
  WireCall stream(wire, kStreamQueries);
  for (int tick = 1; tick <= 5; ++tick) {
    const Transform lift = Transform::FromParts({0, static_cast<float>(tick), 0});
    EncodeScene({{{"m"}, {"m", {lift}}}}, *request.mutable_scenes(0));
    EXPECT_EQ(Exchange(stream, request).results(0).heights(0), tick);
  }
  const std::map<std::string, double> expected = {
      {R"(trihit_points_total{kind="ground"})", 20},
      {R"(trihit_hits_total{kind="ground"})", 10},
      {R"(trihit_invalid_points_total{kind="ground"})", 5},
      {"trihit_scene_cache_hits_total", 3},
      {"trihit_scene_cache_misses_total", 7},
      {"trihit_scene_cache_budget_bytes", 1e6}};
  for (const auto& [sample, value] : expected) EXPECT_EQ(Metric(server, sample), value) << sample;
  EXPECT_GT(Metric(server, "trihit_scene_cache_bytes"), 0);
}

TEST(Log, JsonLinesKeepAClientsTextAsTextAndRepeatsAreCounted) {
  ServerProcess server({"--log-format", "json", "--log-level", "warn"});
  {
    WireCall stream(Wire(server.address()), kStreamQueries);
    for (int i = 0; i < 105; ++i) Exchange(stream, GroundRequest("\"}\n{\\\x1b[2Jé"));
  }
  ASSERT_EQ(server.Stop(), 0);
  std::vector<std::string> messages;
  std::istringstream lines(server.err());
  for (std::string line; std::getline(lines, line);) {
    google::protobuf::Struct entry;
    ASSERT_TRUE(google::protobuf::util::JsonStringToMessage(line, &entry).ok()) << line;
    EXPECT_EQ(entry.fields_size(), 3);
    EXPECT_EQ(entry.fields().at("level").string_value(), "warn");
    messages.push_back(entry.fields().at("message").string_value());
  }
  // Five are logged in each window of ten seconds, however many windows they took.
  int logged = 0;
  int counted = 0;
  for (const std::string& message : messages) {
    if (message.ends_with(" more, not logged")) {
      counted += std::stoi(message.substr(message.find(':') + 1));
    } else {
      EXPECT_THAT(message, HasSubstr("no mesh named"));
      ++logged;
    }
  }
  ASSERT_GT(counted, 0);
  EXPECT_EQ(logged + counted, 105);
  EXPECT_THAT(messages.at(5), HasSubstr("more, not logged"));
  EXPECT_EQ(server.err().find('\x1b'), std::string::npos);
}

TEST(Listing, PagesSurviveAChangeInBetween) {
  const ServerProcess server;
  const Wire wire(server.address());
  for (const char* name : {"d", "b", "a", "c"}) ASSERT_TRUE(Put(wire, name, Floor(1)).ok());
  std::string names;
  v1::ListMeshesRequest request;
  request.set_page_size(2);
  do {
    v1::ListMeshesResponse page;
    ASSERT_TRUE(Ask(wire, "/trihit.v1.MeshService/ListMeshes", request, page).ok());
    for (const v1::MeshInfo& mesh : page.meshes()) names += mesh.name();
    names += '|';
    request.set_page_token(page.next_page_token());
    std::ignore = Delete(wire, "b");
  } while (!request.page_token().empty());
  EXPECT_EQ(names, "ab|cd|");
}

TEST(Reflection, DescribesEachServiceWithoutProtoFiles) {
  const ServerProcess server;
  for (const std::string version : {"v1", "v1alpha"}) {
    WireCall call(Wire(server.address()),
                  "/grpc.reflection." + version + ".ServerReflection/ServerReflectionInfo");
    grpc::reflection::v1::ServerReflectionRequest request;
    grpc::reflection::v1::ServerReflectionResponse listing;
    request.set_list_services("");
    ASSERT_TRUE(call.Send(request) && call.Receive(listing));
    std::vector<std::string> described;
    for (const auto& service : listing.list_services_response().service()) {
      request.set_file_containing_symbol(service.name());
      grpc::reflection::v1::ServerReflectionResponse response;
      ASSERT_TRUE(call.Send(request) && call.Receive(response));
      // The file comes first, and then what it imports.
      const auto& files = response.file_descriptor_response().file_descriptor_proto();
      google::protobuf::DescriptorPool pool;
      for (auto bytes = files.rbegin(); bytes != files.rend(); ++bytes) {
        google::protobuf::FileDescriptorProto file;
        ASSERT_TRUE(file.ParseFromString(*bytes) && pool.BuildFile(file) != nullptr);
      }
      EXPECT_NE(pool.FindServiceByName(service.name()), nullptr);
      described.push_back(service.name());
    }
    EXPECT_THAT(described, Contains("trihit.v1.CollisionService"));
    EXPECT_THAT(described, Contains("trihit.v1.MeshService"));
  }
}

}  // namespace
}  // namespace trihit::testing
