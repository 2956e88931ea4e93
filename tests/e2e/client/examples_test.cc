// The installed package and the examples, used as the docs say.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/processes/server_process.h"

namespace trihit::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using Words = std::vector<std::string>;

// Debian's, which sees Debian's gRPC.
constexpr const char* kPython = "/usr/bin/python3";

std::string Source(const std::string& path) { return TRIHIT_SOURCE_DIR "/" + path; }

std::string OutputOf(const Words& command, const ProcessOptions& options = {}) {
  const ProcessResult result = RunProgram(command, options);
  EXPECT_EQ(result.status, 0) << result.out << result.err;
  return result.out;
}

std::string LineWith(const std::string& text, const std::string& words) {
  const size_t start = text.find(words);
  return start == std::string::npos ? "" : text.substr(start, text.find('\n', start) - start);
}

class InstalledPackageTest : public ::testing::Test {
 protected:
  InstalledPackageTest() {
    OutputOf({TRIHIT_CMAKE, "--install", TRIHIT_BUILD_DIR, "--component", "development", "--prefix",
              folder / "prefix"});
  }

  ProcessResult Configure(const std::string& project, Words options = {}) {
    options.insert(options.begin(), {TRIHIT_CMAKE, "-S", Source(project), "-B", folder / "build",
                                     "-G", "Ninja", "-DCMAKE_PREFIX_PATH=" + folder / "prefix",
                                     std::string("-DCMAKE_CXX_COMPILER=") + TRIHIT_CXX,
                                     "-DCMAKE_CXX_FLAGS=-Wall -Wextra -Werror"});
    return RunProgram(options);
  }

  void Build(const std::string& project, const Words& options = {}) {
    const ProcessResult configured = Configure(project, options);
    ASSERT_EQ(configured.status, 0) << configured.err;
    OutputOf({TRIHIT_CMAKE, "--build", folder / "build", "-j", "2"});
  }

  TempDir folder;
};

TEST_F(InstalledPackageTest, TheEngineAloneNeedsNoGrpc) {
  const std::string project = "tests/package/consumer";
  Words options = {"-DCMAKE_DISABLE_FIND_PACKAGE_Protobuf=ON", "-DCOMPONENT=client"};
  EXPECT_THAT(Configure(project, options).err, HasSubstr("needs Protobuf"));
  options.back() = "-DCOMPONENT=server";
  EXPECT_THAT(Configure(project, options).err, HasSubstr("is not installed"));
  options.back() = "-DCOMPONENT=engine";
  Build(project, options);
  EXPECT_EQ(OutputOf({folder / "build/consumer"}), "2\n");
  EXPECT_THAT(ReadFile(folder / "build/build.ninja"), Not(ContainsRegex("libgrpc|libprotobuf")));
}

TEST_F(InstalledPackageTest, TheGamePlaysTheSameWhenItsServerDies) {
  Build("client/examples");
  const auto game = [&](const ServerProcess& server, const std::string& budget_ms) {
    return Words{folder / "build/game", Source("samples/keep.obj"), server.address(), "240",
                 budget_ms};
  };
  const ServerProcess steady;
  Process served(game(steady, "60000"));
  // A test that is held up until the game is over kills its server too late, and plays again.
  std::string orphaned;
  EXPECT_TRUE(Eventually([&] {
    ServerProcess doomed;
    Process process(game(doomed, "8"));
    Eventually([&] { return !LineWith(process.out(), "tick 60: ").empty() || !process.running(); });
    doomed.Kill();
    EXPECT_EQ(process.Wait(), 0) << process.err();
    orphaned = process.out();
    return HasFailure() || !LineWith(orphaned, "UNAVAILABLE").empty();
  }));
  ASSERT_EQ(served.Wait(), 0) << served.err();

  // The door is shut and the lift is down until tick 60. Both travel until tick 120, rest, and are
  // back in tick 240.
  const auto expect_at = [&](const std::string& tick, const std::string& crowd) {
    EXPECT_THAT(served.out(),
                ContainsRegex("tick " + tick + ": " + crowd + ", 0 in a wall, 0 out of the level"));
  };
  const std::string many = "[1-9][0-9]+";
  expect_at("60", "[1-9][0-9]* at the door, 0 pushes by it, 0 in the hall, " + many +
                      " on the lift at 0.0 m");
  expect_at("120", "[0-9]+ at the door, " + many + " pushes by it, [0-9]+ in the hall, " + many +
                       " on the lift at 2.5 m");
  expect_at("240", "[0-9]+ at the door, [0-9]+ pushes by it, " + many + " in the hall, " + many +
                       " on the lift at 0.0 m");
  const auto riders_at = [&](const std::string& tick) {
    return std::stoi(LineWith(LineWith(served.out(), "tick " + tick + ": "), "hall, ").substr(6));
  };
  // A few step off in the tick in which the lift arrives.
  EXPECT_GT(riders_at("240"), riders_at("120") * 3 / 4);
  // With nothing in its way, an agent would run 15.9 m.
  EXPECT_THAT(served.out(),
              ContainsRegex("in all: 1[3-5]\\.[0-9] m an agent, [1-9][0-9]{2} jumps"));
  EXPECT_THAT(served.out(), ContainsRegex("by the server +240 ticks +median"));
  EXPECT_THAT(orphaned, ContainsRegex("by the engine +[1-9][0-9]* ticks +median"));
  EXPECT_THAT(served.out(), ContainsRegex("checksum [0-9a-f]{16}"));
  EXPECT_EQ(LineWith(orphaned, "checksum"), LineWith(served.out(), "checksum"));
}

class OtherLanguagesTest : public ::testing::Test {
 protected:
  ProcessOptions WithPythonModules() {
    OutputOf({"sh", "-c",
              "protoc -I proto --python_out=\"$0\" --grpc_out=\"$0\" "
              "--plugin=protoc-gen-grpc=$(command -v grpc_python_plugin) proto/trihit/v1/*.proto",
              modules.path()},
             {.directory = TRIHIT_SOURCE_DIR});
    return {.environment = {"PYTHONPATH=" + modules.path().string()}};
  }

  ServerProcess server;
  TempDir modules;
};

TEST_F(OtherLanguagesTest, Node) {
  if (!std::filesystem::exists(Source("client/examples/node/node_modules"))) {
    GTEST_SKIP() << "needs `npm install` in client/examples/node; ./run test does it where npm is";
  }
  EXPECT_EQ(OutputOf({"node", Source("client/examples/node/tick.js"), server.address()}),
            "ground: triangle 0 at 0\nground: miss\nraycast: triangle 1 at 2\n"
            "without the wall: miss\n");
  const std::string misspelt = R"(
      import loader from "@grpc/proto-loader";
      import { checker } from "./checked.js";
      const options = { includeDirs: ["../../../proto"], keepCase: true };
      checker(loader.loadSync("trihit/v1/mesh.proto", options))("Query", { filter: { skipGroups: [] } });)";
  EXPECT_THAT(RunProgram({"node", "--input-type=module", "-e", misspelt},
                         {.directory = Source("client/examples/node")})
                  .err,
              HasSubstr("Filter has no field \"skipGroups\"; it has only_groups, skip_groups"));
}

TEST_F(OtherLanguagesTest, TheGrpcurlLinesOfTheDocs) {
  const std::string replies = OutputOf({kPython, Source("tests/e2e/client/run_grpcurl_lines.py"),
                                        Source("docs/other-languages.md"), server.address()},
                                       WithPythonModules());
  EXPECT_THAT(replies, HasSubstr("\"triangleCount\": 1"));
  EXPECT_THAT(replies, ContainsRegex("\"triangles\": \\[\\s+0,\\s+-1\\s+\\]"));
  EXPECT_THAT(replies, ContainsRegex("\"ends\": \\[\\s+2.0,\\s+0.025,\\s+1.0\\s+\\]"));
}

}  // namespace
}  // namespace trihit::testing
