// Measures what the client and the server add to bare gRPC.

#include <fmt/format.h>

#include <thread>

#include "tests/bench/engine/timing.h"
#include "tests/bench/service/bare_grpc.h"
#include "tests/bench/service/race.h"
#include "tests/bench/service/served.h"
#include "tests/bench/service/tables.h"

namespace trihit::bench {
namespace {

using std::chrono_literals::operator""ms;

constexpr int kTurns = 40;
constexpr int kCallsATurn = 250;

void PrintRow(std::string_view name, double ours, double peer) {
  fmt::print("| {} | {:.1f} | {:.1f} | {:.2f}x |\n", name, ours, peer, ours / peer);
}

struct Echo {
  explicit Echo(BareStub::Wait wait) : stub(Address(), wait) {}

  std::string Address() {
    testing::Eventually([&] { return server.out().ends_with('\n'); });
    return server.out().substr(0, server.out().find('\n'));
  }

  testing::Process server{{testing::ProgramPath("bench_service"), kEchoFlag}};
  BareStub stub;
};

void PrintAgainstBareGrpc(const Served& served, Cycle<Vec2>& points) {
  Echo echo(BareStub::Wait::kSpin);
  Echo sleepy_echo(BareStub::Wait::kSleep);
  BareStub to_server(served.server.address());
  const auto next = [&] { return MeshQuery{kMeshName, {Locate{points.Next(kTickPoints)}}}; };
  std::vector<Times> times =
      Race({[&] { served.Run(next().query); }, [&] { to_server.RoundTrip(next()); },
            [&] { echo.stub.RoundTrip(next()); }, [&] { sleepy_echo.stub.RoundTrip(next()); }},
           kTurns, kCallsATurn);
  Times& library = times[0];
  Times& stub = times[1];
  Times& floor = times[2];
  PrintRow("Median, against the gRPC echo", library.Median(), floor.Median());
  PrintRow("p99, against the gRPC echo", library.Percentile(99), floor.Percentile(99));
  PrintRow("Median, against an echo whose caller sleeps", library.Median(), times[3].Median());
  PrintRow("p99, against that", library.Percentile(99), times[3].Percentile(99));
  PrintRow("Median, against a bare stub to trihitd", library.Median(), stub.Median());
}

void PrintManyQueries(const Served& served, Cycle<Vec2>& points) {
  const auto rival = [&](size_t queries) {
    return [&, request = std::vector<MeshQuery>(queries, {kMeshName, {}})]() mutable {
      for (MeshQuery& each : request) each.query.kind = Locate{points.Next(1000 / request.size())};
      served.Run(request);
    };
  };
  std::vector<Times> times = Race({rival(100), rival(1)}, kTurns / 2, kCallsATurn);
  PrintRow("100 queries of 10 points, against one of 1,000", times[0].Median(), times[1].Median());
}

// As in a game, each submit follows a pause in which the I/O thread has gone to sleep.
void PrintSubmit(const Served& served, Cycle<Vec2>& points) {
  Times times;
  for (int tick = 0; tick < 1000; ++tick) {
    const MeshQuery request[] = {{kMeshName, {Locate{points.Next(kTickPoints)}}}};
    std::optional<Pending> pending;
    times.Measure([&] { pending = served.client.Submit(request, testing::kPatience); });
    std::this_thread::sleep_for(1ms);
    pending->Wait().results[0].status().CheckOk();
  }
  fmt::print("| Submit, median (p99 {:.1f}) | {:.1f} | | |\n", times.Percentile(99),
             times.Median());
}

// Both ends have been asleep for a tick, and their caches are cold.
void PrintOnceATick(const Served& served, const Subject& subject, const Items& items) {
  Echo echo(BareStub::Wait::kSpin);
  Cycle feet(items.points);
  Cycle points(items.points_2d);
  Times ours, floor;
  std::vector<double> server_micros;
  for (int tick = 0; tick < 300; ++tick) {
    const MeshQuery request[] = {{kMeshName, {Ground{feet.Next(kTickPoints), subject.h}}}};
    std::this_thread::sleep_for(16ms);
    std::chrono::microseconds in_server;
    ours.Measure([&] { in_server = served.Run(request).server_time; });
    server_micros.push_back(static_cast<double>(in_server.count()));
    std::this_thread::sleep_for(16ms);
    floor.Measure([&] { echo.stub.RoundTrip({kMeshName, {Locate{points.Next(kTickPoints)}}}); });
  }
  PrintRow("Ground after 16 ms of silence, median, against the echo", ours.Median(),
           floor.Median());
  fmt::print("| Of that, in the server | {:.0f} | | |\n", Median(server_micros));
}

}  // namespace

void PrintRoundTrips(const Subject& subject) {
  const Served served(subject.mesh);
  const Items items = MakeItems(subject);
  Cycle cycle(items.points_2d);
  fmt::print(
      "\n## Round trips on {}\n\n"
      "| Locate, {} points, through the client | us | Peer, us | Ratio |\n"
      "|---|--:|--:|--:|\n",
      subject.name, kTickPoints);
  PrintAgainstBareGrpc(served, cycle);
  PrintManyQueries(served, cycle);
  PrintSubmit(served, cycle);
  PrintOnceATick(served, subject, items);
}

}  // namespace trihit::bench
