#include "tests/bench/motion/scene_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tests/bench/engine/timing.h"
#include "tests/bench/motion/agreement.h"
#include "tests/bench/motion/crowd.h"
#include "tests/bench/motion/rock_field.h"
#include "tests/support/meshes/generated.h"

namespace trihit::bench {
namespace {

constexpr size_t kDoorCount = 20;
constexpr int kSceneRounds = 15;

SceneEngine WithRocks(const Level& level) {
  return SceneEngine({{kLevelName, level.engine}, {kRockName, *Engine::Create(Rock())}});
}

size_t CountHits(const Result& result) {
  return std::ranges::count_if(result.outcomes, &Outcome::is_hit);
}

// Counts the hits on anything but the level.
size_t CountPlacedHits(const Result& result) {
  return std::ranges::count_if(result.instances, [](int32_t instance) { return instance > 0; });
}

Standings RaceEngine(const Level& level, Moving moving) {
  SceneEngine engine = WithRocks(level);
  const Scene* scene = nullptr;
  const auto move = [&](const Frame& frame) {
    scene = &frame.scene;
    engine.Place(*scene).CheckOk();
  };
  const auto cast = [&](std::span<const Segment> rays, Result& result) {
    // A server is sent the scene in every tick, and has to find out that nothing has moved.
    if (moving == Moving::kNone) engine.Place(*scene).CheckOk();
    engine.Run({Raycast{rays}}, result).CheckOk();
  };
  return RaceCasters(level, moving, {move, cast});
}

// A level whose doors all swing a little further in every tick.
class DoorLevel {
 public:
  explicit DoorLevel(const Level& level)
      : level_(level),
        engine_({{kLevelName, level.engine},
                 {"door", *Engine::Create(testing::Box({0, 0, -0.05F}, {1, 2.1F, 0.05F}))}}),
        scene_{{{kLevelName}, {"door", std::vector<Transform>(kDoorCount)}}} {}

  void Tick(const Query& query, Result& result) {
    angle_ += kTickSeconds;
    for (size_t i = 0; i < kDoorCount; ++i) {
      // The crowd takes the first starts, so the doors take the last.
      const Vec3& hinge = level_.starts.rbegin()[i].feet;
      const float half = (angle_ + static_cast<float>(i)) / 2;
      scene_.placements[1].transforms[i] =
          Transform::FromParts(hinge, {0, std::sin(half), 0, std::cos(half)});
    }
    engine_.Place(scene_).CheckOk();
    engine_.Run(query, result).CheckOk();
  }

 private:
  const Level& level_;
  SceneEngine engine_;
  Scene scene_;
  float angle_ = 0;
};

// Each query is one tick.
void PrintDoorRow(const Level& level, const char* kind, std::span<const Query> queries) {
  DoorLevel doors(level);
  std::vector<Result> alone(queries.size()), with_doors(queries.size());
  const std::vector<double> seconds =
      MedianSeconds(kSceneRounds, {[&] {
                                     for (size_t i = 0; i < queries.size(); ++i) {
                                       level.engine.Run(queries[i], alone[i]).CheckOk();
                                     }
                                   },
                                   [&] {
                                     for (size_t i = 0; i < queries.size(); ++i)
                                       doors.Tick(queries[i], with_doors[i]);
                                   }});
  const double to_micros = 1e6 / static_cast<double>(queries.size());
  const auto percent = [](const std::vector<Result>& results, size_t (*count)(const Result&)) {
    size_t sum = 0;
    for (const Result& result : results) sum += count(result);
    return 100.0 * static_cast<double>(sum) / static_cast<double>(results.size() * kRaysATick);
  };
  fmt::print("| {} {} | {} | {:.0f} | {:.0f} | {:.2f}x | {:.2f}% | {:.2f}% | {:.2f}% |\n",
             kRaysATick, kind, level.name, seconds[0] * to_micros, seconds[1] * to_micros,
             seconds[1] / seconds[0], percent(alone, CountHits), percent(with_doors, CountHits),
             percent(with_doors, CountPlacedHits));
}

void PrintDoorMoves(const Level& level) {
  DoorLevel doors(level);
  const std::vector<Walk> walks = RaceCrowds(
      level, {[&](const Move& move, Result& result) { level.engine.Run({move}, result).CheckOk(); },
              [&](const Move& move, Result& result) { doors.Tick({move}, result); }});
  fmt::print("| {} Move | {} | {:.0f} | {:.0f} | {:.2f}x | {:.2f}% | {:.2f}% | |\n", kCrowdSize,
             level.name, walks[0].tick_micros, walks[1].tick_micros,
             walks[1].tick_micros / walks[0].tick_micros, 100 * walks[0].standing,
             100 * walks[1].standing);
}

}  // namespace

void PrintRocks(std::span<const Level> levels) {
  fmt::print(
      "\n## A tick with {} rocks and {} rays, against Embree 4 and Jolt\n\n"
      "Times are in us, with the part that moves the rocks in brackets. Counts are for the last "
      "tick: trihit's, Embree's and Jolt's.\n\n"
      "| Moved | Level | trihit | Embree | Jolt | Times as fast as the better | Hits | On rocks "
      "| Over {} m from trihit's |\n|---|---|--:|--:|--:|--:|--:|--:|--:|\n",
      kRockCount, kRaysATick, kAgreement);
  const auto times = [](const Casting& casting) {
    return fmt::format("{:.0f} ({:.0f})", casting.tick_micros, casting.move_micros);
  };
  for (const Moving moving : {Moving::kAll, Moving::kNone}) {
    for (const Level& level : levels) {
      const Standings standings = RaceEngine(level, moving);
      const auto& [ours, embree, jolt] = standings;
      fmt::print("| {} | {} | {} | {} | {} | {:.2f}x | {}, {}, {} | {}, {}, {} | {}, {} |\n",
                 moving == Moving::kAll ? "All" : "None", level.name, times(ours), times(embree),
                 times(jolt), standings.Lead(), CountHits(ours.result), CountHits(embree.result),
                 CountHits(jolt.result), CountPlacedHits(ours.result),
                 CountPlacedHits(embree.result), CountPlacedHits(jolt.result),
                 CountDisagreements(ours.result, embree.result),
                 CountDisagreements(ours.result, jolt.result));
    }
  }
}

void PrintDoors(std::span<const Level> levels) {
  fmt::print(
      "\n## A tick with {} swinging doors, placing included, against the level alone\n\n"
      "| Tick | Level | Alone, us | With doors, us | Times as long | Hits alone | Hits with doors "
      "| On doors |\n|---|---|--:|--:|--:|--:|--:|--:|\n",
      kDoorCount);
  constexpr int kTicks = Level::kStartCount / kRaysATick;
  for (const Level& level : levels) {
    std::vector<Vec3> feet(level.starts.size());
    std::ranges::transform(level.starts, feet.begin(), &Start::feet);
    std::vector<std::vector<Segment>> rays(kTicks);
    std::vector<Query> grounds, raycasts;
    for (int tick = 0; tick < kTicks; ++tick) {
      rays[tick] = MakeRays(level, tick);
      grounds.push_back(
          {Ground{std::span(feet).subspan(tick * kRaysATick, kRaysATick), kHuman.step_up}});
      raycasts.push_back({Raycast{rays[tick]}});
    }
    PrintDoorRow(level, "Ground", grounds);
    PrintDoorRow(level, "Raycast", raycasts);
    PrintDoorMoves(level);
  }
}

void PrintPlacing(std::span<const Level> levels) {
  constexpr size_t kFew = 3200;
  constexpr size_t kMany = 10 * kFew;
  constexpr int kTicks = 4;
  fmt::print(
      "\n## Placing rocks that have all moved\n\n"
      "| Level | {}, us | {}, us | Times as long |\n|---|--:|--:|--:|\n",
      kFew, kMany);
  for (const Level& level : levels) {
    const auto job = [&](size_t rock_count) {
      std::vector<Scene> scenes(kTicks);
      for (int tick = 0; tick < kTicks; ++tick) {
        scenes[tick] = MakeFrame(level, rock_count, tick).scene;
      }
      return [engine = WithRocks(level), scenes = std::move(scenes)]() mutable {
        for (const Scene& scene : scenes) engine.Place(scene).CheckOk();
      };
    };
    const std::vector<double> seconds = MedianSeconds(kSceneRounds, {job(kFew), job(kMany)});
    fmt::print("| {} | {:.0f} | {:.0f} | {:.1f}x |\n", level.name, seconds[0] * 1e6 / kTicks,
               seconds[1] * 1e6 / kTicks, seconds[1] / seconds[0]);
  }
}

}  // namespace trihit::bench
