#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>

#include "client/load/workload/request_generator.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::load {
namespace {

// The keep, and twelve crates at odd angles and sizes, some of which overlap.
Scene KeepWithCrates() {
  Placement crates = {"crate", {}};
  for (int i = 0; i < 12; ++i) {
    const auto step = static_cast<float>(i);
    crates.transforms.push_back(Transform::FromParts({5 * step - 28, 0.25F * step, step - 5},
                                                     {0, step, 0, 7}, {1 + step, 2, 3}));
  }
  return {{{"keep"}, crates}};
}

TEST(MovingInstances, AreSetApartFromTheLevelAndTheSkippedOnes) {
  const Scene original = KeepWithCrates();
  Scene scene = original;
  std::vector<uint32_t> skipped = {1, 12};
  ASSERT_EQ(*SetMoversApart(15, scene, skipped), 2);
  ASSERT_EQ(scene.placements.size(), 3);
  const std::vector<Transform>& crates = original.placements[1].transforms;
  EXPECT_EQ(scene.placements[2].transforms, (std::vector{crates[1], crates[6]}));
  EXPECT_EQ(skipped, (std::vector<uint32_t>{1, 10}));
  EXPECT_EQ(scene.placements[1].transforms[9], crates[11]);

  Scene level = {{{"keep"}}};
  skipped.clear();
  EXPECT_FALSE(SetMoversApart(100, level, skipped).ok());
}

class SceneWorkload : public ::testing::Test {
 protected:
  using Spoil = std::function<void(Result&)>;

  SceneWorkload() {
    for (const std::string name : {"keep", "crate"}) {
      const Engine engine =
          *Engine::Create(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/" + name + ".obj"));
      meshes.emplace(name, engine);
      served.meshes[name] = engine.info();
    }
    const size_t movers = *SetMoversApart(50, served.scene, skipped);
    flat = *FlattenScene(served, skipped, [&](auto& name) { return meshes.at(name).mesh(); });
    moving = MovingScene(served.scene, movers, flat);
  }

  // With `is_stale`, the answers come from the scene at rest.
  Tally Verify(
      Query query, const Spoil& spoil = [](Result&) {}, bool is_stale = false) {
    query.filter.skip_instances = skipped;
    const Workload workload = {
        .mesh = flat.mesh,
        .segments = {Segment{{0, 99, 0}, {0, 98, 0}}},
        .parts = {{{"", query}, 1, MakeKnownAnswers(flat.mesh, flat.info, query, 5, moving)}},
        .scene = moving};
    const RequestGenerator generator(workload, 3001);
    SceneEngine engine(meshes);
    RequestGenerator::Snapshot snapshot;
    std::vector<MeshQuery> request;
    Tally tally;
    for (uint32_t number = 0; number < 6; ++number) {
      const double phase = PhaseOf(number, number);
      generator.Fill(number, request);
      generator.FillScene(number, phase, snapshot, request);
      engine.Place(is_stale ? served.scene : *request[0].scene).CheckOk();
      Response response = {.results = {engine.Run(request[0].query)}};
      spoil(*response.results[0]);
      tally.Add(generator.Count(number, response, phase));
    }
    return tally;
  }

  static std::vector<Query> KindsWithSeveralHits() {
    std::vector<Query> queries = {{Locate{}},
                                  {Thick{.half_thickness = 0.5F}},
                                  {Nearest{.max_distance = 0.5F}},
                                  {Ground{.step_up = 9}},
                                  {Raycast{}},
                                  {Inside{}},
                                  {Sweep{.radius = 0.1F}}};
    for (Query& query : queries) query.max_hits = 8;
    return queries;
  }

  SceneEngine::Meshes meshes;
  ServedScene served = {KeepWithCrates()};
  std::vector<uint32_t> skipped = {5};
  FlatScene flat;
  MovingScene moving;
};

TEST_F(SceneWorkload, OnlyTheMovingPlacementChangesFromTickToTickAndClientToClient) {
  Scene first;
  moving.Pose(PhaseOf(0, 0), first);
  for (const double phase : {PhaseOf(0, 1), PhaseOf(1, 0)}) {
    Scene other;
    moving.Pose(phase, other);
    EXPECT_EQ(other.placements[0].transforms, first.placements[0].transforms);
    EXPECT_EQ(other.placements[1].transforms, first.placements[1].transforms);
    ASSERT_EQ(other.placements[2].transforms.size(), 6);
    for (size_t i = 0; i < 6; ++i)
      EXPECT_NE(other.placements[2].transforms[i], first.placements[2].transforms[i]);
  }
}

TEST_F(SceneWorkload, KnownAnswersNeverAccuseRightOnes) {
  std::vector<Query> queries = KindsWithSeveralHits();
  queries.push_back({Move{.radius = 0.4F, .height = 1.8F, .step_up = 0.5F}});
  queries.push_back({Raycast{.any_hit = true}, {.max_slope_degrees = 90}});
  queries.push_back({Ground{.step_up = 0}, {.only_groups = {"crate"}}});
  for (const Query& query : queries) {
    const Tally tally = Verify(query);
    EXPECT_EQ(tally.wrong, 0) << tally.first_wrong;
    EXPECT_EQ(tally.answered_points(), 6 * 3001);
  }
}

TEST_F(SceneWorkload, KnownAnswersCatchASceneThatDidNotMoveAndAWrongInstance) {
  const Query query = {Nearest{.max_distance = 0.5F}, {.only_groups = {"crate"}}};
  EXPECT_GT(Verify(
                query, [](Result&) {}, /*is_stale=*/true)
                .wrong,
            0);
  for (const int32_t instance : {1, 13, -1}) {
    const Spoil misname = [&](Result& result) { std::ranges::fill(result.instances, instance); };
    EXPECT_THAT(Verify(query, misname).first_wrong, ::testing::HasSubstr("cannot be the one"));
  }
}

TEST_F(SceneWorkload, KnownAnswersCatchLaterHitsThatAreLostRepeatedOrOutOfOrder) {
  const auto for_each_list = [](const auto& change) -> Spoil {
    return [change](Result& result) {
      for (size_t first = 0; first < result.outcomes.size(); first += 8) change(result, first);
    };
  };
  const Spoil lose = for_each_list([](Result& result, size_t first) {
    if (result.outcomes[first].is_hit())
      std::fill_n(&result.outcomes[first + 1], 7, Outcome::Miss());
  });
  const Spoil repeat = for_each_list([](Result& result, size_t first) {
    result.outcomes[first + 1] = result.outcomes[first];
    result.instances[first + 1] = result.instances[first];
  });
  const Spoil swap = for_each_list([](Result& result, size_t first) {
    if (!result.outcomes[first + 2].is_hit()) return;
    std::swap(result.outcomes[first + 1], result.outcomes[first + 2]);
    std::swap(result.instances[first + 1], result.instances[first + 2]);
    for (std::vector<float>* values : {&result.distances, &result.heights}) {
      if (!values->empty()) std::swap((*values)[first + 1], (*values)[first + 2]);
    }
  });
  for (const Query& query : KindsWithSeveralHits()) {
    SCOPED_TRACE(KindName(KindOf(query)));
    EXPECT_THAT(Verify(query, lose).first_wrong, ::testing::HasSubstr("lacks the triangle"));
    EXPECT_THAT(Verify(query, repeat).first_wrong, ::testing::HasSubstr("cannot be the one"));
    EXPECT_THAT(Verify(query, swap).first_wrong, ::testing::HasSubstr("out of order"));
  }
}

}  // namespace
}  // namespace trihit::load
