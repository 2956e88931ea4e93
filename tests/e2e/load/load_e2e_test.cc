// Runs the real trihit-load against a real trihitd. A busy machine only makes answers later, so
// times are bounded from below.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>
#include <thread>

#include "tests/support/processes/certificates.h"
#include "tests/support/processes/server_process.h"
#include "trihit/client.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using ::testing::HasSubstr;
using ::testing::Not;

void PutKeep(const ClientOptions& options) {
  const Mesh keep = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj");
  Client::Create(options)->PutMesh("keep", keep).status().CheckOk();
}

std::vector<std::string> LoadCommand(const std::string& servers, const std::string& flags) {
  std::vector<std::string> command = {ProgramPath("trihit-load"), "--server", servers};
  std::istringstream words(flags);
  for (std::string word; words >> word;) command.push_back(word);
  return command;
}

class LoadTester : public ::testing::Test {
 protected:
  LoadTester() { PutKeep({.servers = server.address()}); }

  std::vector<std::string> Command(const std::string& flags) {
    return LoadCommand(server.address(), flags + " --warmup 0 --json " + folder / "report.json");
  }
  json Report() const { return json::parse(ReadFile(folder / "report.json")); }

  json RunToEnd(const std::string& flags, int expected_status = 0) {
    last = RunProgram(Command(flags));
    EXPECT_EQ(last.status, expected_status) << last.out << last.err;
    return Report();
  }

  // Waits until the tester has sent about `ticks` more ticks. Its sending thread, which is the only
  // one with a name of its own, sleeps before each tick unless it is behind.
  static void AwaitTicks(const Process& tester, int ticks) {
    std::filesystem::path sender;
    ASSERT_TRUE(Eventually([&] {
      const std::string threads = "/proc/" + std::to_string(tester.pid()) + "/task";
      for (const auto& thread : std::filesystem::directory_iterator(threads)) {
        if (ReadFile(thread.path() / "comm") == "load-sender\n") sender = thread.path();
      }
      return !sender.empty();
    }));
    const auto sleeps = [&] {
      constexpr std::string_view kField = "\nvoluntary_ctxt_switches:";
      const std::string status = ReadFile(sender / "status");
      return std::stol(status.substr(status.find(kField) + kField.size()));
    };
    ASSERT_TRUE(Eventually([&, goal = sleeps() + ticks] { return sleeps() >= goal; }));
  }

  // Stops the server, or else the tester, for at least a second in the middle of a run.
  json RunWithFreeze(const std::string& flags, bool freeze_tester = false) {
    Process tester(
        Command("--clients 2 --threads 1 --rate 100 --duration 10m --budget 200ms " + flags));
    AwaitTicks(tester, 10);
    Process& frozen = freeze_tester ? tester : server;
    frozen.Signal(SIGSTOP);
    std::this_thread::sleep_for(1s);
    if (!freeze_tester) AwaitTicks(tester, 1);
    frozen.Signal(SIGCONT);
    AwaitTicks(tester, 50);
    tester.Signal(SIGINT);
    last = {tester.Wait(), tester.out(), tester.err()};
    return Report();
  }

  TempDir folder;
  ServerProcess server{{"--threads", "1"}};
  ProcessResult last;
};

TEST_F(LoadTester, VerifiesEveryKindOnAMovingSceneWithSeveralHits) {
  const Mesh crate = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/crate.obj");
  Client::Create({.servers = server.address()})->PutMesh("crate", crate).status().CheckOk();
  folder.Write("scene.json", ReadFile(TRIHIT_SOURCE_DIR "/samples/keep-scene.json"));
  json report = RunToEnd(
      "--kind locate,thick,nearest,ground,raycast,inside,sweep,move --moving 50% --skip-instance 4 "
      "--max-hits 3 --verify --clients 2 --rate 50 --duration 0.2s --timeout 60s --scene " +
      folder / "scene.json");
  EXPECT_EQ(report["scene"], (json{{"placements", 3}, {"instances", 6}, {"moving", 2}}));
  EXPECT_EQ(report["mesh"], (json{{"version", nullptr}, {"triangles", 1672 + 4 * 12}}));
  EXPECT_EQ(report["settings"]["query"]["skip_instances"], json::array({4}));
  EXPECT_EQ(report["verify"]["wrong"], 0);
  EXPECT_EQ(report["verify"]["planted"], 20 * 256 / 16);
  const json& kinds = report["answers"]["by_kind"];
  EXPECT_EQ(kinds["nearest"]["later_hits"], 2 * kinds["nearest"]["points"].get<int>());
  EXPECT_EQ(kinds["move"]["later_hits"], 0);
  EXPECT_GT(kinds["move"]["hits"], 0);
  EXPECT_THAT(last.out, HasSubstr("6 instances (2 moving) in 3 placements"));

  for (const char* flags : {"--moving 10", "--mesh keep --scene scene.json",
                            "--kind move --max-hits 2", "--points 5000 --max-hits 256"}) {
    EXPECT_EQ(RunProgram(Command(flags)).status, 2) << flags;
  }
}

TEST_F(LoadTester, AnswersAVerifiedMixOfEveryKindInAllThreeFormats) {
  const json report = RunToEnd(
      "--mesh keep --kind locate,thick,nearest,ground,raycast=3,inside --clients 3 --rate 50 "
      "--points 160 --duration 0.4s --budget 1m --timeout 1m --seed 9 --verify --skip-group door "
      "--max-slope 45 "
      "--details --phase aligned --threads 2 --max-failed 0 --html " +
      folder / "report.html");
  EXPECT_EQ(report["format_version"], 1);
  EXPECT_EQ(report["settings"]["seed"], 9);
  EXPECT_EQ(report["requests"], json({{"planned", 60}, {"ok", 60}, {"failed", 0}}));
  EXPECT_EQ(report["offered_points_per_second"], 24'000);
  EXPECT_GT(report["points_per_second"], 0);
  EXPECT_LE(report["points_per_second"], 24'000);
  EXPECT_EQ(report["verify"]["planted"], 600);
  EXPECT_EQ(report["verify"]["wrong"], 0);
  EXPECT_EQ(report["answers"]["by_kind"]["raycast"]["points"], 3375);
  for (const json& kind : report["answers"]["by_kind"]) EXPECT_GT(kind["hits"], 0);
  EXPECT_GT(report["latency_us"]["p50"], report["server_time_us"]["p50"]);
  EXPECT_EQ(report["latency_us"]["too_few_samples"], json({"p90", "p99", "p999", "p9999"}));

  const std::string page = ReadFile(folder / "report.html");
  for (const std::string& text : {last.out, page}) {
    EXPECT_THAT(text, HasSubstr("100% of ticks were answered within 60 s"));
  }
  EXPECT_THAT(page, HasSubstr("Throughput over time"));
  EXPECT_THAT(page, Not(::testing::ContainsRegex("src=|href=|url\\(")));
  EXPECT_EQ(last.err, "");
}

TEST_F(LoadTester, WalksAndSweepsHumansAndKeepsEachKindsOwnDefaults) {
  const json report = RunToEnd(
      "--kind move=2,sweep,ground --clients 3 --points 256 --duration 0.3s --timeout 1m --verify");
  EXPECT_GT(report["verify"]["planted"], 0);
  EXPECT_EQ(report["verify"]["wrong"], 0);
  EXPECT_GT(report["answers"]["by_kind"]["move"]["hit_share"], 0.8);
  EXPECT_LT(report["answers"]["by_kind"]["sweep"]["hit_share"], 0.95);
  const json& kinds = report["settings"]["query"]["by_kind"];
  EXPECT_EQ(kinds["move"]["step_up"], 0.5);
  EXPECT_NEAR(kinds["ground"]["step_up"], 0.133, 0.001);
  EXPECT_THAT(last.out, HasSubstr("25% sweep --radius 0.4 --half-axis 0,0.5,0"));
}

TEST_F(LoadTester, ScalesAHumanToTheSizeGivenAndDoesNotFilterMovesBySlope) {
  const std::string brief = " --duration 0.1s --timeout 1m";
  RunToEnd("--kind move --height 0.9 --max-slope 30" + brief);
  EXPECT_THAT(last.out,
              HasSubstr("move --radius 0.2 --height 0.9 --step-up 0.25 --max-slope 30\n"));
  EXPECT_THAT(last.out, Not(HasSubstr("Filter")));
  RunToEnd("--kind sweep --radius 0.1" + brief);
  EXPECT_THAT(last.out, HasSubstr("sweep --radius 0.1 --segment-length"));
}

TEST_F(LoadTester, ShowsAFrozenServerInItsPercentiles) {
  const json report = RunWithFreeze("--timeout 10m");
  // Two hundred ticks fall into the freeze, and half of them wait for over half a second. A tester
  // that waited for each answer would see just two slow ones.
  EXPECT_GT(report["latency_us"]["p99"], 500'000);
  EXPECT_GE(report["ticks"]["longest_missed_run"], 75);
  EXPECT_FALSE(report["errors"].contains("DEADLINE_EXCEEDED"));
}

TEST_F(LoadTester, CountsTimeoutsAsMissedTicksAndFailsAThreshold) {
  const json report = RunWithFreeze("--timeout 300ms --max-p99 10s");
  EXPECT_GT(report["errors"]["DEADLINE_EXCEEDED"]["count"], 0);
  EXPECT_GE(report["requests"]["failed"], 100);
  EXPECT_GE(report["ticks"]["missed"], report["requests"]["failed"]);
  EXPECT_THAT(last.out, HasSubstr("FAILED: --max-p99 10 s; measured no answer"));
}

TEST_F(LoadTester, CallsTheRunInvalidWhenItFallsBehindItself) {
  EXPECT_EQ(RunWithFreeze("", /*freeze_tester=*/true)["valid"], false);
  EXPECT_THAT(last.out, HasSubstr("INVALID RUN"));
}

TEST_F(LoadTester, ReportsWhatItHasWhenInterruptedEvenIfTheServerIsFrozen) {
  Process tester(Command("--duration 10m --timeout 10m"));
  AwaitTicks(tester, 1);
  server.Signal(SIGSTOP);
  AwaitTicks(tester, 10);
  tester.Signal(SIGINT);
  EXPECT_EQ(tester.Wait(), 130);
  EXPECT_THAT(tester.out(), HasSubstr("INTERRUPTED"));
  EXPECT_EQ(Report()["interrupted"], true);
  EXPECT_GT(Report()["errors"]["CANCELLED"]["count"], 0);
}

TEST_F(LoadTester, GivesEachClientItsOwnConnection) {
  Process tester(Command("--clients 40 --rate 5 --duration 10m --timeout 10m"));
  AwaitTicks(tester, 1);
  int sockets = 0;
  const std::string files = "/proc/" + std::to_string(server.pid()) + "/fd";
  for (const auto& file : std::filesystem::directory_iterator(files)) sockets += file.is_socket();
  EXPECT_GT(sockets, 40);
}

TEST_F(LoadTester, LabelsAClosedLoopAndIgnoresTheRateInIt) {
  const json report = RunToEnd("--closed-loop --clients 1 --rate 1 --duration 1s --timeout 1m");
  EXPECT_EQ(report["loop"], "closed");
  EXPECT_GT(report["requests"]["ok"], 1);
  EXPECT_THAT(last.out, HasSubstr("Closed loop: a peak throughput"));
}

TEST_F(LoadTester, ComparesAlgorithmsOnTheSameReplayedPoints) {
  const std::string points = folder.Write("points.csv", "id;X;Z\r\na;0,3;1,1\r\nb;500;500\r\n");
  const json runs = RunToEnd(
      "--compare-algorithms --duration 0.1s --timeout 1m --clients 1 --replay " + points)["runs"];
  ASSERT_EQ(runs.size(), 4);
  EXPECT_EQ(runs[2]["algorithm"], "dot-product");
  for (const json& run : runs) EXPECT_EQ(run["answers"]["hits"], 6 * 128);
}

TEST_F(LoadTester, ReplaysSegmentsFromStandardInputToStandardOutput) {
  last = RunProgram(LoadCommand(server.address(),
                                "--kind raycast --replay - --json - --points 3 --clients 1 "
                                "--warmup 0 --duration 0.1s --timeout 1m"),
                    {.input = "0,1,0,0,-1,0\n0,1,0,0,2,0\n0,1,0,0,2e9,0\n"});
  ASSERT_EQ(last.status, 0) << last.err;
  const json answers = json::parse(last.out)["answers"];
  for (const char* outcome : {"hits", "misses", "invalid"}) EXPECT_EQ(answers[outcome], 6);
}

TEST_F(LoadTester, CountsThePointsThatAClassicAlgorithmLosesAsWrong) {
  const std::string flags =
      "--verify --duration 0.1s --timeout 1m --clients 1 --points 4000 --algorithm ";
  EXPECT_GT(RunToEnd(flags + "dot-product", 3)["verify"]["wrong"], 0);
  EXPECT_THAT(last.out, ::testing::ContainsRegex("WRONG ANSWERS.*locate at [-0-9.]+,[-0-9.]+ got"));
  const json runs = RunToEnd(flags + "all")["runs"];
  EXPECT_EQ(runs[0]["verify"]["wrong"], 0);
  EXPECT_GT(runs[2]["verify"]["wrong"], 0);
}

TEST_F(LoadTester, SearchesUpToTheServersLimitOnStreams) {
  const ServerProcess limited({"--max-streams", "1"});
  PutKeep({.servers = limited.address()});
  const ProcessResult result = RunProgram(
      LoadCommand(limited.address(),
                  "--find-capacity --vary clients --clients 1 --points 60 --points-per-player 2 "
                  "--duration 50ms --warmup 0 --budget 2s --timeout 2s --json -"));
  ASSERT_EQ(result.status, 0) << result.err;
  EXPECT_EQ(json::parse(result.out)["capacity"]["players"], 30) << result.err;
  EXPECT_THAT(result.err, HasSubstr("Capacity: 30 players at 60 Hz"));
  EXPECT_THAT(result.err, HasSubstr("--max-streams"));
}

TEST_F(LoadTester, FindsNoCapacityForAnImpossibleBudget) {
  last = RunProgram(Command("--find-capacity --points 2 --duration 50ms --budget 1us"));
  EXPECT_THAT(last.status, ::testing::AnyOf(3, 4));
  EXPECT_EQ(Report()["capacity"]["players"], 0);
}

TEST_F(LoadTester, RefusesWhatCannotWorkBeforeItRuns) {
  const std::string empty = folder.Write("empty.csv", "x,z\n");
  const std::vector<std::tuple<std::string, int, std::string>> cases = {
      {"--clients 10001", 2, "from 1 to 10000"},
      {"--duration 10", 2, "such as 500us"},
      {"--budget 6s", 2, "raise --timeout"},
      {"--kind ground --compare-algorithms", 2, "only locate"},
      {"--step-up 0.5", 2, "add ground to --kind"},
      {"--radius 1", 2, "is for sweep and move"},
      {"--kind move --segment-length 1", 2, "is for raycast and sweep"},
      {"--kind move --only-group door --skip-group door", 1, "no floor"},
      {"--mesh castle", 1, "castle"},
      {"--only-group moat", 1, "moat"},
      {"--replay " + empty, 1, "empty.csv: has no row"},
      {"--replay " + empty + " --html " + empty, 1, "a different file"},
      {"--html " + folder / "missing/report.html", 1, "cannot write"}};
  for (const auto& [flags, status, message] : cases) {
    const ProcessResult result = RunProgram(Command(flags));
    EXPECT_EQ(result.status, status) << flags;
    EXPECT_THAT(result.err, HasSubstr(message));
  }
  EXPECT_FALSE(std::filesystem::exists(folder / "report.json"));
}

TEST(SecuredServer, IsLoadedOverMutualTlsWithTheQueryToken) {
  const Certificates files;
  const std::string query = files.folder.Write("query", "a-query-token-for-this-test\n");
  const std::string admin = files.folder.Write("admin", "an-admin-token-for-this-test\n");
  const ServerProcess server({"--tls-cert", files.server_certificate, "--tls-key", files.server_key,
                              "--tls-client-ca", files.ca, "--query-token-file", query,
                              "--admin-token-file", admin});
  PutKeep({.servers = server.address(),
           .token_file = admin,
           .tls = TlsOptions{files.ca, files.client_certificate, files.client_key}});
  const std::string flags = "--warmup 0 --duration 0.1s --timeout 1m --max-failed 0 --tls-ca " +
                            files.ca + " --tls-client-cert " + files.client_certificate +
                            " --tls-client-key " + files.client_key;
  EXPECT_EQ(RunProgram(LoadCommand(server.address(), flags + " --token-file " + query)).status, 0);
  EXPECT_THAT(RunProgram(LoadCommand(server.address(), flags)).err, HasSubstr("UNAUTHENTICATED"));
}

}  // namespace
}  // namespace trihit::testing
