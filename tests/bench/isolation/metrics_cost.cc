// What --metrics-listen costs.

#include <fmt/format.h>

#include <thread>

#include "tests/bench/isolation/support.h"
#include "tests/support/processes/sockets.h"

namespace trihit::bench {
namespace {

// Starts a server with metrics and one without. For each turn, appends the first one's time divided
// by the second one's.
void RaceServers(const Subject& subject, const Items& items, size_t points,
                 std::vector<double>& ratios) {
  const ServerProcess plain({"--threads", "1"});
  const ServerProcess watched({"--threads", "1", "--metrics-listen", "127.0.0.1:0"});
  const std::array clients = {Connect(plain), Connect(watched)};
  for (const Client& client : clients) client.PutMesh(kMeshName, subject.mesh).status().CheckOk();
  const std::jthread scraper([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(250))) {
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

}  // namespace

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

}  // namespace trihit::bench
