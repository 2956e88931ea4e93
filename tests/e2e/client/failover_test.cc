// The client library against real servers that die, freeze, drain and return.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <csignal>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "proto/codec/trimesh.h"
#include "proto/model/mesh_version.h"
#include "tests/client/library/numbered.h"
#include "tests/e2e/client/fake_dns.h"
#include "tests/support/processes/server_process.h"
#include "tests/support/processes/sockets.h"
#include "trihit/client.h"

namespace trihit::testing {
namespace {

using ::testing::AllOf;
using ::testing::AnyOf;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Key;

constexpr int kNumbers = 5000;

// A read-only server that comes back at the same address. Beside "numbered" it has a mesh "who",
// whose version tells the replicas apart.
class Replica {
 public:
  explicit Replica(uint32_t number) : version_(MeshVersion(NumberedMesh(number + 1))) {
    WriteTrimesh(data_ / "numbered.trimesh", NumberedMesh(kNumbers)).CheckOk();
    WriteTrimesh(data_ / "who.trimesh", NumberedMesh(number + 1)).CheckOk();
    Start();
  }

  void Start() {
    process_.emplace(std::vector<std::string>{"--listen", port_.address(), "--threads", "1",
                                              "--read-only", "--data-dir", data_.path()});
  }

  ServerProcess* operator->() { return &*process_; }
  uint64_t version() const { return version_; }

  // Whether `client` comes to send requests here.
  bool IsUsedBy(const Client& client) const {
    return Eventually([&] { return WhoAnswers(client) == version_; });
  }

  static uint64_t WhoAnswers(const Client& client) {
    const StatusOr<Result> result = client.Run("who", {Locate{}}, kPatience);
    return result.ok() ? result->mesh_version : 0;
  }

 private:
  const uint64_t version_;
  TempDir data_;
  ReservedPort port_;
  std::optional<ServerProcess> process_;
};

// A game that submits a few requests each millisecond, and checks how each one ends. It pauses
// while many are open, so that a slow machine builds up no backlog.
class Traffic {
 public:
  Traffic(const Client& client, std::chrono::nanoseconds timeout)
      : thread_([this, &client, timeout](const std::stop_token& stop) {
          for (; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
            if (Locked([&] { return open_; }) > 200) continue;
            for (int i = 0; i < 3; ++i) SubmitOne(client, timeout);
          }
        }) {}

  // Waits for one more request to end so: "right", "wrong", or a status code's name.
  bool Sees(const std::string& ending) {
    const int before = Endings()[ending];
    return Eventually([&] { return Endings()[ending] > before; });
  }

  // Waits until every request so far has ended, and some more have been answered.
  bool CatchesUp() {
    const size_t count = Locked([&] { return end_counts_.size(); });
    const auto all_ended = [&] {
      return std::find(end_counts_.begin(), end_counts_.begin() + count, 0) ==
             end_counts_.begin() + count;
    };
    return Eventually([&] { return Locked(all_ended); }) && Sees("right");
  }

  std::map<std::string, int> Finish() {
    thread_ = {};
    EXPECT_TRUE(Eventually([&] { return Locked([&] { return open_ == 0; }); }));
    EXPECT_THAT(end_counts_, Each(1));
    return endings_;
  }

 private:
  template <typename Read>
  std::invoke_result_t<Read> Locked(const Read& read) {
    const std::lock_guard lock(mutex_);
    return read();
  }

  std::map<std::string, int> Endings() {
    return Locked([&] { return endings_; });
  }

  void SubmitOne(const Client& client, std::chrono::nanoseconds timeout) {
    const size_t index = Locked([&] {
      ++open_;
      end_counts_.push_back(0);
      return end_counts_.size() - 1;
    });
    const int number = static_cast<int>(index % kNumbers);
    Ask(client, number, timeout).OnDone([this, index, number](Response& response) {
      const std::string told = Told(response);
      const std::lock_guard lock(mutex_);
      ++endings_[!response.results[0].ok()        ? told
                 : told == std::to_string(number) ? "right"
                                                  : "wrong"];
      ++end_counts_[index];
      --open_;
    });
  }

  std::mutex mutex_;
  std::vector<int> end_counts_;
  std::map<std::string, int> endings_;
  int open_ = 0;
  std::jthread thread_;
};

Client Roomy(const std::string& servers) {
  return Connected({.servers = servers, .max_in_flight = 1'000'000});
}

const auto kNothingLost = ElementsAre(Key("right"));
const auto kNothingWrong = Each(Key(AnyOf("right", "DEADLINE_EXCEEDED", "UNAVAILABLE")));

class OneServerTest : public ::testing::Test {
 protected:
  Replica server{0};
  std::optional<Client> client = Roomy(server->address());
};

TEST_F(OneServerTest, KilledItFailsHastyRequestsAndRestartedItAnswersPatientOnes) {
  Traffic hasty(*client, 50ms);
  Traffic patient(*client, kPatience);
  EXPECT_TRUE(hasty.Sees("right"));
  server->Kill();
  EXPECT_TRUE(hasty.Sees("UNAVAILABLE"));
  server.Start();
  EXPECT_TRUE(hasty.Sees("right"));
  EXPECT_THAT(hasty.Finish(), kNothingWrong);
  EXPECT_THAT(patient.Finish(), kNothingLost);
}

TEST_F(OneServerTest, FrozenItIsFirstLateThenLostAndThenBack) {
  server->Signal(SIGSTOP);
  Status status = Ask(*client, 1, 50ms).Wait().status;
  EXPECT_EQ(status.code(), StatusCode::kDeadlineExceeded);
  Traffic patient(*client, kPatience);
  EXPECT_TRUE(Eventually([&] {
    status = Ask(*client, 1, 50ms).Wait().status;
    return status.code() != StatusCode::kDeadlineExceeded;
  }));
  // The client's own check has found it, long before gRPC's keepalive would have.
  EXPECT_THAT(status.ToString(), AllOf(HasSubstr("UNAVAILABLE"), HasSubstr("stopped answering")));
  server->Signal(SIGCONT);
  EXPECT_TRUE(patient.Sees("right"));
  EXPECT_THAT(patient.Finish(), kNothingLost);
}

TEST_F(OneServerTest, ThawedEarlyItsLateAnswersGoToNoOne) {
  Traffic traffic(*client, 50ms);
  for (int round = 0; round < 3; ++round) {
    EXPECT_TRUE(traffic.Sees("right"));
    server->Signal(SIGSTOP);
    EXPECT_FALSE(Ask(*client, 1, 50ms).Wait().status.ok());
    server->Signal(SIGCONT);
  }
  EXPECT_TRUE(traffic.Sees("right"));
  EXPECT_THAT(traffic.Finish(), kNothingWrong);
}

TEST_F(OneServerTest, AbsentItIsReportedWithAHint) {
  server->Kill();
  EXPECT_TRUE(Eventually([&] {
    return client->Connect(1ms).message().find("is trihitd running") != std::string::npos;
  }));
  server.Start();
  EXPECT_EQ(client->Connect(kPatience).ToString(), "OK");
}

TEST_F(OneServerTest, WithTheSocketFullSubmitAndDestructionStillReturn) {
  server->Signal(SIGSTOP);
  const std::vector<Vec2> points(2'000'000);
  const MeshQuery request[] = {{"numbered", {Locate{points}}}};
  Pending first = client->Submit(request, kPatience);
  EXPECT_FALSE(first.WaitUntil(std::chrono::steady_clock::now() + 200ms));
  Pending second = client->Submit(request, kPatience);
  EXPECT_FALSE(second.Poll());
  client.reset();
  EXPECT_EQ(Told(first.Wait()), "CANCELLED");
  EXPECT_EQ(Told(second.Wait()), "CANCELLED");
}

class ThreeReplicasTest : public ::testing::Test {
 protected:
  Client ConnectedToAll() {
    Client client = Roomy(a->address() + "," + b->address() + "," + c->address());
    for (const Replica* replica : {&a, &b, &c}) EXPECT_TRUE(replica->IsUsedBy(client));
    return client;
  }

  Replica a{0};
  Replica b{1};
  Replica c{2};
};

TEST_F(ThreeReplicasTest, ARollingRestartLosesNoRequest) {
  const Client client = ConnectedToAll();
  Traffic traffic(client, kPatience);
  for (Replica* replica : {&a, &b, &c}) {
    EXPECT_EQ((*replica)->Stop(), 0);
    EXPECT_TRUE(traffic.CatchesUp());
    replica->Start();
    EXPECT_TRUE(replica->IsUsedBy(client));
  }
  EXPECT_THAT(traffic.Finish(), kNothingLost);
}

TEST_F(ThreeReplicasTest, KillingOneAndFreezingAnotherLosesNoRequest) {
  const Client client = ConnectedToAll();
  Traffic traffic(client, kPatience);
  // Frozen first, so that it dies with requests unanswered.
  a->Signal(SIGSTOP);
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(traffic.Sees("right"));
  a->Kill();
  EXPECT_TRUE(traffic.CatchesUp());
  b->Signal(SIGSTOP);
  for (int i = 0; i < 10; ++i) EXPECT_TRUE(traffic.Sees("right"));
  EXPECT_TRUE(traffic.CatchesUp());
  EXPECT_THAT(traffic.Finish(), kNothingLost);
}

TEST_F(ThreeReplicasTest, ANamesReplicasComeAndGo) {
  SetFakeRecords({});
  const Client client = Patient({.servers = kFakeName});
  EXPECT_TRUE(
      Eventually([&] { return client.Connect(10ms).message().starts_with("cannot look"); }));
  SetFakeRecords({a->address(), b->address()});
  EXPECT_TRUE(a.IsUsedBy(client));
  EXPECT_TRUE(b.IsUsedBy(client));

  SetFakeRecords({b->address(), c->address()});
  EXPECT_TRUE(c.IsUsedBy(client));
  std::set<uint64_t> answering;
  for (int i = 0; i < 20; ++i) answering.insert(Replica::WhoAnswers(client));
  EXPECT_EQ(answering, (std::set{b.version(), c.version()}));
}

TEST_F(ThreeReplicasTest, AHangingLookupHoldsUpNothing) {
  SetFakeDnsHanging(true);
  EXPECT_TRUE(a.IsUsedBy(Roomy(kFakeName + ("," + a->address()))));
  SetFakeDnsHanging(false);
}

TEST_F(ThreeReplicasTest, AMeshVersionIsFoundOnWhicheverReplicaHasIt) {
  const Client client = ConnectedToAll();
  a->Kill();
  EXPECT_EQ(client.GetMesh("who")->version, b.version());
  EXPECT_EQ(client.GetMesh("who", c.version())->version, c.version());
  EXPECT_EQ(client.GetMesh("who", a.version()).status().code(), StatusCode::kAborted);
}

TEST_F(ThreeReplicasTest, BehindHaproxyAKilledServerLosesNoRequest) {
  const TempDir folder;
  const std::string socket = folder / "proxy.sock";
  std::string config =
      "defaults\n mode http\n option redispatch 1\n timeout connect 1s\n timeout client 1h\n"
      " timeout server 1h\nlisten trihit\n balance leastconn\n bind unix@" +
      socket + " proto h2\n";
  config += " server a " + a->address() + " proto h2\n server b " + b->address() + " proto h2\n";
  const Process proxy({"/usr/sbin/haproxy", "-db", "-f", folder.Write("haproxy.cfg", config)});
  const Client client = Roomy("unix:" + socket);

  Traffic traffic(client, kPatience);
  EXPECT_TRUE(traffic.Sees("right"));
  const bool on_a = Replica::WhoAnswers(client) == a.version();
  (on_a ? a : b)->Kill();
  EXPECT_TRUE((on_a ? b : a).IsUsedBy(client));
  EXPECT_THAT(traffic.Finish(), kNothingLost);
  EXPECT_TRUE(*client.DownloadMesh("numbered") == NumberedMesh(kNumbers));
}

TEST(ClientReplicas, AChangeReachesEachAndAFailureNamesTheOneItMissed) {
  ServerProcess first;
  ServerProcess second;
  SetFakeRecords({first.address(), second.address()});
  const Client client = Patient({.servers = kFakeName + ("," + first.address())});
  const std::vector<Client> replicas = *client.Replicas();
  ASSERT_EQ(replicas.size(), 2);

  ASSERT_TRUE(client.PutMesh("everywhere", NumberedMesh(1)).ok());
  ASSERT_TRUE(replicas[1].PutMesh("only-here", NumberedMesh(1)).ok());
  EXPECT_EQ(replicas[0].ListMeshes()->size(), 1);
  EXPECT_EQ(replicas[1].ListMeshes()->size(), 2);
  EXPECT_TRUE(client.DeleteMesh("only-here").ok());

  first.Kill();
  EXPECT_THAT(client.DeleteMesh("everywhere").message(), HasSubstr(first.address()));
  EXPECT_TRUE(client.ListMeshes()->empty());
}

}  // namespace
}  // namespace trihit::testing
