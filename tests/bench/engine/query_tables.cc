#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "proto/model/query_kind.h"
#include "server/search/simd_target.h"
#include "tests/bench/engine/cgal_peer.h"
#include "tests/bench/engine/embree_peer.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"
#include "trihit/engine.h"

namespace trihit::bench {
namespace {

// A round goes through a whole table, so that a noisy minute does not fall on one row.
constexpr int kRounds = 3;

struct Row {
  std::string name;
  Query query;
  // Thick's half-thickness as a fraction of the diagonal. It is Subject::h if absent.
  std::optional<float> thickness = {};
  Whereabouts whereabouts = Whereabouts::kNearSurface;
  size_t count = kQueryCount;
};

struct Timing {
  std::string mesh;
  double peer_ns, engine_ns, avx2_ns;
  ptrdiff_t peer_hits, engine_hits;

  void KeepBest(const Timing& other) {
    peer_ns = std::min(peer_ns, other.peer_ns);
    engine_ns = std::min(engine_ns, other.engine_ns);
    avx2_ns = std::min(avx2_ns, other.avx2_ns);
  }
};

// One mesh, loaded into the engine and the peers.
class Contest {
 public:
  explicit Contest(const Subject& subject)
      : subject_(subject),
        engine_(*Engine::Create(subject.mesh)),
        embree_(subject),
        embree_high_(subject, EmbreePeer::Quality::kHigh),
        cgal_(engine_.info().groups[0].closed ? MakeCgalPeer(subject.mesh) : InsideTest()) {}

  // Returns nothing for Inside on an open mesh.
  std::optional<Timing> Time(const Row& row) const {
    const Items items = MakeItems(subject_, row.count, row.whereabouts);
    const Query query = Fill(row, items);
    const bool inside = KindOf(query) == Kind::kInside;
    if (inside && !cgal_) return std::nullopt;
    Result result;
    std::vector<Outcome> peer;
    const auto run_engine = [&](SimdLevel most) {
      LimitSimd(most);
      engine_.Run(query, result).CheckOk();
    };
    std::vector<std::function<void()>> jobs = {[&] { run_engine(SimdLevel::kAvx512); },
                                               [&] { run_engine(SimdLevel::kAvx2); }};
    if (inside) {
      jobs.emplace_back([&] { cgal_(items.points, peer); });
    } else {
      jobs.emplace_back([&] { embree_high_.Run(query, peer); });
      jobs.emplace_back([&] { embree_.Run(query, peer); });
    }
    // Each job runs twice in a row, so that it is timed with its own index in the cache.
    std::vector<double> best;
    best.reserve(jobs.size());
    for (const auto& job : jobs) best.push_back(BestSeconds(2, {job})[0]);
    LimitSimd(SimdLevel::kAvx512);
    const double to_ns = 1e9 / static_cast<double>(row.count);
    return Timing{subject_.name,
                  std::min(best[2], best.back()) * to_ns,
                  best[0] * to_ns,
                  best[1] * to_ns,
                  std::ranges::count_if(peer, &Outcome::is_hit),
                  std::ranges::count_if(result.outcomes, &Outcome::is_hit)};
  }

 private:
  Query Fill(const Row& row, const Items& items) const {
    Query query = row.query;
    if (auto* thick = std::get_if<Thick>(&query.kind)) {
      thick->half_thickness = row.thickness ? *row.thickness * subject_.diagonal : subject_.h;
    }
    if (auto* ground = std::get_if<Ground>(&query.kind)) ground->step_up = subject_.h;
    const Kind kind = KindOf(query);
    const float* const first = kind == Kind::kLocate    ? &items.points_2d[0].x
                               : kind == Kind::kRaycast ? &items.segments[0].start.x
                                                        : &items.points[0].x;
    SetCoordinates(query, {first, row.count * FloatsPerItem(kind)});
    return query;
  }

  const Subject& subject_;
  Engine engine_;
  EmbreePeer embree_;
  EmbreePeer embree_high_;
  InsideTest cgal_;
};

void PrintSummary(const Row& row, std::span<const Timing> timings) {
  std::vector<double> ratios, avx2_ratios;
  for (const Timing& timing : timings) {
    ratios.push_back(timing.peer_ns / timing.engine_ns);
    avx2_ratios.push_back(timing.peer_ns / timing.avx2_ns);
  }
  const size_t worst = std::ranges::min_element(ratios) - ratios.begin();
  const auto [quickest, slowest] = std::ranges::minmax(timings, {}, &Timing::engine_ns);
  fmt::print("| {} | {:.2f}x | {:.2f}x ({}) | {:.2f}x | {:.0f} to {:.0f} |\n", row.name,
             GeometricMean(ratios), ratios[worst], timings[worst].mesh, GeometricMean(avx2_ratios),
             quickest.engine_ns, slowest.engine_ns);
}

void PrintRows(std::vector<Row> rows, std::span<const Subject> subjects, std::string_view only) {
  std::erase_if(rows, [&](const Row& row) { return row.name.find(only) == std::string::npos; });
  std::vector<std::vector<Timing>> timings(rows.size());
  const std::list<Contest> contests(subjects.begin(), subjects.end());
  for (int round = 0; round < kRounds; ++round) {
    for (size_t i = 0; i < rows.size(); ++i) {
      size_t place = 0;
      for (const Contest& contest : contests) {
        const std::optional<Timing> timing = contest.Time(rows[i]);
        if (!timing) continue;
        if (round == 0) timings[i].push_back(*timing);
        timings[i][place++].KeepBest(*timing);
      }
    }
  }
  fmt::print(
      "\n| Query | Mesh | trihit, ns | AVX2, ns | Peer, ns | Ratio | Hits | Peer's hits |\n");
  fmt::print("|---|---|--:|--:|--:|--:|--:|--:|\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    for (const Timing& t : timings[i]) {
      fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.1f} | {:.2f}x | {} | {} |\n", rows[i].name,
                 t.mesh, t.engine_ns, t.avx2_ns, t.peer_ns, t.peer_ns / t.engine_ns, t.engine_hits,
                 t.peer_hits);
    }
  }
  fmt::print(
      "\n| Query | Times as fast | Worst mesh | With AVX2 | ns a query |\n|---|--:|--:|--:|--:|\n");
  for (size_t i = 0; i < rows.size(); ++i) {
    if (!timings[i].empty()) PrintSummary(rows[i], timings[i]);
  }
}

}  // namespace

void PrintQueryTable(std::span<const Subject> subjects, std::string_view only) {
  fmt::print("\n## The engine against Embree, and Inside against CGAL\n");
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
  constexpr size_t kCount = kQueryCount / 10;
  std::vector<Row> rows = {
      {"Thick, no thickness", {Thick{}}, 0.0F, Whereabouts::kNearSurface, kCount},
      {"Thick, a tenth of the level", {Thick{}}, 0.1F, Whereabouts::kNearSurface, kCount / 10}};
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
