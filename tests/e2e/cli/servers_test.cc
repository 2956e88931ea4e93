#include <csignal>

#include "tests/e2e/cli/cli_fixture.h"
#include "tests/support/processes/certificates.h"
#include "trihit/client.h"

namespace trihit::testing {
namespace {

using CliServers = CliTest;

TEST_F(CliServers, AServerThatIsAbsentOrSilentIsReportedWithHowToStartOne) {
  for (const std::string command :
       {"list", "put square.obj", "locate square 0,0", "status", "health"}) {
    EXPECT_TRUE(Has(Err(1, "trihit " + command + " --server unix:$PWD/absent"),
                    "Start one with `trihitd`"));
  }
  server.Signal(SIGSTOP);
  EXPECT_TRUE(Has(Err(1, "trihit list --connect-timeout 200ms"), "Start one with `trihitd`"));
}

TEST_F(CliServers, HealthExitsWithZeroOrOne) {
  EXPECT_EQ(Out("trihit health --format csv"), "server,serving\n" + server.address() + ",true\n");
  EXPECT_TRUE(Has(Err(1, "trihit health --server $TRIHIT_SERVER,unix:$PWD/absent"), "absent"));
  EXPECT_TRUE(Has(Err(1, "trihit health --no-such-flag"), "--no-such-flag"));
}

TEST_F(CliServers, PutAndRmReachEachReplicaAndStatusShowsWhereTheyDisagree) {
  const ServerProcess other;
  const std::string both = " --server $TRIHIT_SERVER," + other.address();
  EXPECT_TRUE(
      Has(Out("trihit put square.obj" + both),
          "Stored square on " + server.address() + "\nStored square on " + other.address()));
  EXPECT_TRUE(Has(Out("trihit status" + both), "2 replicas agree on every mesh"));
  Out("trihit status --fail-on-difference" + both);
  Out("trihit put square.obj --scale 2 && trihit put square.obj --name extra");
  const std::string status = Out("trihit status" + both);
  EXPECT_TRUE(Has(status, "disagree"));
  EXPECT_TRUE(Has(status, "  missing\nsquare  "));
  Err(3, "trihit status --fail-on-difference" + both);
  const std::string reversed = " --server " + other.address() + ",$TRIHIT_SERVER";
  EXPECT_EQ(Out("trihit list --format csv" + reversed + " | cut -d, -f1"),
            "name\nextra\nsquare\nsquare\n");
  EXPECT_TRUE(Has(Out("trihit list" + reversed), "1 of 2"));
  EXPECT_TRUE(Has(Err(0, "trihit list" + reversed), "differ on mesh \"square\""));
  EXPECT_TRUE(Has(Err(0, "trihit info extra" + reversed), "missing on " + other.address()));
  EXPECT_EQ(Out("trihit rm extra" + both), "Removed extra from " + server.address() +
                                               "\nextra was not on " + other.address() + "\n");
}

TEST_F(CliServers, OneReplicaThatIsDownFailsAPutButNotTheOthersOrAQuery) {
  const std::string both = " --server unix:$PWD/absent,$TRIHIT_SERVER";
  const ProcessResult put = Shell("trihit put square.obj" + both);
  EXPECT_EQ(put.status, 1);
  EXPECT_TRUE(Has(put.out, "Stored square on " + server.address()));
  EXPECT_TRUE(Has(put.err, "absent"));
  EXPECT_TRUE(Has(put.err, "reached 1 of 2 replicas, so they now differ"));
  EXPECT_TRUE(Has(Err(0, "trihit list" + both), "absent is left out"));
  EXPECT_TRUE(Has(Out("trihit locate square 0,0" + both), "hit"));
}

TEST_F(CliServers, TokensComeFromFiles) {
  const ServerProcess guarded({"--query-token-file", folder.Write("query", "a-token-for-queries\n"),
                               "--admin-token-file",
                               folder.Write("admin", "a-token-for-changes\n")});
  const std::string trihit = "trihit --server " + guarded.address();
  EXPECT_TRUE(Has(Err(1, trihit + " list"), "--token-file"));
  EXPECT_TRUE(Has(Err(1, trihit + " put square.obj --token-file query"), "PERMISSION_DENIED"));
  Out(trihit + " health && " + trihit + " put square.obj --token-file admin");
  EXPECT_TRUE(Has(Out("TRIHIT_TOKEN_FILE=query " + trihit + " locate square 0,0"), "hit"));
}

TEST_F(CliServers, AReplicaThatLacksAMeshOrIsFrozenDoesNotSpeakForTheOthers) {
  Out("trihit put square.obj");
  ServerProcess empty;
  const std::string both = " --server " + empty.address() + "," + server.address();
  EXPECT_TRUE(Has(Out("trihit info square" + both), "near"));
  empty.Signal(SIGSTOP);
  const Client client = *Client::Create({.servers = empty.address() + "," + server.address()});
  // If the frozen replica used up the other's time, every check would blame both.
  EXPECT_TRUE(Eventually([&] {
    const Status health = client.CheckHealth(std::chrono::milliseconds(300));
    EXPECT_TRUE(Has(health.message(), empty.address()));
    return HasFailure() || !Has(health.message(), server.address());
  }));
}

TEST_F(CliServers, MutualTlsNeedsBothEndsToBeTrusted) {
  const Certificates files;
  const ServerProcess guarded({"--tls-cert", files.server_certificate, "--tls-key",
                               files.server_key, "--tls-client-ca", files.ca});
  const std::string tls = " --server " + guarded.address() + " --tls-ca " + files.ca;
  const std::string mutual = tls + " --tls-client-cert " + files.client_certificate +
                             " --tls-client-key " + files.client_key;
  EXPECT_TRUE(
      Has(Out("trihit put square.obj" + mutual + " && trihit locate square 0,0" + mutual), "hit"));
  EXPECT_TRUE(Has(Err(1, "trihit list" + tls), "TLS"));
  EXPECT_TRUE(Has(Err(1, "trihit list --tls-server-name other.test" + mutual), "TLS"));
}

}  // namespace
}  // namespace trihit::testing
