// Replicas that lack a mesh, have another version of it, or are overloaded.

#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>

#include "proto/codec/query_codec.h"
#include "tests/client/library/fake_server.h"
#include "tests/client/library/numbered.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::testing {
namespace {

using enum StatusCode;

// While `code` is not OK, it fails each query of `mesh` with it. An empty name means scenes.
FakeServer::Hook Lacking(const std::string& mesh, const std::atomic<StatusCode>& code) {
  return [mesh, &code](const v1::QueryRequest& request, v1::QueryResponse& response) {
    for (int i = 0; i < request.queries_size() && code != kOk; ++i) {
      if (request.queries(i).mesh() != mesh) continue;
      response.mutable_results(i)->Clear();
      EncodeError({code, "lacking"}, *response.mutable_results(i)->mutable_error());
    }
    return Status();
  };
}

Status Overloaded(const v1::QueryRequest&, v1::QueryResponse& response) {
  response.clear_results();
  EncodeError({kResourceExhausted, "overloaded"}, *response.mutable_error());
  return {};
}

Client ClientOf(const FakeServer& first, const FakeServer& second) {
  return Patient({.servers = first.address() + "," + second.address()});
}

TEST(UnevenReplicas, NoRequestFailsWhileOneHasItsMeshAndTheOtherIsSeldomAsked) {
  for (const std::string mesh : {"numbered", ""}) {
    const std::atomic code = mesh.empty() ? kAborted : kNotFound;
    const FakeServer lacking(Lacking(mesh, code));
    const FakeServer whole;
    const Client client = ClientOf(lacking, whole);
    const Scene scene = {{{"numbered"}}};
    const auto start = std::chrono::steady_clock::now();
    // The first request is too large for one message.
    for (int i = 0; i < 50; ++i) {
      const std::vector<Vec2> points = NumberedPoints(i == 0 ? 70'000 : 3);
      const MeshQuery request[] = {{"everywhere", {Locate{points}}},
                                   {mesh, {Locate{points}}, 0, mesh.empty() ? &scene : nullptr}};
      for (const StatusOr<Result>& result : client.Run(request, kPatience).results) {
        ASSERT_TRUE(result.ok()) << result.status().ToString();
        EXPECT_EQ(result->outcomes.back().triangle(), points.size() - 1);
      }
    }
    // It is asked again each second.
    EXPECT_LE(lacking.request_count(), 4 + (std::chrono::steady_clock::now() - start) / 1s);
  }
}

TEST(UnevenReplicas, IfNoneHasItTheFirstResultStandsAndAnUploadToEitherIsSeenAtOnce) {
  std::array<std::atomic<StatusCode>, 2> codes = {kNotFound, kAborted};
  std::atomic<int> first = -1;
  const auto replica = [&](int number) {
    return [&, number, lack = Lacking("numbered", codes[number])](auto& request, auto& response) {
      int none = -1;
      first.compare_exchange_strong(none, number);
      return lack(request, response);
    };
  };
  const FakeServer one(replica(0));
  const FakeServer other(replica(1));
  const Client client = ClientOf(one, other);
  const std::vector<Vec2> points = NumberedPoints(2);
  const MeshQuery request[] = {{"numbered", {Locate{points}}}, {"everywhere", {Locate{points}}}};
  for (std::atomic<StatusCode>& code : codes) {
    first = -1;
    const int asked = one.request_count() + other.request_count();
    const Response response = client.Run(request, kPatience);
    EXPECT_EQ(response.results[0].status().code(), codes.at(first));
    EXPECT_EQ(response.results[1]->outcomes[1].triangle(), 1);
    EXPECT_EQ(one.request_count() + other.request_count(), asked + 2);
    const StatusCode before = code.exchange(kOk);
    EXPECT_EQ(Told(Ask(client, 7).Wait()), "7");
    code = before;
  }
}

TEST(UnevenReplicas, AReplicaThatIsDownIsNotWaitedFor) {
  const std::atomic code = kNotFound;
  const FakeServer lacking(Lacking("numbered", code));
  const TempDir folder;
  const Client client = Patient({.servers = lacking.address() + ",unix:" + folder / "absent"});
  EXPECT_EQ(Told(Ask(client, 1).Wait()), "NOT_FOUND");
}

TEST(UnevenReplicas, AReplicaThatNeverAnswersDoesNotTurnAnAnswerIntoATimeout) {
  const std::atomic code = kNotFound;
  const FakeServer lacking(Lacking("numbered", code));
  const TempDir folder;
  sockaddr_un address = {.sun_family = AF_UNIX};
  (folder / "mute").copy(address.sun_path, sizeof(address.sun_path) - 1);
  const int mute = socket(AF_UNIX, SOCK_STREAM, 0);
  ASSERT_EQ(bind(mute, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  ASSERT_EQ(listen(mute, 8), 0);
  const Client client = Connected({.servers = lacking.address() + ",unix:" + folder / "mute"});
  const std::vector<Vec2> points = NumberedPoints(1);
  const MeshQuery request[] = {{"numbered", {Locate{points}}}};
  // Both tries end before the client gives up on connecting.
  const auto is_answered = [&] {
    return client.Run(request, 1500ms).results[0].status().code() == kNotFound;
  };
  EXPECT_TRUE(is_answered() || is_answered());
  close(mute);
}

TEST(OverloadedReplicas, ARefusedRequestGoesElsewhereAndIsNeverTakenForAMissingMesh) {
  const FakeServer overloaded(Overloaded);
  std::atomic code = kOk;
  const FakeServer other(Lacking("numbered", code));
  const Client client = ClientOf(overloaded, other);
  ASSERT_TRUE(Eventually([&] { return Ask(client, 0).Wait().status.ok(); }));
  for (int i = 0; i < 10; ++i) EXPECT_EQ(Told(Ask(client, i).Wait()), std::to_string(i));
  ASSERT_TRUE(Eventually(
      [&] { return Ask(client, 0).Wait().status.ok() && overloaded.request_count() > 0; }));
  code = kNotFound;
  for (int i = 0; i < 4; ++i) EXPECT_EQ(Told(Ask(client, i).Wait()), "RESOURCE_EXHAUSTED");
}

TEST(OverloadedReplicas, AreSparedHastyRequestsAndStillGetPatientOnes) {
  const FakeServer server(Overloaded);
  const Client client = Connected({.servers = server.address()});
  EXPECT_TRUE(Eventually([&] {
    const Status status = Ask(client, 1, 50ms).Wait().status;
    return status.code() == kDeadlineExceeded &&
           status.message().starts_with("the request was not");
  }));
  EXPECT_EQ(Ask(client, 1).Wait().status.message(), "overloaded");
}

}  // namespace
}  // namespace trihit::testing
