// The tables of bench_isolation, and what they share.

#pragma once

#include <span>
#include <vector>

#include "tests/bench/engine/workload.h"
#include "tests/support/processes/server_process.h"
#include "trihit/client.h"

namespace trihit::bench {

void PrintNeighbours();
void PrintCostlyNeighbours();
void PrintOverload(const Subject& subject);
void PrintStreamCounts(const Subject& subject);
void PrintMetricsCost();

using Clock = std::chrono::steady_clock;
using testing::kPatience;
using testing::ServerProcess;

inline constexpr const char* kMeshName = "terrain";
inline constexpr size_t kTickPoints = 256;

// Threads and processes that the calling thread starts inherit its choice.
enum class Cpus { kFirst, kSecond, kBoth };
void KeepTo(Cpus cpus);

Client Connect(const ServerProcess& server);
void Ask(const Client& client, const Query& query);
double Percentile(std::vector<double>& values, size_t per_mille);

// Returns other points for each `turn`, so that none finds the last one's triangles in a cache.
template <typename Point>
std::span<const Point> Window(const std::vector<Point>& points, size_t count, size_t turn) {
  return std::span(points).subspan(turn % (points.size() / count) * count, count);
}

}  // namespace trihit::bench
