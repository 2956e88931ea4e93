// What an operator writes, and what follows from it. tests/e2e/server has the calls.

#include <gmock/gmock.h>

#include <cstdlib>
#include <sstream>

#include "server/daemon/flag_values.h"
#include "server/daemon/flags.h"
#include "server/transport/access.h"
#include "server/transport/listener.h"
#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {
namespace {

using std::chrono::milliseconds;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

StatusOr<Invocation> Parse(const std::vector<std::string>& flags) {
  std::vector<const char*> arguments = {"trihitd"};
  for (const std::string& flag : flags) arguments.push_back(flag.c_str());
  return ParseInvocation(static_cast<int>(arguments.size()), arguments.data());
}

StatusOr<Invocation> ParseFile(std::string_view content) {
  return Parse({"--config", TempDir().Write("trihitd.conf", content)});
}

TEST(Flags, SizesTakeUnitsButNoneThatMeansTwoThings) {
  EXPECT_EQ(*ParseSize("512MiB"), 512 << 20);
  EXPECT_EQ(*ParseSize("512Mi"), 512 << 20);
  EXPECT_EQ(*ParseSize("1.5 gb"), 1'500'000'000);
  EXPECT_EQ(*ParseSize("4096"), 4096);
  for (const char* bad : {"", "0", "-1GiB", "1G", "1,5GB", "nan", "inf", "9999999TiB", "MiB"}) {
    EXPECT_THAT(ParseSize(bad).status().message(), HasSubstr("such as 512MiB")) << bad;
  }
}

TEST(Flags, EachRangeHoldsAtItsEnds) {
  const auto check = [](const char* flag, const char* last, const char* past) {
    EXPECT_TRUE(Parse({flag, last}).ok()) << flag;
    EXPECT_THAT(Parse({flag, past}).status().message(), AllOf(HasSubstr(flag), HasSubstr(past)));
  };
  check("--threads", "1", "0");
  check("--threads", "1024", "1025");
  check("--max-uploads", "256", "257");
  check("--max-streams", "1000000", "99999999999999999999");
  check("--request-timeout", "1ms", "999us");
  check("--stall-timeout", "1h", "61m");
  check("--stall-timeout", "5s", "5");
  check("--drain-delay", "2s", "2001ms");
  check("--listen", "[::1]:65535", "[::1]:65536");
  check("--listen", "unix:/run/trihit", "7341");
  check("--metrics-listen", "localhost:0", "unix:/run/metrics");
}

TEST(Flags, ThoseThatContradictOrWouldQuietlyDoNothingAreRefused) {
  const std::vector<std::vector<std::string>> lines = {
      {"--read-only"},
      {"--data-dir", ""},
      {"--admin-token-file", ""},
      {"--tls-cert", "server.pem"},
      {"--tls-client-ca", "ca.pem"},
      {"--allow-anonymous", "--query-token-file", "token"},
      {"--no-such-flag"}};
  for (const auto& line : lines) EXPECT_THAT(Parse(line).status().message(), HasSubstr(line[0]));
}

TEST(Flags, ASwitchCanBeTurnedOffAgain) {
  setenv("TRIHIT_ALLOW_ANONYMOUS", "Yes", 1);
  EXPECT_TRUE(Parse({})->settings.allow_anonymous);
  EXPECT_FALSE(Parse({"--allow-anonymous=false"})->settings.allow_anonymous);
  setenv("TRIHIT_ALLOW_ANONYMOUS", "0", 1);
  EXPECT_FALSE(Parse({})->settings.allow_anonymous);
  setenv("TRIHIT_ALLOW_ANONYMOUS", "maybe", 1);
  EXPECT_THAT(Parse({}).status().message(), HasSubstr("TRIHIT_ALLOW_ANONYMOUS"));
  unsetenv("TRIHIT_ALLOW_ANONYMOUS");
}

TEST(Flags, AreAllInTheManual) {
  const std::string manual = ReadFile(TRIHIT_SOURCE_DIR "/docs/operating.md");
  std::istringstream help(Parse({"--help"})->printout);
  int flags = 0;
  for (std::string word; help >> word;) {
    if (!word.starts_with("--")) continue;
    EXPECT_NE(manual.find("`" + word), std::string::npos) << word;
    ++flags;
  }
  EXPECT_GT(flags, 20);
}

TEST(Config, IsReadAsEditorsSaveIt) {
  for (const char* content :
       {"data-dir = /a b#1\nrequest-timeout = 250ms\nread-only = true\n",
        "\xEF\xBB\xBF# Live\r\n\r\n  DATA_DIR=\"/a b#1\"\r\nrequest_timeout\t= 0.25s # A tick\r\n"
        "--read-only = on",
        "data-dir = '/a b#1' # Shared\rrequest-timeout = 250 ms\rread-only=1\r"}) {
    const StatusOr<Invocation> invocation = ParseFile(content);
    ASSERT_TRUE(invocation.ok()) << invocation.status().message();
    EXPECT_EQ(invocation->settings.store.data_dir, "/a b#1");
    EXPECT_EQ(invocation->settings.request_timeout, milliseconds(250));
    EXPECT_TRUE(invocation->settings.store.read_only);
  }
}

TEST(Config, AMistakeIsNamedWithItsLine) {
  const auto error = [](std::string_view content) { return ParseFile(content).status().message(); };
  EXPECT_THAT(error("\nthread = 2"), HasSubstr("line 2: there is no setting \"thread\""));
  EXPECT_THAT(error("threads = many"), HasSubstr("line 1: threads: \"many\""));
  EXPECT_THAT(error("threads = 1\n\nthreads = 2"), HasSubstr("lines 1 and 3"));
  EXPECT_THAT(error("data-dir = \"/a"), HasSubstr("never closed"));
  EXPECT_THAT(error("data-dir = ~/meshes"), HasSubstr("in full"));
  EXPECT_THAT(error("data-dir = $HOME/meshes"), HasSubstr("in full"));
  EXPECT_THAT(error("data-dir = \u201Cmeshes\u201D"), HasSubstr("curly"));
  EXPECT_THAT(error("; Comment\nthreads = many ; Comment"), HasSubstr("\"many\" is not"));
  EXPECT_THAT(error({"\xFF\xFEt\0", 4}), HasSubstr("UTF-16"));
  for (const char* token_file : {"secret\n", "secret=\n", "secret==\n"}) {
    EXPECT_THAT(error(token_file), AllOf(HasSubstr("name = value"), Not(HasSubstr("secret"))));
  }
}

TEST(Listener, CountsOnlyLoopbackAsLocal) {
  EXPECT_TRUE((*Listener::Bind(SplitHostPort(Settings().listen)->host + ":0"))->local());
  EXPECT_TRUE((*Listener::Bind("localhost:0"))->local());
  EXPECT_FALSE((*Listener::Bind("0.0.0.0:0"))->local());
}

// The most that a caller without a token may do, or nothing if the server does not start.
std::optional<Role> AnonymousRole(const Settings& settings, bool local) {
  const StatusOr<Access> access = Access::Create(settings, local);
  if (!access.ok()) return std::nullopt;
  for (const Role role : {Role::kAdmin, Role::kReader}) {
    if (access->Check(role, std::nullopt).ok()) return role;
  }
  return Role::kAnyone;
}

TEST(Access, WithoutATokenACallerGetsOnlyWhatTheOperatorAskedFor) {
  const TempDir folder;
  const std::string query = folder.Write("query", "one");
  const std::string admin = folder.Write("admin", "two");
  const TlsFiles mutual{.ca = "ca.pem"};
  EXPECT_EQ(AnonymousRole({}, true), Role::kAdmin);
  EXPECT_EQ(AnonymousRole({}, false), std::nullopt);
  EXPECT_EQ(AnonymousRole({.tls = {.certificate = "server.pem"}}, false), std::nullopt);
  EXPECT_EQ(AnonymousRole({.allow_anonymous = true}, false), Role::kAdmin);
  EXPECT_EQ(AnonymousRole({.tls = mutual}, false), Role::kAdmin);
  EXPECT_EQ(AnonymousRole({.admin_token_file = admin}, true), Role::kAnyone);
  EXPECT_EQ(AnonymousRole({.admin_token_file = admin, .allow_anonymous = true}, false),
            Role::kReader);
  EXPECT_EQ(AnonymousRole({.admin_token_file = admin, .tls = mutual}, false), Role::kReader);
  EXPECT_EQ(AnonymousRole({.query_token_file = query, .tls = mutual}, false), Role::kAnyone);
  EXPECT_EQ(AnonymousRole({.query_token_file = query, .admin_token_file = query}, true),
            std::nullopt);
  EXPECT_EQ(AnonymousRole({.query_token_file = folder / "missing"}, true), std::nullopt);
}

}  // namespace
}  // namespace trihit::testing
