// The real handlers on several threads, with scripted calls in place of gRPC. ThreadSanitizer
// cannot see into the packaged gRPC, so this is where it checks them.

#include <gmock/gmock.h>

#include <thread>

#include "proto/codec/mesh_codec.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/trimesh.h"
#include "proto/model/mesh_version.h"
#include "tests/fuzz/server/scripted_server.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/processes/allocation_hook.h"
#include "tests/support/processes/temp_dir.h"
#include "trihit/v1/collision.pb.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit::testing {
namespace {

Status Upload(ScriptedServer& server, const std::string& name, const Mesh& mesh, int thread) {
  v1::PutMeshRequest request;
  EncodeMeshHeader(name, mesh, *request.mutable_header());
  EncodeMeshChunk(mesh, 0, *request.mutable_chunk());
  return server.Run(handlers::PutMesh, {request.SerializeAsString()}, thread).status;
}

// Drops points onto the mesh "m" in three queries, of which the two small ones are pooled, and in a
// fourth onto a scene of it, which grows with `count`.
std::string DropRequest(size_t count) {
  const std::vector<Vec3> points(count, {1, 0, 2});
  v1::QueryRequest request;
  for (const size_t size : {count, size_t{1}, size_t{2}}) {
    EncodeQuery("m", 0, {Ground{std::span(points).first(size), kUnlimited}},
                *request.add_queries());
  }
  EncodeScene({std::vector<Placement>(1 + count / 20, {"m"})}, *request.add_scenes());
  v1::Query& on_scene = *request.add_queries();
  EncodeQuery("", 0, {Ground{std::span(points).first(1), kUnlimited}}, on_scene);
  on_scene.set_scene(0);
  return request.SerializeAsString();
}

TEST(Handlers, AnswerFromOneVersionWhileOtherThreadsChangeTheStore) {
  constexpr int kReaders = 3;
  constexpr int kRounds = 12;
  const TempDir data;
  ScriptedServer server(kReaders + 2, {.data_dir = data.path()});
  std::map<uint64_t, float> height_of;
  for (int i = 0; i <= kRounds; ++i) height_of[MeshVersion(Floor(i))] = i;
  ASSERT_TRUE(Upload(server, "m", Floor(0), 0).ok());

  // The large request goes to the slice queue, so any of the threads may finish it.
  const std::string small = DropRequest(10);
  const std::string large = DropRequest(20'000);
  const auto query = [&](int thread) {
    const ScriptedServer::Outcome outcome =
        server.Run(handlers::StreamQueries, {small, large, small}, thread);
    ASSERT_EQ(outcome.responses.size(), 3);
    for (const std::string& bytes : outcome.responses) {
      v1::QueryResponse response;
      ASSERT_TRUE(response.ParseFromString(bytes));
      ASSERT_EQ(response.results_size(), 4) << response.error().message();
      const float height = height_of.at(response.results(0).mesh_version());
      for (const v1::Result& result : response.results()) {
        ASSERT_GT(result.triangles_size(), 0);
        ASSERT_EQ(std::ranges::count(result.heights(), height), result.triangles_size());
      }
    }
  };
  v1::DeleteMeshRequest named;
  named.set_name("other");
  const std::string other = named.SerializeAsString();
  const auto administer = [&](int thread) {
    EXPECT_TRUE(Upload(server, "other", Floor(1), thread).ok());
    for (const auto handler : {handlers::GetMesh, handlers::DownloadMesh, handlers::DeleteMesh}) {
      EXPECT_TRUE(server.Run(handler, {other}, thread).status.ok());
    }
    for (const auto handler :
         {handlers::ListMeshes, handlers::GetServerInfo, handlers::CheckHealth}) {
      EXPECT_TRUE(server.Run(handler, {""}, thread).status.ok());
    }
    EXPECT_TRUE(server.store().Reload(false).ok());
  };

  std::vector<std::jthread> threads(kReaders + 2);
  for (int thread = 0; thread < kReaders + 2; ++thread) {
    threads[thread] = std::jthread([&, thread] {
      for (int round = 1; round <= kRounds; ++round) {
        if (thread < kReaders) {
          query(thread);
        } else if (thread == kReaders) {
          administer(thread);
        } else {
          EXPECT_TRUE(Upload(server, "m", Floor(round), thread).ok());
        }
      }
    });
  }
  threads.clear();

  uint64_t answered = 0;
  for (const auto& worker : server.service().workers)
    answered += worker->counters.requests[0].value();
  EXPECT_EQ(answered, 3 * kReaders * kRounds);
  EXPECT_EQ(server.service().request_memory.used(), 0);
}

// Fails each allocation of a call in turn, on whichever thread it is made.
TEST(Handlers, RefuseACallThatRunsOutOfMemoryAnywhereAndServeTheNext) {
  const TempDir data;
  ScriptedServer server(1, {.build_threads = 2, .data_dir = data.path()});
  v1::PutMeshRequest put;
  EncodeMeshHeader("other", Floor(1), *put.mutable_header());
  EncodeMeshChunk(Floor(1), 0, *put.mutable_chunk());
  v1::DeleteMeshRequest named;
  named.set_name("other");
  const std::pair<Handler (*)(Call&, Service&), std::string> calls[] = {
      {handlers::RunQueries, DropRequest(1500)},
      {handlers::PutMesh, put.SerializeAsString()},
      {handlers::DownloadMesh, named.SerializeAsString()},
      {handlers::DeleteMesh, named.SerializeAsString()}};
  ASSERT_TRUE(Upload(server, "m", Floor(0), 0).ok());
  for (const auto& [handler, message] : calls) {
    const std::vector<std::string_view> messages = {message};
    for (int failing = 0, count = 0; count >= failing; ++failing) {
      ASSERT_TRUE(Upload(server, "other", Floor(2), 0).ok());
      StatusCode code = StatusCode::kResourceExhausted;
      count = 0;
      try {
        const AllocationHook hook([&](size_t) {
          if (count++ == failing) throw std::bad_alloc();
        });
        code = server.Run(handler, messages).status.code();
      } catch (const std::bad_alloc&) {
        // The handler could not be made, which the transport reports.
      }
      ASSERT_THAT(code, ::testing::AnyOf(StatusCode::kOk, StatusCode::kResourceExhausted))
          << failing;
      ASSERT_TRUE(server.Run(handler, messages).status.ok() || handler == handlers::DeleteMesh);
      ASSERT_TRUE(server.store().Reload(false)->refused.empty());
    }
  }
  EXPECT_EQ(server.service().request_memory.used(), 0);
  EXPECT_EQ(server.service().slices.job_count(), 0);
}

TEST(Handlers, ShedOnlyARequestWhoseOwnTimeoutIsTooShortForTheLine) {
  ScriptedServer server;
  ASSERT_TRUE(Upload(server, "m", Floor(0), 0).ok());
  // A line of jobs like the request has stood for a second, and none of them has been served.
  const auto line_up = [&queue = server.service().slices] {
    static auto clock = Slice::Clock::now() + std::chrono::hours(1);
    for (int i = 0; i < 500; ++i) {
      queue
          .Push({.run = [](SliceQueue::Range range, Slice&) { return range.last; },
                 .check = [](auto) { return Status(); },
                 .finish = [](const Status&) {},
                 .expected_work = kSliceWork},
                {0, 1}, clock += std::chrono::milliseconds(2))
          .CheckOk();
    }
  };
  v1::QueryRequest request;
  const std::vector<Vec3> points(2000);
  EncodeQuery("m", 0, {Ground{points, 1}}, *request.add_queries());
  for (const auto& [seconds, code] : {std::pair{50, StatusCode::kResourceExhausted},
                                      {0, StatusCode::kOk},
                                      {100, StatusCode::kOk}}) {
    line_up();
    request.set_timeout_micros(seconds * 1'000'000);
    EXPECT_EQ(server.Run(handlers::RunQueries, {request.SerializeAsString()}).status.code(), code);
  }
  EXPECT_EQ(server.service().workers[0]->counters.shed_requests.value(), 1);
}

TEST(Handlers, AThreadIsKeptForSmallRequestsDuringAReloadAsDuringAnUpload) {
  const TempDir data;
  const Mesh mesh = Terrain(60);
  WriteTrimesh(data / "stored.trimesh", mesh).CheckOk();
  ScriptedServer server(2, {.data_dir = data.path()});
  // Samples the count at each allocation of the threads that do the work.
  const auto reserved_during = [&](const auto& change) {
    std::atomic<int> most = 0;
    const AllocationHook hook(
        [&](size_t) { most = std::max(most.load(), server.service().ReservedThreads()); });
    EXPECT_TRUE(change().ok());
    return most.load();
  };
  EXPECT_EQ(reserved_during([&] { return server.store().Reload(false); }), 1);
  EXPECT_EQ(server.service().ReservedThreads(), 0);
  EXPECT_EQ(reserved_during([&] { return Upload(server, "uploaded", mesh, 0); }), 1);
}

}  // namespace
}  // namespace trihit::testing
