// How much other clients' heavy requests slow a game's small ones.

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <thread>

#include "proto/model/contract_limits.h"
#include "tests/bench/isolation/support.h"
#include "tests/support/meshes/generated.h"

namespace trihit::bench {
namespace {

using std::chrono_literals::operator""ms;
using std::chrono_literals::operator""s;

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

Mesh Sphere() {
  Mesh mesh = testing::Boulder(500);
  for (auto& [x, y, z] : mesh.vertices) {
    const float length = std::hypot(x, y, z);
    x /= length;
    y /= length;
    z /= length;
  }
  return mesh;
}

Mesh Flattened(Mesh mesh) {
  for (Vec3& vertex : mesh.vertices) vertex.y = 0;
  return mesh;
}

// No two turns give the same transforms, so the server's cache is of no help.
Scene Crates(size_t placements, size_t turn) {
  testing::Random random(turn);
  Scene scene = {std::vector<Placement>(placements, {"crate", {}})};
  for (size_t i = 0; i < kMaxInstances; ++i) {
    scene.placements[i % placements].transforms.push_back(
        Transform::FromParts(random.Around({}, 300)));
  }
  return scene;
}

}  // namespace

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

void PrintCostlyNeighbours() {
  constexpr auto kTimeout = 50ms;
  const Subject subject = TerrainSubject();
  const Items items = MakeItems(subject);
  KeepTo(Cpus::kFirst);
  const ServerProcess server(
      {"--threads", "1", "--request-timeout", "50ms", "--log-level", "error"});
  KeepTo(Cpus::kSecond);
  const Client client = Connect(server);
  client.PutMesh(kMeshName, subject.mesh).status().CheckOk();
  client.PutMesh("sphere", Sphere()).status().CheckOk();
  client.PutMesh("flat", Flattened(subject.mesh)).status().CheckOk();
  client.PutMesh("crate", testing::Box({0, 0, 0}, {1, 1, 1})).status().CheckOk();
  fmt::print(
      "\n## The same ticks on a server of one thread, beside another client's requests\n\n"
      "| The other client sends | p50, ms | p99 | p99 against the first row | Stopped after 50 ms, "
      "median ms late |\n|---|--:|--:|--:|--:|\n");
  double ordinary_p99 = 0;
  const auto row = [&](const char* name, const MeshQuery& query, size_t placements = 0) {
    std::vector<Scene> scenes;
    while (placements > 0 && scenes.size() < 200)
      scenes.push_back(Crates(placements, scenes.size()));
    std::vector<double> times, overruns;
    {
      const Neighbour hog(server, true, [&](const Client& own, size_t turn) {
        MeshQuery request[] = {query};
        if (placements > 0) request[0].scene = &scenes[turn % scenes.size()];
        const Clock::time_point due = Clock::now() + kTimeout;
        const Status status = own.Run(request, kPatience).results[0].status();
        if (status.code() != StatusCode::kDeadlineExceeded) return status.CheckOk();
        overruns.push_back(std::chrono::duration<double, std::milli>(Clock::now() - due).count());
      });
      times = TimeTicks(client, items, 4s);
    }
    const double p99 = Percentile(times, 990);
    if (ordinary_p99 == 0) ordinary_p99 = p99;
    fmt::print("| {} | {:.2f} | {:.2f} | {:.2f}x | {} |\n", name, Percentile(times, 500), p99,
               p99 / ordinary_p99,
               overruns.empty() ? "" : fmt::format("{:.2f}", Percentile(overruns, 500)));
  };
  const std::vector<Vec3> centres(1000);
  const Vec3 fallen[] = {{354, -1e6F, 354}};
  const Segment middle[] = {{{354, 0, 354}, {355, -1, 354}}};
  const auto one = std::span(centres).first(1);
  row("65,536 ordinary points", {kMeshName, {Nearest{items.points}}});
  row("Nearest at a sphere's centre", {"sphere", {Nearest{one}}});
  row("1,000 of those", {"sphere", {Nearest{centres}}});
  row("Nearest far under a flat world", {"flat", {Nearest{fallen}}});
  row("A sweep the size of the level", {kMeshName, {Sweep{middle, 700, {0, 700, 0}}}});
  row("A move the size of the level", {kMeshName, {Move{middle, 700, 2100, 1}}});
  row("32,768 moving instances", {"", {Nearest{one}}}, 1);
  row("Those in 4,096 placements", {"", {Nearest{one}}}, kMaxPlacements);
  KeepTo(Cpus::kBoth);
}

}  // namespace trihit::bench
