#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <list>

#include "server/search/simd_target.h"
#include "tests/bench/engine/calls.h"
#include "tests/bench/engine/cgal_peer.h"
#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"
#include "tests/bench/motion/jolt_peer.h"

namespace trihit::bench {
namespace {

// A round goes through a whole table, so that a noisy minute does not fall on one row.
constexpr int kRounds = 3;
constexpr std::array<size_t, 3> kItemsACall = {kQueryCount, 256, 1};
constexpr std::array<SimdLevel, 2> kLevels = {SimdLevel::kAvx512, SimdLevel::kAvx2};

struct Row {
  std::string name;
  Query query;
  // Thick's half-thickness as a fraction of the diagonal. It is Subject::h if absent.
  std::optional<float> thickness = {};
  Whereabouts whereabouts = Whereabouts::kNearSurface;
  size_t count = kQueryCount;
};

// The best times so far, in ns a query, with both sides held to one SimdLevel.
struct Times {
  // A caller with one query cannot fill a packet.
  double Ratio(size_t size) const { return (kItemsACall[size] == 1 ? single : peer) / ours[size]; }

  std::array<double, kItemsACall.size()> ours = {INFINITY, INFINITY, INFINITY};
  double peer = INFINITY;
  double single = INFINITY;
};

struct Timing {
  std::string mesh;
  std::array<Times, kLevels.size()> times = {};
  double jolt = INFINITY;
  ptrdiff_t peer_hits = 0, engine_hits = 0;
};

// One mesh, loaded into the engine and the peers.
class Contest {
 public:
  explicit Contest(const Subject& subject)
      : subject_(subject),
        engine_(*Engine::Create(subject.mesh)),
        cgal_(engine_.info().groups[0].closed ? MakeCgalPeer(subject.mesh) : InsideTest()) {
    for (size_t level = 0; level < kLevels.size(); ++level) {
      for (const bool high : {false, true})
        embrees_[level].emplace_back(subject, EmbreeSettings{high, /*only_avx2=*/level > 0});
    }
    if constexpr (kHasBestPeers) jolt_ = MakeJoltRays(subject.mesh);
  }

  bool Answers(const Row& row) const { return KindOf(row.query) != Kind::kInside || cgal_; }

  void RunRound(const Row& row, Timing& timing) const {
    const Items items = MakeItems(subject_, row.count, row.whereabouts);
    Query query = WithItems(row.query, subject_, items);
    if (row.thickness)
      std::get<Thick>(query.kind).half_thickness = *row.thickness * subject_.diagonal;
    // A job runs twice in a row, so that it is timed with its own index in the cache.
    const auto time = [&](double& best, const std::function<void()>& job) {
      const double ns = BestSeconds(2, {job})[0] * 1e9 / static_cast<double>(row.count);
      best = std::min(best, ns);
      return ns;
    };
    Result result;
    std::vector<Outcome> theirs;
    const auto* const rays = std::get_if<Raycast>(&query.kind);
    if (rays != nullptr && !rays->any_hit && jolt_.cast)
      time(timing.jolt, [&] { jolt_.cast(rays->segments, theirs); });
    for (size_t level = kLevels.size(); level-- > 0;) {
      Times& times = timing.times[level];
      LimitSimd(kLevels[level]);
      for (size_t size = kItemsACall.size(); size-- > 0;)
        time(times.ours[size], [&] { RunInCalls(engine_, query, kItemsACall[size], result); });
      if (KindOf(query) == Kind::kInside) {
        time(times.single, [&] { cgal_(items.points, theirs); });
      } else {
        for (const EmbreePeer& embree : embrees_[level]) {
          for (const int packet : embree.PacketSizes(query))
            time(packet == 1 ? times.single : times.peer,
                 [&] { embree.Run(query, theirs, packet); });
        }
      }
      times.single = std::min(times.single, timing.jolt);
      times.peer = std::min(times.peer, times.single);
    }
    timing.mesh = subject_.name;
    timing.peer_hits = std::ranges::count_if(theirs, &Outcome::is_hit);
    timing.engine_hits = std::ranges::count_if(result.outcomes, &Outcome::is_hit);
  }

 private:
  const Subject& subject_;
  Engine engine_;
  std::array<std::list<EmbreePeer>, kLevels.size()> embrees_;
  JoltRays jolt_;
  InsideTest cgal_;
};

void PrintTiming(const Row& row, const Timing& t) {
  const auto& [best, avx2] = t.times;
  fmt::print("| {} | {} | {:.1f} | {:.0f}, {:.0f} | {} | {:.1f} | {:.0f}, {:.0f} | {} | {} |\n",
             row.name, t.mesh, fmt::join(best.ours, ", "), best.peer, best.single,
             std::isinf(t.jolt) ? "" : fmt::format("{:.0f}", t.jolt), fmt::join(avx2.ours, ", "),
             avx2.peer, avx2.single, t.engine_hits, t.peer_hits);
}

void PrintSummary(const Row& row, std::span<const Timing> timings) {
  fmt::print("| {} |", row.name);
  for (size_t level = 0; level < kLevels.size(); ++level) {
    for (size_t size = 0; size < kItemsACall.size(); ++size) {
      std::vector<double> ratios;
      for (const Timing& timing : timings) ratios.push_back(timing.times[level].Ratio(size));
      fmt::print(" {:.2f}x |", GeometricMean(ratios));
    }
  }
  const Timing worst =
      std::ranges::min(timings, {}, [](const Timing& t) { return t.times[0].Ratio(0); });
  fmt::print(" {:.2f}x ({}) |\n", worst.times[0].Ratio(0), worst.mesh);
}

void PrintRows(std::vector<Row> rows, std::span<const Subject> subjects, std::string_view only) {
  std::erase_if(rows, [&](const Row& row) { return row.name.find(only) == std::string::npos; });
  std::vector<std::vector<Timing>> timings(rows.size());
  const std::list<Contest> contests(subjects.begin(), subjects.end());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < rows.size(); ++i) {
      size_t place = 0;
      for (const Contest& contest : contests) {
        if (!contest.Answers(rows[i])) continue;
        if (round == 0) timings[i].emplace_back();
        contest.RunRound(rows[i], timings[i][place++]);
      }
    }
  }
  fmt::print(
      "\n| ns a query | Mesh | trihit: all, 256 and 1 a call | Best peer: any way, singly | Jolt "
      "| trihit, AVX2 | Best peer, AVX2 | Hits | Peer's hits |\n"
      "|---|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Timing& timing : timings[i]) PrintTiming(rows[i], timing);
  }
  fmt::print(
      "\n| Times as fast | All in one call | 256 a call | 1 a call | AVX2: all | 256 | 1 "
      "| Worst mesh, all |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!timings[i].empty()) PrintSummary(rows[i], timings[i]);
  }
}

}  // namespace

void PrintQueryTable(std::span<const Subject> subjects, std::string_view only) {
  fmt::print("\n## {} queries against the best peer, and Inside against CGAL\n", kQueryCount);
  PrintRows({{"Locate, exact", {Locate{}}},
             {"Locate, barycentric", {Locate{.algorithm = Algorithm::kBarycentric}}},
             {"Locate, dot product", {Locate{.algorithm = Algorithm::kDotProduct}}},
             {"Locate, parametric", {Locate{.algorithm = Algorithm::kParametric}}},
             {"Thick", {Thick{}}},
             {"Nearest", {Nearest{}}},
             {"Ground", {Ground{}}},
             {"Raycast, first hit", {Raycast{}}},
             {"Raycast, any hit", {Raycast{.any_hit = true}}},
             {"Inside", {Inside{}}}},
            subjects, only);
}

void PrintHardInputTable(std::span<const Subject> subjects, std::string_view only) {
  fmt::print("\n## Hard input\n");
  // These rows have fewer queries, because some take the peer a thousand times as long.
  constexpr size_t kCount = kQueryCount / 8;
  std::vector<Row> rows = {
      {"Thick, no thickness", {Thick{}}, 0.0F, Whereabouts::kNearSurface, kCount},
      {"Thick, a tenth of the level", {Thick{}}, 0.1F, Whereabouts::kNearSurface, kCount / 8}};
  const std::vector<std::pair<std::string, Query>> kinds = {
      {"Locate", {Locate{}}}, {"Thick", {Thick{}}},     {"Nearest", {Nearest{}}},
      {"Ground", {Ground{}}}, {"Raycast", {Raycast{}}}, {"Inside", {Inside{}}}};
  for (const auto& [name, query] : kinds)
    rows.push_back({name + ", on edges", query, {}, Whereabouts::kOnEdges, kCount});
  for (const auto& [name, query] : kinds)
    rows.push_back({name + ", far away", query, {}, Whereabouts::kFar, kCount});
  PrintRows(std::move(rows), subjects, only);
}

}  // namespace trihit::bench
