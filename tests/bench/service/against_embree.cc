// Times a batch over the network against the same batch given to Embree in this process.

#include <fmt/format.h>

#include <array>

#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/timing.h"
#include "tests/bench/service/race.h"
#include "tests/bench/service/served.h"
#include "tests/bench/service/tables.h"

namespace trihit::bench {
namespace {

constexpr std::array<size_t, 6> kBatches = {128, 256, 512, 1024, 2048, 4096};
constexpr int kTurnsABatch = 4;
constexpr size_t kPointsATurn = 24'576;

// Makes the next query of so many points.
using Source = std::function<Query(size_t)>;

struct Row {
  const char* name;
  Source (*source)(const Items& items, float h);
  // Embree's time over trihit's, for each batch size and each mesh.
  std::array<std::vector<double>, kBatches.size()> ratios = {};
};

template <typename Kind, typename Item, typename... Parameters>
Source Cycling(const std::vector<Item>& items, Parameters... parameters) {
  return [cycle = Cycle(items), parameters...](size_t count) mutable {
    return Query{Kind{cycle.Next(count), parameters...}};
  };
}

std::vector<Row> EmptyRows() {
  return {{"Locate", [](const Items& in, float) { return Cycling<Locate>(in.points_2d); }},
          {"Thick", [](const Items& in, float h) { return Cycling<Thick>(in.points, h); }},
          {"Nearest", [](const Items& in, float) { return Cycling<Nearest>(in.points); }},
          {"Ground", [](const Items& in, float h) { return Cycling<Ground>(in.points, h); }}};
}

// The rivals each have a copy of the source, so all get the same queries.
void Measure(const Subject& subject, std::vector<Row>& rows) {
  const Served served(subject.mesh);
  const EmbreePeer plain(subject);
  const EmbreePeer split(subject, {.high_quality = true});
  const Items items = MakeItems(subject);
  std::vector<Outcome> outcomes;
  for (Row& row : rows) {
    const Source source = row.source(items, subject.h);
    std::vector<std::pair<const EmbreePeer*, int>> settings;
    for (const EmbreePeer* embree : {&plain, &split}) {
      for (const int packet : embree->PacketSizes(source(1))) settings.emplace_back(embree, packet);
    }
    for (size_t i = 0; i < kBatches.size(); ++i) {
      const size_t batch = kBatches[i];
      std::vector<std::function<void()>> rivals = {[&, next = source] { served.Run(next(batch)); }};
      for (const auto& [embree, packet] : settings)
        rivals.emplace_back(
            [&, e = embree, p = packet, next = source] { e->Run(next(batch), outcomes, p); });
      std::vector<Times> times = Race(rivals, kTurnsABatch, static_cast<int>(kPointsATurn / batch));
      double best = INFINITY;
      for (Times& peer : std::span(times).subspan(1)) best = std::min(best, peer.Median());
      row.ratios[i].push_back(best / times[0].Median());
    }
  }
}

void PrintLargestBatch(std::span<const Subject> subjects, const std::vector<Row>& rows) {
  std::string names;
  std::string rules;
  for (const Subject& subject : subjects) {
    names += subject.name + " | ";
    rules += "--:|";
  }
  fmt::print(
      "\n## Times as fast as {} in-process, with {} points a request\n\n"
      "| Kind | {}Mean |\n|---|{}--:|\n",
      DescribeEmbree(), kBatches.back(), names, rules);
  for (const Row& row : rows) {
    fmt::print("| {} | ", row.name);
    for (const double ratio : row.ratios.back()) fmt::print("{:.2f}x | ", ratio);
    fmt::print("{:.2f}x |\n", GeometricMean(row.ratios.back()));
  }
}

void PrintBreakEven(const std::vector<Row>& rows) {
  std::string sizes;
  std::string rules;
  for (const size_t batch : kBatches) {
    sizes += fmt::format("{} | ", batch);
    rules += "--:|";
  }
  fmt::print(
      "\n## The same mean, by points a request\n\n"
      "| Kind | {}Ahead from |\n|---|{}--:|\n",
      sizes, rules);
  for (const Row& row : rows) {
    fmt::print("| {} | ", row.name);
    // The first size from which trihit stays ahead.
    size_t ahead = 0;
    for (size_t i = 0; i < kBatches.size(); ++i) {
      const double mean = GeometricMean(row.ratios[i]);
      fmt::print("{:.2f}x | ", mean);
      if (mean <= 1) ahead = i + 1;
    }
    fmt::print("{} |\n", ahead < kBatches.size() ? std::to_string(kBatches[ahead]) : "never");
  }
}

}  // namespace

void PrintAgainstEmbree(std::span<const Subject> subjects) {
  std::vector<Row> rows = EmptyRows();
  for (const Subject& subject : subjects) Measure(subject, rows);
  PrintLargestBatch(subjects, rows);
  PrintBreakEven(rows);
}

}  // namespace trihit::bench
