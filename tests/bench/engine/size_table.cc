#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "tests/bench/engine/calls.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"

namespace trihit::bench {

void PrintSizeTable(std::span<const Subject> subjects) {
  // The engine changes its method after some of these.
  constexpr std::array<size_t, 16> kSizes = {1,  2,  3,  4,  5,   6,   8,    9,
                                             16, 17, 64, 65, 256, 257, 4096, kQueryCount};
  const std::vector<std::pair<std::string, Query>> rows = {
      {"Locate", {Locate{}}},
      {"Barycentric", {Locate{.algorithm = Algorithm::kBarycentric}}},
      {"Thick", {Thick{}}},
      {"Nearest", {Nearest{}}},
      {"Ground", {Ground{}}},
      {"First hit", {Raycast{}}},
      {"Any hit", {Raycast{.any_hit = true}}}};
  std::vector<std::array<std::vector<double>, kSizes.size()>> times(rows.size());
  for (const Subject& subject : subjects) {
    const Engine engine = *Engine::Create(subject.mesh);
    const Items items = MakeItems(subject);
    for (size_t row = 0; row < rows.size(); ++row) {
      const Query query = WithItems(rows[row].second, subject, items);
      Result result;
      std::vector<std::function<void()>> jobs;
      jobs.reserve(kSizes.size());
      for (const size_t size : kSizes)
        jobs.emplace_back([&, size] { RunInCalls(engine, query, size, result); });
      const std::vector<double> seconds = BestSeconds(3, jobs);
      for (size_t i = 0; i < kSizes.size(); ++i)
        times[row][i].push_back(seconds[i] * 1e9 / kQueryCount);
    }
  }
  fmt::print(
      "\n## Mean ns a query, by queries a call\n\n| Query | {} | Most over a smaller call |\n|---|",
      fmt::join(kSizes, " | "));
  for (size_t i = 0; i <= kSizes.size(); ++i) fmt::print("--:|");
  for (size_t row = 0; row < rows.size(); ++row) {
    fmt::print("\n| {} |", rows[row].first);
    double least = INFINITY, most_over = 0;
    for (const std::vector<double>& by_mesh : times[row]) {
      const double ns = GeometricMean(by_mesh);
      fmt::print(" {:.0f} |", ns);
      least = std::min(least, ns);
      most_over = std::max(most_over, ns / least);
    }
    fmt::print(" {:.2f}x |", most_over);
  }
  fmt::print("\n");
}

}  // namespace trihit::bench
