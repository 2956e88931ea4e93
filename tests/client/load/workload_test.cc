#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "client/load/command_line.h"
#include "client/load/workload/request_generator.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::load {
namespace {

using ::testing::ElementsAre;

Mesh Keep() { return *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj"); }

TEST(Mix, IsReadAsShares) {
  const std::vector<KindShare> mix = *ParseMix("ground=3, raycast, inside=0");
  ASSERT_EQ(mix.size(), 2);
  EXPECT_EQ(mix[0].share, 0.75);
  EXPECT_EQ(mix[1].kind, Kind::kRaycast);
  for (const char* text : {"", "floor", "ground=", "ground=-1", "ground=0", "ground,ground"}) {
    EXPECT_FALSE(ParseMix(text).ok()) << text;
  }
}

TEST(DrawnPoints, FollowTheSeedTheAreaAndTheFilter) {
  // Two floors, at heights 0 and 1, of which the upper has nine times the area.
  const Mesh mesh = {.vertices = {{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {0, 1, 0}, {0, 1, 3}, {3, 1, 0}},
                     .triangles = {{0, 1, 2}, {3, 4, 5}},
                     .group_names = {"lower", "upper"},
                     .groups = {0, 1}};
  const auto draw = [&](uint64_t seed, const Filter& filter = {}) {
    return DrawSegments(mesh, filter, {.count = 5000, .seed = seed, .segment_length = 2});
  };
  EXPECT_EQ(*draw(1), *draw(1));
  EXPECT_NE(*draw(1), *draw(2));
  double upstairs = 0;
  for (const auto& [start, end] : *draw(1)) {
    upstairs += start.y;
    ASSERT_LE(start.x + start.z, 1.0001 + 2 * start.y);
    ASSERT_NEAR(Distance(ToPoint(start), ToPoint(end)), 2, 1e-5);
  }
  EXPECT_NEAR(upstairs, 4500, 100);
  for (const Segment& drawn : *draw(1, {.skip_groups = {"upper"}})) ASSERT_EQ(drawn.start.y, 0);
  EXPECT_FALSE(draw(1, {.skip_groups = {"upper", "lower"}}).ok());
}

TEST(RequestGenerator, ReplaysPointsInOrderAndSeenFromAbove) {
  const Workload workload = {.segments = {{{1, 9, 2}}, {{3, 9, 4}}, {{5, 9, 6}}},
                             .parts = {{{"mesh", {Locate{}}}}}};
  std::vector<MeshQuery> request;
  const RequestGenerator generator(workload, 2);
  generator.Fill(1, request);
  EXPECT_THAT(Coordinates(request[0].query), ElementsAre(5, 6, 1, 2));
}

TEST(RequestGenerator, GivesEachKindItsShareEvenOfOnePoint) {
  const Workload workload = {.segments = {Segment{}},
                             .parts = {{{"", {Inside{}}}, 0.7}, {{"", {Raycast{}}}, 0.3}}};
  for (const uint32_t points : {1, 7, 100}) {
    const RequestGenerator generator(workload, points);
    std::vector<MeshQuery> request;
    double segments = 0;
    for (uint64_t number = 0; number < 1000; ++number) {
      generator.Fill(number, request);
      ASSERT_EQ(ItemCount(request[0].query) + ItemCount(request[1].query), points);
      segments += ItemCount(request[1].query);
    }
    EXPECT_NEAR(segments, 300 * points, 3);
  }
}

// Counts the answers of `answering` to a workload whose known answers were made for `engine`.
Tally Verify(
    const Engine& engine, const Query& query, const Engine& answering,
    const std::function<void(Result&)>& spoil = [](Result&) {}) {
  const Workload workload = {
      .mesh = engine.mesh(),
      .segments = {Segment{}},
      .parts = {{{"", query}, 1, MakeKnownAnswers(engine.mesh(), engine.info(), query, 5)}}};
  const RequestGenerator generator(workload, 3001);
  std::vector<MeshQuery> request;
  Tally tally;
  for (uint64_t number = 0; number < 7; ++number) {
    generator.Fill(number, request);
    Response response = {.results = {answering.Run(request[0].query)}};
    spoil(*response.results[0]);
    tally.Add(generator.Count(number, response));
  }
  return tally;
}

std::vector<Query> EveryKind(float length) {
  return {{Locate{}},
          {Thick{.half_thickness = length}},
          {Nearest{.max_distance = length}},
          {Ground{.step_up = length, .max_drop = length}},
          {Raycast{}},
          {Inside{}},
          {Sweep{.radius = 0.1F * length + 1e-30F}},
          {Sweep{.radius = length + 1e-30F, .half_axis = {length, -length, 0}}}};
}

Query Walker(float scale) {
  return {Move{.radius = 0.4F * scale, .height = 1.8F * scale, .step_up = 0.5F * scale}};
}

TEST(KnownAnswers, NeverAccuseRightAnswers) {
  for (const auto& [scale, offset] : {std::pair(1.0F, 0.0F), {1e-6F, 0}, {1, 3e4F}, {3e7F, 0}}) {
    Mesh mesh = Keep();
    for (Vec3& v : mesh.vertices) v = {v.x * scale + offset, v.y * scale, v.z * scale - offset};
    const Engine engine = *Engine::Create(mesh);
    std::vector<Query> queries = EveryKind(0);
    for (const Query& query : EveryKind(scale)) queries.push_back(query);
    queries.push_back(Walker(scale));
    queries.push_back({Move{{}, scale, 2 * scale, 0, 0, 0, scale}, {.skip_groups = {"walls"}}});
    queries.push_back({Nearest{}, {.only_groups = {"door"}}});
    queries.push_back({Ground{.step_up = kUnlimited}, {.max_slope_degrees = 0}});
    queries.push_back({Raycast{.any_hit = true}, {.skip_groups = {"walls"}}});
    for (const Query& query : queries) {
      const Tally tally = Verify(engine, query, engine);
      EXPECT_EQ(tally.wrong, 0) << "scale " << scale << ": " << tally.first_wrong;
      EXPECT_EQ(tally.verified, 7 * 3001 / kKnownAnswerInterval + 1);
      EXPECT_EQ(tally.answered_points(), 7 * 3001);
    }
  }
}

TEST(KnownAnswers, CatchWrongAnswersOfEveryKind) {
  const Engine engine = *Engine::Create(Keep());
  Mesh moved = Keep();
  for (Vec3& v : moved.vertices) v = {v.x + 0.5F, v.y - 0.02F, v.z};
  const Engine moved_engine = *Engine::Create(moved);
  const auto each_hit = [](Outcome replacement) {
    return [=](Result& result) {
      for (Outcome& outcome : result.outcomes) outcome = outcome.is_hit() ? replacement : outcome;
    };
  };
  const auto swap_neighbours = [](Result& result) {
    std::rotate(result.outcomes.begin(), result.outcomes.begin() + kKnownAnswerInterval,
                result.outcomes.end());
  };
  for (const Query& query : EveryKind(0.1F)) {
    SCOPED_TRACE(KindName(KindOf(query)));
    EXPECT_GT(Verify(engine, query, moved_engine).wrong, 50);
    EXPECT_GT(Verify(engine, query, engine, swap_neighbours).wrong, 50);
    EXPECT_GT(Verify(engine, query, engine, each_hit(Outcome::Miss())).wrong, 500);
    EXPECT_GT(Verify(engine, query, engine, each_hit(Outcome::Hit(1 << 30))).wrong, 500);
  }
}

TEST(KnownAnswers, CatchAMoveThatEndsInTheWrongPlace) {
  const Engine engine = *Engine::Create(Keep());
  const auto shift = [](bool standing, Vec3 by) {
    return [=](Result& result) {
      for (size_t i = 0; i < result.ends.size(); ++i) {
        if (result.outcomes[i].is_hit() != standing) continue;
        result.ends[i] = ToVec3(Moved(ToPoint(result.ends[i]), ToPoint(by), 1));
      }
    };
  };
  EXPECT_GT(Verify(engine, Walker(1), engine, shift(true, {0, -0.03F, 0})).wrong, 50);
  EXPECT_GT(Verify(engine, Walker(1), engine, shift(true, {0.1F, 0, 0})).wrong, 50);
  EXPECT_GT(Verify(engine, Walker(1), engine, shift(false, {0, 1e-5F, 0})).wrong, 50);
}

TEST(DrawnPoints, KeepASweptShapeClearOfTheSurface) {
  const Mesh ramp = {.vertices = {{0, 0, 0}, {0, 0, 9}, {9, 5, 0}}, .triangles = {{0, 1, 2}}};
  Sweep sweep = {.radius = 0.4F, .half_axis = {0, -0.5F, 0}};
  const std::vector<Segment> starts = *DrawSegments(ramp, {}, {500, 1, 0.2, 0, sweep});
  sweep.segments = starts;
  EXPECT_THAT(Engine::Create(ramp)->Run({sweep})->outcomes, ::testing::Each(Outcome::Miss()));
}

// Returns the moves of the one player of a crowd, in `ticks` ticks of a tenth of a second.
std::vector<Segment> Walk(const Engine& engine, bool verify, int ticks) {
  const Query query = Walker(1);
  Workload workload = {.mesh = engine.mesh(),
                       .segments = {Segment{}},
                       .parts = {{{"", {Raycast{}}}, 0.5}, {{"", query}, 0.5}},
                       .playground = Playground{.spawns = {{0, 0.02F, 0}}, .lowest = -2}};
  if (verify)
    workload.parts[1].known_answers = MakeKnownAnswers(engine.mesh(), engine.info(), query, 1);
  const RequestGenerator generator(workload, 2);
  Crowd crowd(*workload.playground, 0, generator.crowd_size(), 10);
  std::vector<MeshQuery> request;
  std::vector<Segment> moves;
  std::vector<Segment> path;
  for (int tick = 0; tick < ticks; ++tick) {
    generator.Fill(tick, request);
    generator.FillMoves(tick, crowd, moves, request);
    const Response response = {
        .results = {engine.Run(request[0].query), engine.Run(request[1].query)}};
    generator.ApplyMoves(tick, response, crowd);
    const Tally tally = generator.Count(tick, response);
    EXPECT_EQ(tally.wrong, 0) << tally.first_wrong;
    if (tally.verified == 0) path.push_back(moves.at(0));
  }
  return path;
}

TEST(Crowd, WalksOnFromEachEndAndStartsAgainAfterFallingOffTheLevel) {
  const Engine engine =
      *Engine::Create({.vertices = {{-4, 0, -4}, {0, 0, 4}, {4, 0, -4}}, .triangles = {{0, 1, 2}}});
  const std::vector<Segment> path = Walk(engine, false, 300);
  Move move = std::get<Move>(Walker(1).kind);
  move.segments = path;
  const Result result = *engine.Run({move});
  int falls = 0;
  for (size_t i = 0; i + 1 < path.size(); ++i) {
    const bool fell = result.ends[i].y < -2;
    falls += fell;
    ASSERT_EQ(path[i + 1].start, fell ? path[0].start : result.ends[i]);
    const auto& [start, end] = path[i];
    ASSERT_NEAR(std::hypot(end.x - start.x, end.z - start.z), 0.4, 1e-5);
  }
  EXPECT_GT(falls, 3);
  // Known answers take some of the player's ticks, and do not disturb it.
  EXPECT_EQ(Walk(engine, true, 320), path);
}

}  // namespace
}  // namespace trihit::load
