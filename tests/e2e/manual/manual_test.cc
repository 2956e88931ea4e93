// Runs what the README and the guide to the queries show.

#include <gmock/gmock.h>

#include <deque>
#include <sstream>

#include "tests/support/meshes/generated.h"
#include "tests/support/processes/server_process.h"
#include "trihit/client.h"

namespace trihit::testing {
namespace {

struct Shown {
  std::string command;
  std::string output;
  // Whether the page ends the output with "...".
  bool abridged = false;
};

// The trihit commands in a page's code blocks, each with the lines after it, up to any "...".
std::vector<Shown> CommandsIn(const std::string& page) {
  std::vector<Shown> commands;
  std::istringstream lines(ReadFile(TRIHIT_SOURCE_DIR "/" + page));
  bool in_block = false;
  bool in_output = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) in_block = !in_block;
    if (in_output && line == "...") commands.back().abridged = true;
    if (!in_block || line == "...") {
      in_output = false;
    } else if (line.starts_with("$ trihit ") || line.starts_with("trihit ")) {
      commands.push_back({line.substr(line.find("trihit")), ""});
      in_output = true;
    } else if (in_output) {
      commands.back().output += line + "\n";
    }
  }
  return commands;
}

class Manual : public ::testing::Test {
 protected:
  void Follow(const std::string& page) {
    const std::vector<Shown> commands = CommandsIn(page);
    ASSERT_GE(commands.size(), 2);
    for (auto [command, output, abridged] : commands) {
      const std::string_view usual_address = "127.0.0.1:7341";
      if (const size_t at = output.find(usual_address); at != std::string::npos) {
        output.replace(at, usual_address.size(), server.address());
      }
      const ProcessResult result = RunProgram(
          {"sh", "-c", "PATH=$PROGRAMS; " + command},
          {.environment = {"PROGRAMS=" TRIHIT_BIN_DIR, "TRIHIT_SERVER=" + server.address()},
           .directory = TRIHIT_SOURCE_DIR});
      EXPECT_EQ(result.status, 0) << command;
      EXPECT_EQ(result.err, "") << command;
      EXPECT_NE(output, "") << "the page shows no output of " << command;
      EXPECT_EQ(abridged ? result.out.substr(0, output.size()) : result.out, output) << command;
    }
  }

  ServerProcess server;
};

TEST_F(Manual, TheReadmesCommandsAndProgramsPrintWhatItSays) {
  Follow("README.md");
  EXPECT_EQ(RunProgram({ProgramPath("readme_1"), server.address()}).out,
            "standing at x = -6.875\n");
  EXPECT_EQ(RunProgram({ProgramPath("readme_2")}, {.directory = TRIHIT_SOURCE_DIR}).out,
            "floor at 3\n");
}

TEST_F(Manual, TheRecipesPrintWhatTheGuideSays) { Follow("docs/queries.md"); }

TEST_F(Manual, EachShotIsJudgedInTheSceneThatItsShooterSaw) {
  const Client client = *Client::Create({.servers = server.address()});
  ASSERT_TRUE(client.PutMesh("hit-box", Box({-0.4F, 0, -0.4F}, {0.4F, 1.8F, 0.4F})).ok());
  // The shooter is instance 0. The target crosses the line of fire in tick 12.
  std::deque<Scene> history;
  for (int tick = 0; tick <= 15; ++tick) {
    const Transform target = Transform::FromParts({static_cast<float>(tick - 12), 0, -10});
    history.push_front({{{"hit-box", {Transform(), target}}}});
    if (history.size() > 12) history.pop_back();
  }
  const Segment shots[] = {{{0, 1, 0}, {0, 1, -20}}};
  std::vector<MeshQuery> request;
  request.reserve(history.size());
  for (const Scene& scene : history) {
    request.push_back({.query = {Raycast{shots}, {.skip_instances = {0}}}, .scene = &scene});
  }
  const Response response = client.Run(request, kPatience);
  for (size_t age = 0; age < history.size(); ++age) {
    ASSERT_TRUE(response.results[age].ok()) << response.results[age].status().ToString();
    EXPECT_EQ(response.results[age]->instances[0], age == 3 ? 1 : -1) << age << " ticks ago";
  }
}

}  // namespace
}  // namespace trihit::testing
