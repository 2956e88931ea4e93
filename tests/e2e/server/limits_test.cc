// Each limit holds at its value and refuses one past it, and a refusal harms no one else.

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <list>

#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "tests/e2e/server/calls.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/processes/sockets.h"

namespace trihit::testing {
namespace {

using enum StatusCode;
using ::testing::HasSubstr;

// A server that holds Floor(1) as "m".
struct Served {
  explicit Served(std::vector<std::string> flags = {}) : server(WithMetrics(std::move(flags))) {
    // Under a short --stall-timeout, a busy machine may need several tries.
    EXPECT_TRUE(Eventually([&] { return Put(wire, "m", Floor(1)).ok(); }));
  }

  static std::vector<std::string> WithMetrics(std::vector<std::string> flags) {
    flags.insert(flags.end(), {"--metrics-listen", "127.0.0.1:0"});
    return flags;
  }

  bool Reaches(const std::string& sample, double value) const {
    return Eventually([&] { return Metric(server, sample) == value; });
  }

  ServerProcess server;
  Wire wire{server.address()};
};

TEST(Limits, QueriesPointsAndFilterNamesInARequest) {
  const Served served;
  WireCall stream(served.wire, kStreamQueries);
  const auto check = [&](v1::QueryRequest request, const auto& add_one) {
    EXPECT_EQ(CodeOf(Exchange(stream, request)), kOk);
    add_one(request);
    request.set_id(7);
    const v1::QueryResponse response = Exchange(stream, request);
    EXPECT_EQ(CodeOf(response), kResourceExhausted);
    EXPECT_EQ(response.id(), 7);
    EXPECT_EQ(response.results_size(), 0);
  };
  const auto add_query = [](v1::QueryRequest& request) { request.MergeFrom(GroundRequest("m")); };
  const auto add_name = [](v1::QueryRequest& request) {
    request.mutable_queries(0)->mutable_filter()->add_skip_groups("door");
  };
  check(GroundRequest("m", kMaxItemsPerRequest), add_query);
  v1::QueryRequest request;
  for (size_t i = 0; i < kMaxQueriesPerRequest; ++i) add_query(request);
  check(request, add_query);
  request = GroundRequest("m");
  for (size_t i = 0; i < kMaxFilterNamesPerRequest; ++i) add_name(request);
  check(request, add_name);
  const std::vector<Segment> half(kMaxItemsPerRequest / 2);
  for (const Query& counted_twice : {Query{Sweep{half, 0.1F}}, Query{Move{half, 0.1F, 0.5F, 0}}}) {
    request.Clear();
    EncodeQuery("m", 0, counted_twice, *request.add_queries());
    check(request, add_query);
  }
}

TEST(Limits, BytesInAMessage) {
  const Served served;
  WireCall stream(served.wire, kStreamQueries);
  v1::QueryRequest request = GroundRequest(std::string(kMaxMessageBytes - 100, 'x'));
  std::string& name = *request.mutable_queries(0)->mutable_mesh();
  name.append(kMaxMessageBytes - request.ByteSizeLong(), 'x');
  ASSERT_EQ(request.ByteSizeLong(), kMaxMessageBytes);
  EXPECT_LT(Exchange(stream, request).ByteSizeLong(), 2 * kMaxErrorBytes);
  name += 'x';
  stream.Send(request);
  EXPECT_EQ(stream.Finish().code(), kResourceExhausted);
}

TEST(Limits, AMillionEmptyQueriesAreRefusedAndTheStreamGoesOn) {
  const Served served;
  WireCall stream(served.wire, kStreamQueries);
  std::string bytes = "\x08\x07";
  for (int i = 0; i < 1'000'000; ++i) bytes.append("\x12\x00", 2);
  v1::QueryResponse response;
  ASSERT_TRUE(stream.SendBytes(bytes) && stream.Receive(response));
  EXPECT_EQ(response.id(), 7);
  EXPECT_THAT(response.error().message(), HasSubstr("too many parts"));
  EXPECT_EQ(CodeOf(Exchange(stream, GroundRequest("m"))), kOk);
  stream.SendBytes("\xFF\xFF");
  EXPECT_EQ(stream.Finish().code(), kInvalidArgument);
}

TEST(Limits, CompressedMessagesAreNotExpanded) {
  const Served served;
  v1::QueryResponse response;
  const Wire gzip(served.server.address(), {.gzip = true});
  EXPECT_EQ(Ask(gzip, kRunQueries, GroundRequest("m", 1000), response).code(), kUnimplemented);
}

TEST(Limits, StreamsAreCountedAcrossConnectionsAndLeaveRoomForTheOperator) {
  const Served served({"--max-streams", "2"});
  WireCall first(served.wire, kStreamQueries);
  WireCall second(Wire(served.server.address()), kStreamQueries);
  Exchange(first, GroundRequest("m"));
  Exchange(second, GroundRequest("m"));
  const Status refused = WireCall(served.wire, kStreamQueries).Finish();
  EXPECT_EQ(refused.code(), kResourceExhausted);
  EXPECT_THAT(refused.message(), HasSubstr("--max-streams"));
  EXPECT_TRUE(IsServing(served.wire));
  EXPECT_TRUE(Put(served.wire, "m", Floor(2)).ok());

  first.CloseSend();
  ASSERT_TRUE(first.Finish().ok());
  WireCall third(served.wire, kStreamQueries);
  EXPECT_EQ(CodeOf(Exchange(third, GroundRequest("m"))), kOk);
}

TEST(Limits, AStreamTakesNoThread) {
  const Served served;
  std::list<WireCall> streams;
  Exchange(streams.emplace_back(served.wire, kStreamQueries), GroundRequest("m"));
  const long threads = served.server.ProcStatus("Threads");
  for (int i = 0; i < 200; ++i) {
    Exchange(streams.emplace_back(served.wire, kStreamQueries), GroundRequest("m"));
  }
  // gRPC's timer threads come and go.
  EXPECT_LE(served.server.ProcStatus("Threads"), threads + 20);
}

TEST(Limits, UploadsAtOnceAndMeshes) {
  const Served served({"--max-uploads", "2", "--max-meshes", "3"});
  WireCall first(served.wire, kPutMesh);
  WireCall second(served.wire, kPutMesh);
  first.Send(HeaderOf("a", Floor(1)));
  second.Send(HeaderOf("b", Floor(1)));
  ASSERT_TRUE(served.Reaches(R"(trihit_open_calls{method="PutMesh"})", 2));
  EXPECT_THAT(Put(served.wire, "m", Floor(2)).message(), HasSubstr("--max-uploads"));
  EXPECT_TRUE(FinishUpload(first, Floor(1)).ok());
  EXPECT_TRUE(FinishUpload(second, Floor(1)).ok());
  EXPECT_THAT(Put(served.wire, "c", Floor(1)).message(), HasSubstr("--max-meshes"));
  EXPECT_TRUE(Put(served.wire, "m", Floor(2)).ok());
}

TEST(Limits, AnUploadThatCannotFitIsRefusedAtItsHeader) {
  const Served served({"--max-memory", "64MiB"});
  v1::PutMeshRequest request = HeaderOf("huge", Floor(1));
  request.mutable_header()->set_triangle_count(kMaxTriangles);
  WireCall upload(served.wire, kPutMesh);
  upload.Send(request);
  const Status status = upload.Finish();
  EXPECT_EQ(status.code(), kResourceExhausted);
  EXPECT_THAT(status.message(), HasSubstr("of 64 MiB is free"));
}

TEST(Limits, AStalledUploadIsEndedAndAnIdleStreamIsNot) {
  const Served served({"--stall-timeout", "500ms"});
  const double used = Metric(served.server, "trihit_memory_used_bytes");
  WireCall idle(served.wire, kStreamQueries);
  Exchange(idle, GroundRequest("m"));
  WireCall upload(served.wire, kPutMesh);
  upload.Send(HeaderOf("m", Floor(2)));
  const Status status = upload.Finish();
  EXPECT_EQ(status.code(), kDeadlineExceeded);
  EXPECT_THAT(status.message(), HasSubstr("--stall-timeout"));
  EXPECT_TRUE(served.Reaches("trihit_memory_used_bytes", used));
  EXPECT_EQ(Exchange(idle, GroundRequest("m")).results(0).heights(0), 1);
}

TEST(Limits, AClientThatNeverReadsIsCutOff) {
  const Served served({"--stall-timeout", "500ms"});
  WireCall deaf(served.wire, kStreamQueries);
  v1::QueryRequest request = GroundRequest("m", 20'000);
  request.mutable_queries(0)->mutable_details()->set_positions(true);
  int sent = 0;
  while (sent < 1000 && deaf.Send(request)) ++sent;
  ASSERT_LT(sent, 1000);
  EXPECT_EQ(deaf.Finish().code(), kCancelled);
  EXPECT_TRUE(served.Reaches(R"(trihit_open_calls{method="StreamQueries"})", 0));
  EXPECT_TRUE(Eventually([&] { return HeightOf(served.wire, "m").ok(); }));
}

TEST(Limits, AStreamThatIsNotBeingReadHoldsOneWindowOfRequests) {
  const Served served({"--request-timeout", "500ms"});
  WireCall stream(served.wire, kStreamQueries);
  // These would make gRPC widen the window, if it were allowed to.
  for (int i = 0; i < 10; ++i) Exchange(stream, GroundRequest("m", 60'000));
  // The server reads nothing until the first of these times out, and the second ends the call.
  ASSERT_TRUE(stream.Send(PrepareHeavyRequest(served.wire)) && stream.SendBytes("\xFF\xFF"));
  const std::string filler(64 << 10, 'x');
  size_t accepted = 0;
  while (accepted < (size_t{64} << 20) && stream.SendBytes(filler)) accepted += filler.size();
  EXPECT_LE(accepted, size_t{2} << 20);
}

TEST(Limits, AHeavyRequestStopsAtItsOwnTimeoutOrTheServers) {
  const Served served({"--request-timeout", "100ms"});
  v1::QueryRequest heavy = PrepareHeavyRequest(served.wire);
  WireCall stream(served.wire, kStreamQueries);
  for (const auto& [asked, applied] : {std::pair{0, 100'000}, {100'001, 100'000}, {2000, 2000}}) {
    heavy.set_timeout_micros(asked);
    const v1::QueryResponse response = Exchange(stream, heavy);
    EXPECT_EQ(CodeOf(response), kDeadlineExceeded);
    EXPECT_THAT(response.error().message(), HasSubstr(" " + std::to_string(applied) + " us"));
    EXPECT_GE(response.server_micros(), applied);
    EXPECT_EQ(response.results_size(), 0);
  }
  v1::QueryResponse unused;
  EXPECT_EQ(Ask(served.wire, kRunQueries, heavy, unused).code(), kDeadlineExceeded);
}

TEST(Limits, AHeavyRequestLetsOthersPassOnOneThreadAndStopsWhenItsClientGoes) {
  const Served served({"--threads", "1", "--request-timeout", "1h"});
  const v1::QueryRequest heavy = PrepareHeavyRequest(served.wire);
  {
    WireCall hog(served.wire, kStreamQueries);
    StartHeavyRequest(served.server, hog, heavy);
    WireCall other(served.wire, kStreamQueries);
    EXPECT_EQ(CodeOf(Exchange(other, GroundRequest("m"))), kOk);
    EXPECT_EQ(CodeOf(Exchange(other, GroundRequest("m", 10'000))), kOk);
    EXPECT_EQ(Metric(served.server, "trihit_request_duration_seconds_count"), 2);
  }
  EXPECT_TRUE(served.Reaches(R"(trihit_requests_total{code="CANCELLED"})", 1));
}

// The server looks at the clock only when a slice of work is spent. So a single item that
// costs more than a slice misses a
// deadline of 1 us only if its kernel counts its work and can be interrupted, however fast it is.
TEST(Limits, OneHugeSweepOrMoveStopsAtItsDeadlineAndIsAnsweredWithoutOne) {
  const Served served;
  ASSERT_TRUE(Put(served.wire, "terrain", Terrain(300)).ok());
  const Segment in_the_middle[] = {{{150, 0, 150}, {151, -1, 150}}};
  const Segment across[] = {{{1, 9, 1}, {298, -9, 298}}};
  const Query huge[] = {{Sweep{in_the_middle, 300, {0, 300, 0}}},
                        {Move{in_the_middle, 300, 900, 1}},
                        {Move{across, 80, 200, 1}}};
  WireCall stream(served.wire, kStreamQueries);
  for (const Query& query : huge) {
    SCOPED_TRACE(&query - huge);
    v1::QueryRequest request;
    EncodeQuery("terrain", 0, query, *request.add_queries());
    EXPECT_EQ(Exchange(stream, request).results(0).triangles_size(), 1);
    request.set_timeout_micros(1);
    EXPECT_EQ(CodeOf(Exchange(stream, request)), kDeadlineExceeded);
  }
}

TEST(Limits, HugeSweepsAndMovesLetOthersPassOnOneThreadAndStopWhenTheirClientGoes) {
  const Served served({"--threads", "1", "--request-timeout", "1h"});
  // Every triangle is equally near to a shape that comes down on the hub.
  ASSERT_TRUE(Put(served.wire, "fan", Fan(20'000)).ok());
  const std::vector<Segment> drops(kMaxItemsPerRequest / 2, {{0, 30, 0}, {0, -30, 0}});
  int cancelled = 0;
  for (const Query& query : {Query{Sweep{drops, 10, {0, 10, 0}}}, Query{Move{drops, 10, 40, 1}}}) {
    v1::QueryRequest heavy;
    EncodeQuery("fan", 0, query, *heavy.add_queries());
    {
      WireCall hog(served.wire, kStreamQueries);
      StartHeavyRequest(served.server, hog, heavy);
      EXPECT_EQ(*HeightOf(served.wire, "m"), 1);
    }
    EXPECT_TRUE(served.Reaches(R"(trihit_requests_total{code="CANCELLED"})", ++cancelled));
  }
}

TEST(Limits, LargeRequestsShareTheirMemoryAndCannotCrowdOutSmallOnes) {
  // The heavy request holds 768 KiB as it came, as much again parsed, and 512 KiB of answers.
  const Served served({"--max-request-memory", "2050KiB", "--request-timeout", "1h"});
  WireCall other(served.wire, kStreamQueries);
  {
    WireCall hog(served.wire, kStreamQueries);
    StartHeavyRequest(served.server, hog, PrepareHeavyRequest(served.wire));
    EXPECT_THAT(Exchange(other, GroundRequest("m", 3000)).error().message(),
                HasSubstr("--max-request-memory"));
    EXPECT_EQ(CodeOf(Exchange(other, GroundRequest("m", 1000))), kOk);
  }
  ASSERT_TRUE(served.Reaches("trihit_request_memory_bytes", 0));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(CodeOf(Exchange(other, GroundRequest("m", 65'536))), kOk);
  EXPECT_TRUE(served.Reaches("trihit_request_memory_bytes", 0));
}

TEST(Limits, AScenesIndexCountsAsRequestMemoryOnlyIfAQueryAsksIt) {
  const Served served({"--max-request-memory", "1MiB"});
  WireCall stream(served.wire, kStreamQueries);
  v1::QueryRequest request = GroundRequest("m");
  EncodeScene({{{"m", std::vector<Transform>(5000)}}}, *request.add_scenes());
  EXPECT_EQ(CodeOf(Exchange(stream, request)), kOk);
  request.mutable_queries(0)->clear_mesh();
  request.mutable_queries(0)->set_scene(0);
  EXPECT_THAT(Exchange(stream, request).error().message(), HasSubstr("--max-request-memory"));
  EXPECT_EQ(Metric(served.server, "trihit_scene_cache_misses_total"), 0);
}

TEST(Limits, RunningOutOfDescriptorsDoesNotKillTheListener) {
  const Served served;
  const rlimit few{80, 80};
  ASSERT_EQ(prlimit(served.server.pid(), RLIMIT_NOFILE, &few, nullptr), 0);
  std::vector<Descriptor> connections(100);
  for (Descriptor& connection : connections) connection = ConnectTcp(served.server.address());
  EXPECT_TRUE(
      Eventually([&] { return served.server.err().find("ulimit -n") != std::string::npos; }));
  EXPECT_EQ(*HeightOf(served.wire, "m"), 1);
  connections.clear();
  EXPECT_TRUE(Eventually([&] { return IsServing(Wire(served.server.address())); }));
}

}  // namespace
}  // namespace trihit::testing
