#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <pty.h>

#include <CLI/CLI.hpp>
#include <thread>

#include "client/common/exit_status.h"
#include "client/common/flags.h"
#include "client/common/progress_line.h"
#include "client/common/quantities.h"

namespace trihit {
namespace {

using namespace std::chrono_literals;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Quantities, AreShownShort) {
  EXPECT_EQ(FormatDuration(82'460ns), "82.5 us");
  EXPECT_EQ(FormatDuration(999'700ns), "1 ms");
  EXPECT_EQ(FormatDuration(1h), "3600 s");
  EXPECT_EQ(FormatCount(999), "999");
  EXPECT_EQ(FormatCount(1'048'576), "1,048,576");
}

TEST(Numbers, AreRoundedOnceAndNeverReadInPart) {
  // Through a double, this would round to the midpoint and then to 1.
  EXPECT_EQ(*ParseNumber<float>("1.00000005960464477540"), std::nextafter(1.0F, 2.0F));
  EXPECT_EQ(*ParseNumber<float>("inf"), kUnlimited);
  for (const char* text : {"", "nan", "0,5", "1m", "1e40"}) {
    EXPECT_FALSE(ParseNumber<float>(text).ok()) << text;
  }
}

class Flags : public ::testing::Test {
 protected:
  std::optional<int> Parse(std::vector<const char*> arguments,
                           std::span<const Kind> kinds = kAllKinds) {
    CLI::App app("", "program");
    AddConnectionFlags(app, options);
    AddQueryFlags(app, kinds, flags);
    app.add_option("rest", rest);
    arguments.insert(arguments.begin(), "program");
    ::testing::internal::CaptureStderr();
    const auto status = ParseCommandLine(app, static_cast<int>(arguments.size()), arguments.data());
    errors = ::testing::internal::GetCapturedStderr();
    return status;
  }

  ClientOptions options;
  QueryFlags flags;
  std::vector<std::string> rest;
  std::string errors;
};

TEST_F(Flags, FillAQueryAndLeaveThePointsAlone) {
  ASSERT_EQ(Parse({"--step-up", "0.4", "--max-slope", "45", "--skip-group", "door, left",
                   "--skip-group", "water", "1,2,3", "--details", "-4,5,6"}),
            std::nullopt);
  const Query query = *MakeQuery(Kind::kGround, flags);
  EXPECT_EQ(std::get<Ground>(query.kind).step_up, 0.4F);
  EXPECT_EQ(query.filter.max_slope_degrees, 45);
  EXPECT_THAT(query.filter.skip_groups, ElementsAre("door, left", "water"));
  EXPECT_TRUE(query.details.weights);
  EXPECT_THAT(rest, ElementsAre("1,2,3", "-4,5,6"));
}

TEST_F(Flags, GiveInsideOnlyWhatItCanHave) {
  ASSERT_EQ(Parse({"--max-slope", "45", "--details=normals,groups"}), std::nullopt);
  EXPECT_FALSE(flags.details.positions);
  EXPECT_TRUE(MakeQuery(Kind::kInside, flags)->details.groups);
  EXPECT_EQ(Parse({"--max-slope", "45"}, std::array{Kind::kInside}), kExitUsage);
}

TEST_F(Flags, ThatKindsShareReachEachOfThem) {
  ASSERT_EQ(Parse({"--radius", "0.5", "--height", "2", "--step-up", "0.25", "--max-slope", "30",
                   "--half-axis", "-1,0,2", "--details=contact-normals"}),
            std::nullopt);
  EXPECT_TRUE(SameExceptItems(
      *MakeQuery(Kind::kMove, flags),
      {Move{.radius = 0.5F, .height = 2, .step_up = 0.25F, .max_slope_degrees = 30}}));
  EXPECT_TRUE(SameExceptItems(
      *MakeQuery(Kind::kSweep, flags),
      {Sweep{{}, 0.5F, {-1, 0, 2}}, {.max_slope_degrees = 30}, {.contact_normals = true}}));
  EXPECT_TRUE(SameExceptItems(*MakeQuery(Kind::kGround, flags),
                              {Ground{.step_up = 0.25F}, {.max_slope_degrees = 30}}));
  EXPECT_EQ(Parse({"--details=contact-normals"}, std::array{Kind::kRaycast}), kExitUsage);
}

TEST_F(Flags, NameTheRequiredOneThatIsMissing) {
  EXPECT_THAT(MakeQuery(Kind::kThick, flags).status().message(), HasSubstr("--half-thickness"));
  EXPECT_THAT(MakeQuery(Kind::kGround, flags).status().message(), HasSubstr("--step-up"));
}

TEST_F(Flags, WithABadValueAreWrongUsageAndNamed) {
  for (const std::string flag :
       {"--max-drop=-1", "--radius=-1", "--half-axis=1,2", "--algorithm=fast", "--details=colours",
        "--max-slope=\x1b[2J", "--tls-client-cert=alone.pem"}) {
    EXPECT_EQ(Parse({flag.c_str()}), kExitUsage) << flag;
    EXPECT_THAT(errors, HasSubstr(flag.substr(0, flag.find('='))));
    EXPECT_EQ(errors.find('\x1b'), std::string::npos);
  }
}

TEST_F(Flags, TurnOnTlsOnlyWhenOneAsksForIt) {
  ASSERT_EQ(Parse({"--token-file", "token"}), std::nullopt);
  EXPECT_FALSE(options.tls);
  ASSERT_EQ(Parse({"--tls-ca", "ca.pem", "--tls"}), std::nullopt);
  EXPECT_EQ(options.tls->ca_file, "ca.pem");
}

TEST_F(Flags, WinOverTheEnvironment) {
  setenv("TRIHIT_SERVER", "unix:a,unix:b", 1);
  Parse({});
  EXPECT_EQ(options.servers, "unix:a,unix:b");
  Parse({"--server", "unix:c"});
  EXPECT_EQ(options.servers, "unix:c");
  unsetenv("TRIHIT_SERVER");
}

// Returns what a line writes to `writer` when it is shown once and destroyed.
std::string ShowProgress(int reader, int writer) {
  {
    ProgressLine line(writer);
    std::this_thread::sleep_for(350ms);
    line.Show(0.5, "a\nname that is too long for this terminal");
  }
  close(writer);
  std::string shown;
  for (char byte = 0; read(reader, &byte, 1) == 1;) shown += byte;
  close(reader);
  return shown;
}

TEST(ProgressLine, FitsATerminalAndErasesItself) {
  setenv("TERM", "xterm", 1);
  int reader = 0;
  int writer = 0;
  const winsize size = {.ws_row = 24, .ws_col = 35};
  ASSERT_EQ(openpty(&reader, &writer, nullptr, nullptr, &size), 0);
  EXPECT_EQ(ShowProgress(reader, writer), "\r[########        ]  50%  a\\x0aname\x1b[K\r\x1b[K");
}

TEST(ProgressLine, StaysAwayFromQuickWork) {
  setenv("TERM", "xterm", 1);
  int reader = 0;
  int writer = 0;
  ASSERT_EQ(openpty(&reader, &writer, nullptr, nullptr, nullptr), 0);
  const auto start = std::chrono::steady_clock::now();
  for (const ProgressLine line(writer); !line.due();) std::this_thread::sleep_for(10ms);
  EXPECT_GE(std::chrono::steady_clock::now() - start, 300ms);
  close(writer);
  close(reader);
}

TEST(ProgressLine, WritesNothingToAPipe) {
  std::array<int, 2> ends = {};
  ASSERT_EQ(pipe(ends.data()), 0);
  EXPECT_EQ(ShowProgress(ends[0], ends[1]), "");
}

}  // namespace
}  // namespace trihit
