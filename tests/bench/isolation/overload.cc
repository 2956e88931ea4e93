// One query thread on a core of its own, under trihit-load on another.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/bench/isolation/support.h"

namespace trihit::bench {
namespace {

class LoadedServer {
 public:
  explicit LoadedServer(const Subject& subject) {
    KeepTo(Cpus::kFirst);
    server_.emplace(std::vector<std::string>{"--threads", "1", "--log-level", "error"});
    KeepTo(Cpus::kSecond);
    Connect(*server_).PutMesh(kMeshName, subject.mesh).status().CheckOk();
  }
  ~LoadedServer() { KeepTo(Cpus::kBoth); }

  // Returns the report. A rate of 0 means a closed loop.
  nlohmann::json Run(int points, long clients, double rate) const {
    return nlohmann::json::parse(
        testing::RunProgram({testing::ProgramPath("trihit-load"), "--server=" + server_->address(),
                             "--mesh", kMeshName, "--kind=ground,raycast=2,nearest",
                             "--timeout=16ms", "--budget=16ms", "--threads=1", "--warmup=1500ms",
                             "--duration=3s", "--json=-", fmt::format("--points={}", points),
                             fmt::format("--clients={}", clients),
                             rate > 0 ? fmt::format("--rate={}", rate) : "--closed-loop"})
            .out);
  }

 private:
  std::optional<ServerProcess> server_;
};

double OnTimePerSecond(const nlohmann::json& report) {
  return report["ticks"]["on_time"].get<double>() / report["measured_s"].get<double>();
}

}  // namespace

void PrintOverload(const Subject& subject) {
  const LoadedServer server(subject);
  fmt::print(
      "\n## Answers within 16 ms as a share of capacity, on {}\n\n"
      "| Points | Capacity a second | Offered | From clients at 60 Hz | Shed or late | From one "
      "client "
      "| Shed or late |\n|--:|--:|--:|--:|--:|--:|--:|\n",
      subject.name);
  for (const int points : {1000, 4000}) {
    const double capacity = OnTimePerSecond(server.Run(points, 4, 0));
    for (const double load : {0.8, 3.0, 10.0}) {
      fmt::print("| {} | {:.0f} | {}x |", points, capacity, load);
      for (const long clients : {std::lround(load * capacity / 60), 1L}) {
        const nlohmann::json report = server.Run(points, clients, load * capacity / clients);
        fmt::print(" {:.0f}% | {} |", 100 * OnTimePerSecond(report) / capacity,
                   report["requests"]["failed"].get<int>());
      }
      fmt::print("\n");
    }
  }
}

void PrintStreamCounts(const Subject& subject) {
  const LoadedServer server(subject);
  fmt::print(
      "\n## 3,000 requests of {} points a second, on {}\n\n"
      "| Streams | On time | p50, ms | p99 |\n|--:|--:|--:|--:|\n",
      kTickPoints, subject.name);
  for (const long clients : {50, 1000}) {
    const nlohmann::json report = server.Run(kTickPoints, clients, 3000.0 / clients);
    const auto at = [&](const char* name) {
      return report["latency_us"][name].get<double>() / 1000;
    };
    fmt::print("| {} | {:.1f}% | {:.2f} | {:.2f} |\n", clients,
               100 * report["ticks"]["on_time_share"].get<double>(), at("p50"), at("p99"));
  }
}

}  // namespace trihit::bench
