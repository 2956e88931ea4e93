// Meshes as the real program keeps and replaces them. store_test has each step of a write.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "proto/codec/mesh_codec.h"
#include "proto/codec/trimesh.h"
#include "proto/model/mesh_version.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/processes/sockets.h"

namespace trihit::testing {
namespace {

using enum StatusCode;
using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::HasSubstr;

TEST(Storage, WhatWasAcknowledgedSurvivesAKill) {
  const TempDir data;
  ServerProcess first({"--data-dir", data.path()});
  const Wire wire(first.address());
  ASSERT_TRUE(Put(wire, "gone", Floor(1)).ok());
  ASSERT_TRUE(Delete(wire, "gone").ok());
  std::atomic<int> acknowledged = 0;
  std::thread uploader([&] {
    while (Put(wire, "m", Floor(acknowledged + 1)).ok()) ++acknowledged;
  });
  EXPECT_TRUE(Eventually([&] { return acknowledged >= 5; }));
  first.Kill();
  uploader.join();

  const ServerProcess second({"--data-dir", data.path()});
  const Wire again(second.address());
  EXPECT_THAT(*HeightOf(again, "m"), AnyOf(acknowledged + 0, acknowledged + 1));
  EXPECT_EQ(HeightOf(again, "gone").status().code(), kNotFound);
  const ProcessResult rival =
      RunProgram({ProgramPath("trihitd"), "--listen", "127.0.0.1:0", "--data-dir", data.path()});
  EXPECT_EQ(rival.status, 1);
  EXPECT_THAT(rival.err, HasSubstr("--read-only"));
}

TEST(Storage, AWriteThatTheSystemRefusesFailsTheUploadAndKeepsTheOldMesh) {
  const TempDir data;
  const ServerProcess server({"--data-dir", data.path()});
  const Wire wire(server.address());
  ASSERT_TRUE(Put(wire, "m", Floor(1)).ok());
  const rlimit small_files{10'000, 10'000};
  ASSERT_EQ(prlimit(server.pid(), RLIMIT_FSIZE, &small_files, nullptr), 0);
  EXPECT_EQ(Put(wire, "m", Terrain(40)).code(), kResourceExhausted);
  EXPECT_EQ(*HeightOf(wire, "m"), 1);
  EXPECT_EQ(*ReadTrimesh(data / "m.trimesh"), Floor(1));
}

TEST(Storage, AnUploadThatIsCancelledAfterItsLastChunkChangesNothing) {
  const ServerProcess server({"--metrics-listen", "127.0.0.1:0"});
  const Wire wire(server.address());
  {
    v1::PutMeshRequest whole = HeaderOf("m", Floor(1));
    EncodeMeshChunk(Floor(1), 0, *whole.mutable_chunk());
    WireCall upload(wire, kPutMesh);
    upload.Send(whole);
    ASSERT_TRUE(Eventually([&] { return ServerInfo(wire)->memory_used_bytes() != 0; }));
  }
  ASSERT_TRUE(
      Eventually([&] { return Metric(server, R"(trihit_open_calls{method="PutMesh"})") == 0; }));
  EXPECT_EQ(HeightOf(wire, "m").status().code(), kNotFound);
  EXPECT_EQ(ServerInfo(wire)->memory_used_bytes(), 0);
}

TEST(Storage, AReadOnlyServerNamesBadFilesAndReloadsOnHangup) {
  const TempDir data;
  WriteTrimesh(data / "m.trimesh", Floor(1)).CheckOk();
  data.Write("broken.trimesh", "cut short");
  data.Write("level.obj", "v 0 0 0\n");
  ServerProcess server(
      {"--data-dir", data.path(), "--read-only", "--metrics-listen", "127.0.0.1:0"});
  const Wire wire(server.address());
  EXPECT_EQ(*HeightOf(wire, "m"), 1);
  EXPECT_EQ(Put(wire, "m", Floor(2)).code(), kFailedPrecondition);
  EXPECT_EQ(Delete(wire, "m").code(), kFailedPrecondition);
  EXPECT_EQ(Metric(server, R"(trihit_refused_file_info{file="broken.trimesh",code="DATA_LOSS"})"),
            1);

  WriteTrimesh(data / "m.trimesh", Floor(2)).CheckOk();
  WriteTrimesh(data / "broken.trimesh", Floor(3)).CheckOk();
  server.Signal(SIGHUP);
  ASSERT_TRUE(Eventually([&] { return Metric(server, "trihit_refused_files") == 0; }));
  EXPECT_EQ(*HeightOf(wire, "m"), 2);
  EXPECT_EQ(*HeightOf(wire, "broken"), 3);
  ASSERT_EQ(server.Stop(), 0);
  EXPECT_THAT(server.err(),
              AllOf(HasSubstr("broken.trimesh"), HasSubstr("level.obj"), HasSubstr("trihit bake")));
}

TEST(Storage, AFollowerWaitsForItsFirstSyncAndKeepsItsMeshesWhileTheDirectoryIsGone) {
  namespace fs = std::filesystem;
  const TempDir root;
  const ReservedPort port;
  Process server({ProgramPath("trihitd"), "--listen", port.address(), "--data-dir", root / "meshes",
                  "--read-only", "--follow", "5ms", "--drain-delay", "0s"});
  const auto logs = [&](std::string_view words) {
    return Eventually([&] { return server.err().find(words) != std::string::npos; });
  };
  ASSERT_TRUE(logs("waiting for the first sync"));
  fs::create_directory(root / "meshes");
  const std::string partial = root.Write("meshes/goes.trimesh.1a2b.partial", "");
  WriteTrimesh(root / "meshes/stays.trimesh", Floor(1)).CheckOk();
  ASSERT_TRUE(logs("has a .partial file"));
  EXPECT_FALSE(IsServing(Wire(port.address())));
  WriteTrimesh(partial, Floor(2)).CheckOk();
  fs::rename(partial, root / "meshes/goes.trimesh");
  ASSERT_TRUE(logs("is serving"));
  const Wire wire(port.address());
  EXPECT_EQ(*HeightOf(wire, "goes"), 2);

  fs::rename(root / "meshes", root / "away");
  ASSERT_TRUE(logs("keeping the meshes loaded before"));
  EXPECT_EQ(*HeightOf(wire, "stays"), 1);
  WriteTrimesh(root / "away/stays.trimesh", Floor(3)).CheckOk();
  fs::remove(root / "away/goes.trimesh");
  fs::rename(root / "away", root / "meshes");
  EXPECT_TRUE(Eventually([&] { return *HeightOf(wire, "stays") == 3; }));
  EXPECT_EQ(HeightOf(wire, "goes").status().code(), StatusCode::kNotFound);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait(), 0);
}

TEST(Storage, UnderConstantReplacementEachAnswerMatchesItsVersionAndMemoryIsFlat) {
  constexpr int kWarmUp = 40;
  constexpr int kSwaps = kWarmUp + 200;
  // Vertices that no triangle uses make each version large, but not slow to index.
  const auto version_at = [](int height) {
    Mesh mesh = Floor(height);
    mesh.vertices.resize(40'000);
    return mesh;
  };
  std::map<uint64_t, float> height_of;
  for (int i = 0; i <= kSwaps; ++i) height_of[MeshVersion(version_at(i))] = i;
  // AddressSanitizer would keep what is freed.
  const ServerProcess server({"--threads", "2"},
                             {.environment = {"ASAN_OPTIONS=quarantine_size_mb=1"}});
  const Wire wire(server.address());
  ASSERT_TRUE(Put(wire, "m", version_at(0)).ok());
  const uint64_t one_version = ServerInfo(wire)->memory_used_bytes();

  std::jthread reader([&](const std::stop_token& stop) {
    const Wire own(server.address());
    v1::QueryRequest request = GroundRequest("m", 3000);
    request.MergeFrom(GroundRequest("m"));
    while (!stop.stop_requested()) {
      WireCall stream(own, kStreamQueries);
      const v1::QueryResponse response = Exchange(stream, request);
      const float height = height_of.at(response.results(0).mesh_version());
      for (const v1::Result& result : response.results()) {
        ASSERT_EQ(std::count(result.heights().begin(), result.heights().end(), height),
                  result.triangles_size());
      }
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
  });
  long warm_kib = 0;
  for (int i = 1; i <= kSwaps; ++i) {
    ASSERT_TRUE(Put(wire, "m", version_at(i)).ok());
    if (i == kWarmUp) warm_kib = server.ProcStatus("VmRSS");
  }
  reader = {};
  EXPECT_TRUE(Eventually([&] { return ServerInfo(wire)->memory_used_bytes() == one_version; }));
  // Keeping every version would take 94 MiB.
  EXPECT_LT(server.ProcStatus("VmRSS") - warm_kib, 24 << 10);
}

}  // namespace
}  // namespace trihit::testing
