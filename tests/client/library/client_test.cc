// The client against a server that misbehaves to order. tests/e2e/client has the real one.

#include "trihit/client.h"

#include <gmock/gmock.h>
#include <grpcpp/alarm.h>
#include <gtest/gtest.h>

#include <atomic>
#include <filesystem>
#include <future>
#include <set>
#include <thread>

#include "client/library/io/event_loop.h"
#include "client/library/replicas/addresses.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "tests/client/library/fake_server.h"
#include "tests/client/library/numbered.h"
#include "tests/support/processes/allocation_hook.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::testing {
namespace {

using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

bool IsNumbered(const StatusOr<Result>& result, size_t count) {
  if (!result.ok() || result->outcomes.size() != count) return false;
  for (uint32_t i = 0; i < count; ++i) {
    if (result->outcomes[i] != Outcome::Hit(i)) return false;
  }
  return true;
}

TEST(ClientOptions, AddressesAreReadAsPeopleWriteThem) {
  const auto addresses =
      internal::ParseAddresses(" 10.0.0.1:80, 10.0.0.2 ,[::1]:81,[::1],trihit,unix:///a b,");
  std::vector<std::string> targets;
  for (const internal::Address& address : *addresses) {
    targets.push_back(address.endpoint ? address.endpoint->target : address.ToString());
  }
  EXPECT_THAT(targets, ElementsAre("ipv4:10.0.0.1:80", "ipv4:10.0.0.2:7341", "ipv6:[::1]:81",
                                   "ipv6:[::1]:7341", "trihit:7341", "unix:/a%20b"));
}

TEST(ClientOptions, MistakesAreRefusedByName) {
  const std::pair<ClientOptions, const char*> mistakes[] = {
      {{.servers = " , "}, "no server address"},
      {{.servers = "7341"}, "127.0.0.1:7341"},
      {{.servers = "host:65536"}, "1 to 65535"},
      {{.servers = "host:0"}, "1 to 65535"},
      {{.servers = "host:"}, "1 to 65535"},
      {{.servers = "a:1 b:2"}, "commas"},
      {{.servers = "::1"}, "[IPV6]:PORT"},
      {{.servers = "http://host:1"}, "without a scheme"},
      {{.servers = "unix:"}, "path"},
      {{.token = "two words"}, "a space"},
      {{.token = "a", .token_file = "b"}, "not both"},
      {{.token_file = "no-such-token"}, "no-such-token"},
      {{.tls = TlsOptions{.ca_file = "no-such-ca"}}, "no-such-ca"},
      {{.max_in_flight = 0}, "max_in_flight"},
      {{.connect_timeout = 0s}, "connect_timeout"}};
  for (const auto& [options, words] : mistakes) {
    EXPECT_THAT(Client::Create(options).status().ToString(),
                AllOf(HasSubstr("INVALID_ARGUMENT"), HasSubstr(words)));
  }
}

class ClientTest : public ::testing::Test {
 protected:
  FakeServer server;
  std::optional<Client> client = Connected({.servers = server.address(), .max_in_flight = 8});
};

TEST_F(ClientTest, AHandleCanBePolledAwaitedOrGivenACallback) {
  server.Hold();
  Pending polled = Ask(*client, 1);
  Pending awaited = Ask(*client, 2);
  std::promise<std::string> called;
  Ask(*client, 3).OnDone([&](Response& response) { called.set_value(Told(response)); });
  EXPECT_FALSE(polled.Poll());
  EXPECT_FALSE(awaited.WaitUntil(std::chrono::steady_clock::now() + 20ms));

  server.Release();
  EXPECT_EQ(called.get_future().get(), "3");
  EXPECT_TRUE(polled.Poll());
  EXPECT_EQ(Told(polled.Wait()), "1");
  EXPECT_EQ(Told(awaited.Wait()), "2");
  EXPECT_EQ(awaited.Wait().server_time.count(), 7);
}

TEST_F(ClientTest, ALateAnswerIsDroppedAndGoesToNoOtherRequest) {
  server.Hold();
  Pending late = Ask(*client, 1, 200ms);
  EXPECT_EQ(Told(late.Wait()), "DEADLINE_EXCEEDED");
  Pending next = Ask(*client, 2);
  server.Release();
  EXPECT_EQ(Told(next.Wait()), "2");
  EXPECT_EQ(Told(late.Wait()), "DEADLINE_EXCEEDED");
}

TEST_F(ClientTest, AShortDeadlineDoesNotWaitBehindALongOne) {
  server.Hold();
  Pending patient = Ask(*client, 1, std::chrono::nanoseconds::max());
  std::promise<std::string> hasty;
  Ask(*client, 2, 10ms).OnDone([&](Response& response) { hasty.set_value(Told(response)); });
  EXPECT_EQ(hasty.get_future().get(), "DEADLINE_EXCEEDED");
  EXPECT_EQ(Told(Ask(*client, 3, -1s).Wait()), "DEADLINE_EXCEEDED");
  server.Release();
  EXPECT_EQ(Told(patient.Wait()), "1");
}

TEST_F(ClientTest, ABusyServerIsNotTakenForAFrozenOne) {
  server.Hold();
  Pending slow = Ask(*client, 1);
  // Five probes span more time than a frozen server is given.
  EXPECT_TRUE(Eventually([&] { return server.probe_count() >= 5; }));
  server.Release();
  EXPECT_EQ(Told(slow.Wait()), "1");
  EXPECT_EQ(server.request_count(), 1);
}

TEST_F(ClientTest, AStreamThatIgnoresItsDeadlinesIsReplaced) {
  server.Hold();
  // A request that expires before it is sent leaves the stream alone.
  ASSERT_TRUE(Eventually(
      [&] { return !Ask(*client, 1, 200ms).Wait().status.ok() && server.request_count() > 0; }));
  EXPECT_TRUE(Eventually([&] { return server.connection_count() > 1; }));
}

TEST_F(ClientTest, TheQueueHoldsItsLimitAndRefusesOneMoreAtOnce) {
  server.Hold();
  std::vector<Pending> admitted;
  admitted.reserve(8);
  for (int i = 0; i < 8; ++i) admitted.push_back(Ask(*client, i));
  Pending refused = Ask(*client, 8);
  EXPECT_TRUE(refused.Poll());
  EXPECT_EQ(Told(refused.Wait()), "RESOURCE_EXHAUSTED");

  server.Release();
  for (int i = 0; i < 8; ++i) EXPECT_EQ(Told(admitted[i].Wait()), std::to_string(i));
  EXPECT_EQ(Told(Ask(*client, 9).Wait()), "9");
}

TEST_F(ClientTest, DestructionEndsEveryRequestAndWaitsForCallbacks) {
  server.Hold();
  Pending outliving = Ask(*client, 1);
  Pending claimed_later = Ask(*client, 2);
  std::vector<std::string> told;
  const Client& dying = *client;
  Ask(dying, 3).OnDone([&](Response& first) {
    told.push_back(Told(first));
    Ask(dying, 4).OnDone([&](Response& second) { told.push_back(Told(second)); });
  });
  client.reset();
  EXPECT_THAT(told, ElementsAre("CANCELLED", "CANCELLED"));
  EXPECT_EQ(Told(outliving.Wait()), "CANCELLED");

  std::promise<std::string> later;
  std::move(claimed_later).OnDone([&](Response& response) { later.set_value(Told(response)); });
  EXPECT_EQ(later.get_future().get(), "CANCELLED");
}

TEST_F(ClientTest, ACallbackMayWaitOnItsClientAndDestroyIt) {
  std::promise<std::string> told;
  Ask(*client, 1).OnDone([&](Response&) {
    const std::string inner = Told(Ask(*client, 2).Wait());
    client.reset();
    told.set_value(inner);
  });
  EXPECT_EQ(told.get_future().get(), "2");
}

TEST_F(ClientTest, AWaitingCallerNeedsNoIoThread) {
  std::promise<void> entered;
  std::promise<void> may_return;
  Ask(*client, 1).OnDone([&](Response&) {
    entered.set_value();
    may_return.get_future().wait();
  });
  entered.get_future().wait();
  EXPECT_EQ(Told(Ask(*client, 2).Wait()), "2");

  Pending unattended = Ask(*client, 3, 5ms);
  EXPECT_TRUE(Eventually([&] { return unattended.Poll(); }));
  EXPECT_EQ(Told(unattended.Wait()), "DEADLINE_EXCEEDED");
  may_return.set_value();
  client.reset();
}

TEST_F(ClientTest, ASteadyTickReusesItsBuffers) {
  std::set<const Outcome*> buffers;
  std::vector<std::vector<Outcome>> decoys;
  for (int tick = 0; tick < 100; ++tick) {
    {
      Pending pending = Ask(*client, tick);
      buffers.insert(pending.Wait().results[0]->outcomes.data());
    }
    // Would take the place of a buffer that had merely been freed.
    decoys.emplace_back(1);
  }
  EXPECT_LE(buffers.size(), 4);
}

TEST_F(ClientTest, AWrongQueryFailsAloneAndSparesTheStream) {
  const std::vector<Vec2> points = NumberedPoints(3);
  const MeshQuery request[] = {
      {"\xFF", {Locate{points}}},
      {"numbered", {Locate{points}, {.skip_groups = {"\xFF"}}}},
      {"numbered",
       {Locate{points}, {.skip_groups = std::vector<std::string>(kMaxFilterNamesPerRequest + 1)}}},
      {"numbered", {Thick{}}},
      {"numbered", {Locate{points}}}};
  const Response response = client->Run(request, kPatience);
  EXPECT_EQ(response.results[0].status().code(), StatusCode::kInvalidArgument);
  EXPECT_EQ(response.results[1].status().code(), StatusCode::kInvalidArgument);
  EXPECT_EQ(response.results[2].status().code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(response.results[3].status().message(), HasSubstr("half_thickness"));
  EXPECT_TRUE(IsNumbered(response.results[4], 3));
  EXPECT_EQ(server.connection_count(), 1);
}

TEST_F(ClientTest, ARequestIsCutOnlyPastEachLimit) {
  const std::vector<Vec2> points = NumberedPoints(2 * kMaxItemsPerRequest + 1);
  const Filter longest{.skip_groups = std::vector(kMaxGroups, std::string(kMaxNameBytes, 'x'))};
  const auto parts = [&](size_t queries, size_t items, const Filter& filter = {}) {
    const int before = server.request_count();
    const MeshQuery query{"numbered", {Locate{std::span(points).first(items)}, filter}};
    const Response response = client->Run(std::vector(queries, query), kPatience);
    EXPECT_EQ(response.results.size(), queries);
    for (const auto& result : response.results) EXPECT_TRUE(IsNumbered(result, items));
    return server.request_count() - before;
  };
  EXPECT_EQ(parts(1, 0), 1);
  EXPECT_EQ(parts(1, kMaxItemsPerRequest), 1);
  EXPECT_EQ(parts(1, kMaxItemsPerRequest + 1), 2);
  EXPECT_EQ(parts(1, points.size()), 3);
  EXPECT_EQ(parts(3, 40000), 2);
  EXPECT_EQ(parts(kMaxQueriesPerRequest, 1), 1);
  EXPECT_EQ(parts(kMaxQueriesPerRequest + 1, 1), 2);
  EXPECT_EQ(parts(2, 1, longest), 2);
}

// Asks "moving" in both of two parts, and "still" in the second. The server's nth answer has
// `version_of(n)` for "moving".
Response AskInTwoParts(const std::function<uint64_t(int)>& version_of) {
  std::atomic<int> answers = 0;
  const FakeServer server([&](const v1::QueryRequest&, v1::QueryResponse& response) {
    response.mutable_results(0)->set_mesh_version(version_of(answers++));
    return Status();
  });
  const std::vector<Vec2> points = NumberedPoints(kMaxItemsPerRequest + 1);
  const MeshQuery request[] = {{"moving", {Locate{points}}},
                               {"still", {Locate{std::span(points).first(2)}}}};
  return Connected({.servers = server.address()}).Run(request, kPatience);
}

TEST(ClientParts, AreSentAgainIfTheMeshWasReplacedBetweenThem) {
  const Response response = AskInTwoParts([](int answer) { return answer == 0 ? 5 : 6; });
  ASSERT_TRUE(IsNumbered(response.results[0], kMaxItemsPerRequest + 1));
  EXPECT_EQ(response.results[0]->mesh_version, 6);
  EXPECT_EQ(response.server_time.count(), 14);
}

TEST(ClientParts, FailTogetherIfTheMeshNeverHoldsStill) {
  const Response response = AskInTwoParts([](int answer) { return answer + 1; });
  EXPECT_EQ(response.results[0].status().code(), StatusCode::kAborted);
  EXPECT_TRUE(IsNumbered(response.results[1], 2));
}

// What request 1 is told by a server that does `misdeed` to its first answer only.
std::string ToldAfter(const std::function<Status(v1::QueryResponse&)>& misdeed) {
  std::atomic<bool> done = false;
  const FakeServer server([&](const v1::QueryRequest&, v1::QueryResponse& response) {
    return done.exchange(true) ? Status() : misdeed(response);
  });
  return Told(Ask(Connected({.servers = server.address()}), 1).Wait());
}

Status SetError(StatusCode code, v1::Error* error) {
  EncodeError({code, "as ordered"}, *error);
  return {};
}

TEST(ClientFaults, ARequestIsSentAgainWhenItsStreamFails) {
  EXPECT_EQ(ToldAfter([](auto&) { return Status(StatusCode::kUnavailable, "draining"); }), "1");
  EXPECT_EQ(ToldAfter([](auto&) { return Status(StatusCode::kResourceExhausted, "full"); }), "1");
  EXPECT_EQ(
      ToldAfter([](auto& r) { return SetError(StatusCode::kUnavailable, r.mutable_error()); }),
      "1");
  EXPECT_EQ(ToldAfter([](v1::QueryResponse& response) {
              response.set_id(response.id() + 1);
              response.mutable_results(0)->set_triangles(0, 2);
              return Status();
            }),
            "1");
}

// A backoff that went on doubling would pass kPatience by the 16th attempt.
TEST(ClientFaults, ALongOutageDoesNotSlowTheReturn) {
  std::atomic<int> attempts = 0;
  const FakeServer server([&](const v1::QueryRequest&, v1::QueryResponse&) {
    return ++attempts < 16 ? Status(StatusCode::kUnavailable, "draining") : Status();
  });
  EXPECT_EQ(Told(Ask(Connected({.servers = server.address()}), 1).Wait()), "1");
}

TEST(ClientFaults, ASubmitThatRunsOutOfMemoryLeavesNothingInFlight) {
  const FakeServer server;
  const Client client = Connected({.servers = server.address(), .max_in_flight = 1});
  const std::vector<Vec2> points = NumberedPoints(20'000);
  const MeshQuery request[] = {{"numbered", {Locate{points}}}};
  // The first allocation is for the answers, and the second for the points.
  for (const int failing : {0, 1}) {
    EXPECT_THROW(
        FailsALargeAllocation(failing, [&] { std::ignore = client.Submit(request, kPatience); }),
        std::bad_alloc);
    EXPECT_EQ(Told(Ask(client, 1).Wait()), "1");
  }
  EXPECT_TRUE(IsNumbered(client.Run(request, kPatience).results[0], points.size()));
}

TEST(ClientFaults, AnErrorOrAMalformedAnswerIsNeverAMiss) {
  EXPECT_EQ(ToldAfter([](auto& r) { return SetError(StatusCode::kOk, r.mutable_error()); }),
            "UNKNOWN");
  EXPECT_EQ(ToldAfter([](auto& r) {
              return SetError(StatusCode::kNotFound, r.mutable_results(0)->mutable_error());
            }),
            "NOT_FOUND");
  EXPECT_EQ(ToldAfter([](auto& r) { return r.clear_results(), Status(); }), "INTERNAL");
  EXPECT_EQ(ToldAfter([](auto& r) { return r.mutable_results(0)->clear_triangles(), Status(); }),
            "INTERNAL");
}

TEST(ClientThreads, EachOfManyThreadsGetsItsOwnAnswers) {
  const FakeServer server;
  std::atomic<int> right = 0;
  constexpr int kThreads = 6;
  constexpr int kEach = 150;
  {
    const Client client = Connected({.servers = server.address(), .max_in_flight = 1000});
    const auto work = [&](int first) {
      for (int number = first; number < first + kEach; ++number) {
        const auto check = [&right, number](const Response& response) {
          right += Told(response) == std::to_string(number) ? 1 : 0;
        };
        Pending pending = Ask(client, number);
        if (number % 3 == 1) pending.WaitUntil(std::chrono::steady_clock::now() + 1ms);
        number % 3 == 0 ? check(pending.Wait()) : std::move(pending).OnDone(check);
      }
    };
    std::vector<std::jthread> threads(kThreads);
    for (int i = 0; i < kThreads; ++i) threads[i] = std::jthread(work, i * kEach);
    threads.clear();
    // Answers come in order, so this one follows all the others.
    EXPECT_TRUE(client.Connect(kPatience).ok());
  }
  EXPECT_EQ(right, kThreads * kEach);
}

int IoThreadCount() {
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    count += ReadFile(task.path() / "comm") == "trihit-io\n" ? 1 : 0;
  }
  return count;
}

TEST(ClientThreads, ClientsShareAnIoThreadButNoConnection) {
  const FakeServer server;
  std::vector<std::thread::id> callback_threads;
  {
    const ClientOptions options{.servers = server.address(), .io_thread = IoThread()};
    std::vector<Client> clients;
    for (int i = 0; i < 20; ++i) {
      Ask(clients.emplace_back(Connected(options)), i).OnDone([&](Response&) {
        callback_threads.push_back(std::this_thread::get_id());
      });
    }
    EXPECT_TRUE(Eventually([] { return IoThreadCount() == 1; }));
  }
  EXPECT_TRUE(Eventually([] { return IoThreadCount() == 0; }));
  EXPECT_EQ(server.connection_count(), 20);
  ASSERT_EQ(callback_threads.size(), 20);
  EXPECT_THAT(callback_threads, Each(callback_threads[0]));
  EXPECT_NE(callback_threads[0], std::this_thread::get_id());
}

// A cancelled write to a dead peer is such an operation, and ~Client must not wait for it.
TEST(ClientThreads, TheIoThreadIsLeftToFinishAnOperationThatIsStuck) {
  const auto loop = std::make_shared<internal::EventLoop>();
  loop->Start();
  std::atomic<bool> completed = false;
  internal::Completion completion = [&](bool) { completed = true; };
  grpc::Alarm stuck;
  internal::Event begun;
  loop->Begin(
      [&] {
        stuck.Set(&loop->queue(), internal::ToGrpcDeadline(internal::DeadlineAfter(kPatience)),
                  loop->Tag(completion));
        loop->Signal(begun);
      },
      /*will_await=*/true);
  loop->Await(begun, internal::kNever);

  loop->Stop();
  EXPECT_FALSE(completed);
  stuck.Cancel();
  EXPECT_TRUE(Eventually([&] { return completed && loop.use_count() == 1; }));
}

TEST(ClientReplicas, TakeTurnsUntilOneFallsBehind) {
  FakeServer slow;
  const FakeServer quick;
  const Client client = Connected({.servers = slow.address() + "," + quick.address()});
  ASSERT_TRUE(Eventually([&] {
    return Ask(client, 0).Wait().status.ok() && slow.request_count() * quick.request_count() > 0;
  }));
  const int before = slow.request_count();
  for (int i = 0; i < 20; ++i) EXPECT_EQ(Told(Ask(client, i).Wait()), std::to_string(i));
  EXPECT_NEAR(slow.request_count() - before, 10, 5);

  slow.Hold();
  Pending first = Ask(client, 0);
  Pending second = Ask(client, 1);
  ASSERT_TRUE(Eventually([&] { return first.Poll() != second.Poll(); }));
  for (int i = 0; i < 20; ++i) EXPECT_EQ(Told(Ask(client, i).Wait()), std::to_string(i));
}

}  // namespace
}  // namespace trihit::testing
