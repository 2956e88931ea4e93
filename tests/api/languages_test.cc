// C, C# and Python against a real server.

#include <gmock/gmock.h>

#include "tests/api/drivers.h"
#include "tests/server/engine/judge.h"

namespace trihit::testing {
namespace {

using ::testing::HasSubstr;

// Debian's, which sees Debian's gRPC.
constexpr const char* kDebiansPython = "/usr/bin/python3";
constexpr const char* kExampleOutput = "move: x = 1.58, at a wall\nground: 0\nground: miss\n";

std::string Succeeded(const ProcessResult& result) {
  EXPECT_EQ(result.status, 0) << result.err;
  return result.out;
}

class Languages : public ::testing::Test {
 protected:
  void ExpectTheClientsBits(Language language, bool uses_server = true) {
    const std::string bits = Succeeded(drivers.Run(language, "bits", uses_server));
    size_t at = 0;
    int query = 0;
    for (const auto& result : drivers.client().Run(drivers.EveryKind(), kPatience).results) {
      const std::string expected = BitsOf(*result);
      EXPECT_GT(std::ranges::count_if(result->outcomes, &Outcome::is_hit), 10) << query;
      ASSERT_TRUE(bits.substr(at, expected.size()) == expected) << "query " << query;
      at += expected.size();
      ++query;
    }
    EXPECT_EQ(at, bits.size());
  }

  // Runs Python with the package, and with a program's own stubs before it on the path.
  std::string Python(const std::string& script, const std::string& argument) {
    const TempDir stubs;
    ProcessOptions options = WithLibraries();
    options.directory = TRIHIT_SOURCE_DIR;
    const std::string command =
        "protoc -I proto --python_out=\"$0\" --grpc_out=\"$0\" "
        "--plugin=protoc-gen-grpc=$(command -v grpc_python_plugin) proto/trihit/v1/*.proto; "
        "PYTHONPATH=$0:$PYTHONPATH exec \"$@\"";
    return Succeeded(RunProgram(
        {"sh", "-ec", command, stubs.path(), kDebiansPython, script, argument}, options));
  }

  const Drivers drivers;
};

TEST_F(Languages, CGivesTheClientsBitsFromAServerAndFromItsOwnMeshes) {
  ExpectTheClientsBits(Language::kC);
  ExpectTheClientsBits(Language::kC, /*uses_server=*/false);
}

TEST_F(Languages, CExampleRuns) {
  EXPECT_EQ(Succeeded(RunProgram({ProgramPath("c_example"), drivers.server().address()})),
            std::string("the server answered\n") + kExampleOutput);
}

TEST_F(Languages, CLibraryExportsOnlyItsOwnNames) {
  const std::string others = Succeeded(RunProgram(
      {"sh", "-ec",
       "nm -D --defined-only \"$0\" | awk '{ print $3 ~ /^trihit_/ ? \"ours\" : $3 }' | uniq",
       ProgramPath("../lib/libtrihit.so.1")}));
  EXPECT_EQ(others, "ours\n");
}

TEST_F(Languages, PythonGivesTheClientsBits) { ExpectTheClientsBits(Language::kPython); }

TEST_F(Languages, PythonPassesItsOwnTests) {
  Python("tests/api/python/test_client.py", ProgramPath("trihitd"));
}

TEST_F(Languages, PythonExampleRunsAndSoDoesTheReleasedOneWithItsOwnStubs) {
  const std::string& address = drivers.server().address();
  EXPECT_EQ(Python("client/examples/python/tick.py", address), kExampleOutput);
  EXPECT_THAT(Python("tests/data/released_tick.py", address),
              HasSubstr("raycast: triangle 1 at 2"));
}

TEST_F(Languages, CsharpGivesTheClientsBitsPassesItsOwnTestsAndRunsItsExample) {
  if (CsharpProgram("Driver").empty()) GTEST_SKIP() << "`./run test csharp` runs this";
  ExpectTheClientsBits(Language::kCsharp);
  ExpectTheClientsBits(Language::kCsharp, /*uses_server=*/false);
  EXPECT_EQ(Succeeded(drivers.Run(Language::kCsharp, "test")), "passed\n");
  EXPECT_THAT(
      Succeeded(RunProgram({CsharpProgram("Server"), drivers.server().address()}, WithLibraries())),
      HasSubstr("move: x = 1.58, at a wall"));
}

}  // namespace
}  // namespace trihit::testing
