// bench_isolation [--table neighbours|metrics]
//
// Measures how much heavy neighbours and the metrics slow a game's small requests.

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <thread>

#include "proto/model/contract_limits.h"
#include "tests/bench/engine/workload.h"
#include "tests/support/processes/sockets.h"
#include "trihit/client.h"

namespace trihit::bench {
namespace {

using Clock = std::chrono::steady_clock;
using testing::kPatience;
using testing::ServerProcess;
using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)

constexpr const char* kMeshName = "terrain";
constexpr size_t kTickPoints = 256;

// The servers that this process starts inherit the same two CPUs.
void KeepToTwoCpus() {
  cpu_set_t cpus;
  sched_getaffinity(0, sizeof(cpus), &cpus);
  for (int cpu = CPU_SETSIZE - 1; CPU_COUNT(&cpus) > 2; --cpu) CPU_CLR(cpu, &cpus);
  sched_setaffinity(0, sizeof(cpus), &cpus);
}

Client Connect(const ServerProcess& server) {
  Client client = *Client::Create({.servers = server.address()});
  client.Connect(kPatience).CheckOk();
  return client;
}

// Returns other points for each `turn`, so that none finds the last one's triangles in a cache.
template <typename Point>
std::span<const Point> Window(const std::vector<Point>& points, size_t count, size_t turn) {
  return std::span(points).subspan(turn % (points.size() / count) * count, count);
}

void Ask(const Client& client, const Query& query) {
  client.Run(kMeshName, query, kPatience).status().CheckOk();
}

double Percentile(std::vector<double>& values, size_t per_mille) {
  std::sort(values.begin(), values.end());
  return values[std::min(values.size() * per_mille / 1000, values.size() - 1)];
}

// Another client, which does one thing over and over.
class Neighbour {
 public:
  template <typename Action>
  Neighbour(const ServerProcess& server, bool present, Action action) {
    if (!present) return;
    thread_ = std::jthread([this, action, client = Connect(server)](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++done_) action(client, done_.load());
    });
  }

  size_t done() const { return done_; }

 private:
  std::atomic<size_t> done_ = 0;
  std::jthread thread_;
};

// Times are in milliseconds from each planned send, so that a stall counts against every tick that
// it delays.
std::vector<double> TimeTicks(const Client& client, const Items& items, Clock::duration duration) {
  constexpr Clock::duration kInterval = 4ms;
  std::vector<double> times(duration / kInterval);
  Clock::time_point planned = Clock::now();
  for (size_t tick = 0; tick < times.size(); ++tick) {
    std::this_thread::sleep_until(planned += kInterval);
    Ask(client, {Nearest{Window(items.points, kTickPoints, tick)}});
    times[tick] = std::chrono::duration<double, std::milli>(Clock::now() - planned).count();
  }
  return times;
}

void PrintNeighbours() {
  const Subject subject = TerrainSubject();
  const Items items = MakeItems(subject);
  std::array versions = {subject.mesh, subject.mesh};
  versions[1].vertices[0].y += 1;
  const ServerProcess server({"--threads", "2", "--log-level", "warn"});
  const Client client = Connect(server);
  client.PutMesh(kMeshName, versions[1]).status().CheckOk();
  fmt::print(
      "\n## Nearest, {} points at 250 Hz, on {} triangles\n\n"
      "| Beside | p50, ms | p99 | p99.9 | max | Largest requests | Replacements |\n"
      "|---|--:|--:|--:|--:|--:|--:|\n",
      kTickPoints, subject.mesh.triangles.size());
  const auto row = [&](const char* name, bool hogged, bool replaced, Clock::duration duration) {
    const Neighbour hog(server, hogged, [&](const Client& own, size_t turn) {
      Ask(own, {Nearest{Window(items.points, kMaxItemsPerRequest, turn)}});
    });
    const Neighbour builder(server, replaced, [&](const Client& own, size_t turn) {
      own.PutMesh(kMeshName, versions[turn % 2]).status().CheckOk();
    });
    std::vector<double> times = TimeTicks(client, items, duration);
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} | {} | {} |\n", name,
               Percentile(times, 500), Percentile(times, 990), Percentile(times, 999),
               Percentile(times, 1000), hog.done(), builder.done());
  };
  row("Nothing, 4 s", false, false, 4s);
  row("The largest Nearest requests, 4 s", true, false, 4s);
  row("Those, and replacing the mesh, 15 s", true, true, 15s);
}

// Starts a server with metrics and one without. For each turn, appends the first one's time divided
// by the second one's.
void RaceServers(const Subject& subject, const Items& items, size_t points,
                 std::vector<double>& ratios) {
  const ServerProcess plain({"--threads", "1"});
  const ServerProcess watched({"--threads", "1", "--metrics-listen", "127.0.0.1:0"});
  const std::array clients = {Connect(plain), Connect(watched)};
  for (const Client& client : clients) client.PutMesh(kMeshName, subject.mesh).status().CheckOk();
  const std::jthread scraper([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(250ms)) {
      testing::Metric(watched, "trihit_meshes");
    }
  });
  for (size_t turn = 0; turn < 20; ++turn) {
    std::array<std::chrono::duration<double>, 2> times;
    for (const size_t side : {turn % 2, 1 - turn % 2}) {
      const Clock::time_point start = Clock::now();
      for (size_t i = 0; i < 100; ++i) {
        Ask(clients[side], {Locate{Window(items.points_2d, points, i)}});
      }
      times[side] = Clock::now() - start;
    }
    ratios.push_back(times[1] / times[0]);
  }
}

// Locate on a small mesh is the cheapest work there is, so counting weighs most beside it.
void PrintMetricsCost() {
  const Subject subject = TerrainSubject(50);
  const Items items = MakeItems(subject);
  fmt::print(
      "\n## Throughput lost to --metrics-listen: Locate on {} triangles, back to back\n\n"
      "| Points | Median of the turns | Quartiles |\n|--:|--:|--:|\n",
      subject.mesh.triangles.size());
  for (const size_t points : {kTickPoints, size_t{4096}}) {
    std::vector<double> ratios;
    for (int pair = 0; pair < 10; ++pair) RaceServers(subject, items, points, ratios);
    const auto lost = [&](size_t per_mille) { return 100 - 100 / Percentile(ratios, per_mille); };
    fmt::print("| {} | {:.1f}% | {:.1f}% to {:.1f}% |\n", points, lost(500), lost(250), lost(750));
  }
}

}  // namespace
}  // namespace trihit::bench

int main(int argc, char** argv) {
  const std::string_view table = argc == 3 && argv[1] == std::string_view("--table") ? argv[2] : "";
  if (argc != 1 && table != "neighbours" && table != "metrics") {
    fmt::print(stderr, "usage: bench_isolation [--table neighbours|metrics]\n");
    return 2;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  trihit::bench::KeepToTwoCpus();
  fmt::print("# Isolation, with the server and all its clients on two CPUs\n");
  if (table != "metrics") trihit::bench::PrintNeighbours();
  if (table != "neighbours") trihit::bench::PrintMetricsCost();
  return 0;
}
