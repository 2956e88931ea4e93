// A server on a system that will start no more threads.

#include <gmock/gmock.h>

#include <csignal>

#include "proto/codec/trimesh.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/meshes/generated.h"

namespace trihit::testing {
namespace {

ProcessOptions Limited(const std::string& limit) {
  // AddressSanitizer otherwise insists on being loaded first.
  return {.environment = {"LD_PRELOAD=" THREAD_LIMIT_LIBRARY, limit,
                          "ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0"}};
}

TEST(NoThreads, AtAnyPointOfTheStartItExitsAndSaysWhy) {
  for (int limit = 0; limit < 40; ++limit) {
    Process server({ProgramPath("trihitd"), "--listen", "127.0.0.1:0", "--threads", "2",
                    "--metrics-listen", "127.0.0.1:0", "--drain-delay", "0s"},
                   Limited("THREAD_LIMIT=" + std::to_string(limit)));
    ASSERT_TRUE(Eventually([&] { return !server.out().empty() || !server.running(); })) << limit;
    if (!server.out().empty()) {
      EXPECT_GT(limit, 5);
      server.Signal(SIGTERM);
      EXPECT_EQ(server.Wait(), 0);
      return;
    }
    EXPECT_EQ(server.Wait(), 1) << limit;
    EXPECT_THAT(server.err(), ::testing::HasSubstr("cannot get the threads")) << limit;
  }
  FAIL() << "it never started";
}

TEST(NoThreads, AChangeIsRefusedAndThenMadeWithAsFewAsItHas) {
  const TempDir data;
  ServerProcess server({"--data-dir", data.path(), "--threads", "4"},
                       Limited("THREAD_STOP=" + data / ".stop"));
  data.Write(".stop", "");
  const Wire wire(server.address());
  EXPECT_THAT(Put(wire, "m", Floor(1)).ToString(),
              ::testing::StartsWith("RESOURCE_EXHAUSTED: the server cannot start a thread"));
  const auto reload_logs = [&](std::string_view words) {
    server.Signal(SIGHUP);
    return Eventually([&] { return server.err().find(words) != std::string::npos; });
  };
  EXPECT_TRUE(reload_logs("not reloaded"));
  EXPECT_EQ(HeightOf(wire, "m").status().code(), StatusCode::kNotFound);

  std::filesystem::remove(data / ".stop");
  EXPECT_TRUE(Put(wire, "m", Floor(1)).ok());
  EXPECT_TRUE(reload_logs("reloaded; meshes"));
  data.Write(".stop", "");
  WireCall other(wire, kPutMesh);
  other.Send(HeaderOf("other", Floor(1)));
  EXPECT_TRUE(Put(wire, "m", Terrain(100)).ok());
  EXPECT_TRUE(Put(wire, "m", Floor(1)).ok());
  EXPECT_TRUE(FinishUpload(other, Floor(1)).ok());
  EXPECT_TRUE(Delete(wire, "other").ok());
  for (const char* file : {"a.trimesh", "b.trimesh"}) WriteTrimesh(data / file, Floor(2)).CheckOk();
  server.Signal(SIGHUP);
  EXPECT_TRUE(Eventually([&] { return HeightOf(wire, "a").ok() && HeightOf(wire, "b").ok(); }));
  EXPECT_EQ(server.Stop(), 0);
}

}  // namespace
}  // namespace trihit::testing
