// Starting, and stopping.

#include <gmock/gmock.h>

#include <csignal>

#include "proto/channel/health.h"
#include "standard/health.pb.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/processes/sockets.h"

namespace trihit::testing {
namespace {

using enum StatusCode;
using grpc::health::v1::HealthCheckRequest;
using grpc::health::v1::HealthCheckResponse;
using ::testing::AllOf;
using ::testing::HasSubstr;

TEST(Start, FailsAndSaysSoIfAPortIsTaken) {
  const ServerProcess first({"--metrics-listen", "127.0.0.1:0"});
  const ProcessResult same = RunProgram({ProgramPath("trihitd"), "--listen", first.address()});
  EXPECT_EQ(same.status, 1);
  EXPECT_EQ(same.out, "");
  EXPECT_THAT(same.err, AllOf(HasSubstr(first.address()), HasSubstr("already in use")));
  const ProcessResult metrics = RunProgram({ProgramPath("trihitd"), "--listen", "127.0.0.1:0",
                                            "--metrics-listen", first.metrics_address()});
  EXPECT_EQ(metrics.status, 1);
  EXPECT_THAT(metrics.err, HasSubstr("--metrics-listen"));
}

TEST(Start, TakesOverAUnixSocketOnlyFromADeadServer) {
  const TempDir folder;
  const std::string address = "unix:" + folder / "socket";
  ServerProcess first({"--listen", address});
  EXPECT_THAT(RunProgram({ProgramPath("trihitd"), "--listen", address}).err,
              HasSubstr("another trihitd"));
  EXPECT_TRUE(IsServing(Wire(address)));
  first.Kill();
  const ServerProcess second({"--listen", address});
  EXPECT_TRUE(IsServing(Wire(address)));

  const std::string notes = folder.Write("notes", "mine");
  EXPECT_EQ(RunProgram({ProgramPath("trihitd"), "--listen", "unix:" + notes}).status, 1);
  EXPECT_EQ(ReadFile(notes), "mine");
}

TEST(Start, WrongUsageExitsWithTwo) {
  const ProcessResult result = RunProgram({ProgramPath("trihitd"), "--threads", "0"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.err, HasSubstr("--threads"));
  EXPECT_THAT(RunProgram({ProgramPath("trihitd"), "--help"}).out, HasSubstr("--max-memory"));
}

TEST(Start, AFlagWinsOverAVariableAndThatOverTheConfigFile) {
  const TempDir folder;
  const std::string config =
      folder.Write("trihitd.conf", "threads = 1\nmax-memory = 1GiB\nalgorithm = parametric\n");
  const ServerProcess server(
      {"--threads", "3"},
      {.environment = {"TRIHIT_CONFIG=" + config, "TRIHIT_THREADS=2", "TRIHIT_MAX_MEMORY=2GiB"}});
  const v1::GetServerInfoResponse info = *ServerInfo(Wire(server.address()));
  EXPECT_EQ(info.query_threads(), 3);
  EXPECT_EQ(info.memory_budget_bytes(), uint64_t{2} << 30);
  EXPECT_EQ(info.default_algorithm(), v1::ALGORITHM_PARAMETRIC);
}

TEST(Drain, TurnsNotServingAnswersWhatIsUnderWayAndSendsIdleStreamsElsewhere) {
  ServerProcess server({"--drain-delay", "100ms", "--metrics-listen", "127.0.0.1:0"});
  const Wire wire(server.address());
  v1::QueryRequest heavy = PrepareHeavyRequest(wire);
  WireCall watch(wire, kHealthWatchMethod);
  HealthCheckResponse health;
  ASSERT_TRUE(watch.Send(HealthCheckRequest()) && watch.Receive(health));
  EXPECT_EQ(health.status(), HealthCheckResponse::SERVING);
  WireCall upload(wire, kPutMesh);
  upload.Send(HeaderOf("m", Floor(1)));
  WireCall idle(wire, kStreamQueries);
  Exchange(idle, GroundRequest("m"));
  WireCall busy(wire, kStreamQueries);
  heavy.set_timeout_micros(700'000);
  ASSERT_TRUE(busy.Send(heavy));
  ASSERT_TRUE(Eventually([&] {
    const bool taken_up = Metric(server, "trihit_request_memory_bytes") > 0 ||
                          Metric(server, R"(trihit_requests_total{code="DEADLINE_EXCEEDED"})") > 0;
    return taken_up && Metric(server, R"(trihit_open_calls{method="PutMesh"})") == 1;
  }));

  server.Signal(SIGTERM);
  ASSERT_TRUE(watch.Receive(health));
  EXPECT_EQ(health.status(), HealthCheckResponse::NOT_SERVING);
  EXPECT_EQ(idle.Finish().code(), kUnavailable);
  EXPECT_EQ(watch.Finish().code(), kUnavailable);
  EXPECT_EQ(HeightOf(wire, "m").status().code(), kUnavailable);
  EXPECT_EQ(FinishUpload(upload, Floor(1)).ToString(), "OK");
  v1::QueryResponse response;
  ASSERT_TRUE(busy.Receive(response));
  EXPECT_EQ(CodeOf(response), kDeadlineExceeded);
  EXPECT_EQ(busy.Finish().code(), kUnavailable);
  EXPECT_EQ(server.Wait(), 0) << server.err();
}

// A drain that overran its time would end with status 1.
TEST(Drain, EndsCleanlyWhateverItsClientsDo) {
  ServerProcess server(
      {"--threads", "1", "--request-timeout", "1h", "--metrics-listen", "127.0.0.1:0"});
  const Wire wire(server.address());
  const Descriptor silent = ConnectTcp(server.address());
  WireCall stalled(wire, kPutMesh);
  stalled.Send(HeaderOf("m", Floor(2)));

  ASSERT_TRUE(Put(wire, "m", Floor(1)).ok());
  WireCall deaf(Wire(server.address()), kStreamQueries);
  v1::QueryRequest large = GroundRequest("m", 65'536);
  large.mutable_queries(0)->mutable_details()->set_positions(true);
  deaf.Send(large);
  WireCall hog(wire, kStreamQueries);
  StartHeavyRequest(server, hog, PrepareHeavyRequest(wire));

  server.Signal(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return Metric(server, "trihit_serving") == 0; }));
  EXPECT_EQ(server.Wait(), 0) << server.err();
  EXPECT_THAT(hog.Finish().ToString(), HasSubstr("UNAVAILABLE: the server is shutting down"));
  EXPECT_THAT(stalled.Finish().ToString(), HasSubstr("UNAVAILABLE: the server is shutting down"));
}

}  // namespace
}  // namespace trihit::testing
