// The recipes of docs/queries.md that use scenes or several hits, followed in the sample level.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>

#include "tests/support/meshes/generated.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

using ::testing::ElementsAre;

Engine SampleMesh(const std::string& name) {
  return *Engine::Create(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/" + name + ".obj"));
}

Quaternion TurnAboutY(float angle) { return {0, std::sin(angle / 2), 0, std::cos(angle / 2)}; }

class SceneRecipes : public ::testing::Test {
 protected:
  static constexpr float kDt = 1.0F / 60;
  static constexpr float kQuarterTurn = std::numbers::pi_v<float> / 2;
  // The instance of the scene's second placement.
  static constexpr int32_t kMover = 1;

  struct Walker {
    Vec3 feet;
    float upward_speed = 0;
    int32_t ground = -1;
    uint32_t contacts = 0;
  };

  void PlaceBesideTheLevel(const std::string& mesh, const Transform& transform) {
    engine.Place({{{"keep"}, {mesh, {transform}}}}).CheckOk();
  }

  void SwingDoor(float angle) {
    PlaceBesideTheLevel("door", Transform::FromParts({-13, 0, -2.25F}, TurnAboutY(angle)));
  }

  // "Move a player", going north at `speed`.
  void Step(Walker& walker, float speed = 0) const {
    if (walker.ground >= 0) walker.upward_speed = 0;
    walker.upward_speed -= 9.81F * kDt;
    const auto [x, y, z] = walker.feet;
    const Segment move[] = {{walker.feet, {x, y + walker.upward_speed * kDt, z - speed * kDt}}};
    const Result moved = *engine.Run({Move{move, 0.4F, 1.8F, 0.35F}, {.skip_groups = {"door"}}});
    walker = {moved.ends[0], walker.upward_speed, moved.instances[0], moved.contacts[0]};
  }

  // Rides up for a second and down for a second, and returns the ticks spent off the lift.
  int TicksOffTheLift(bool carry) {
    const auto height_at = [](int tick) { return 1 + 3 * kDt * std::min(tick, 120 - tick); };
    Walker rider = {{0, height_at(0) + 0.02F, 0}};
    int ticks_off = 0;
    for (int tick = 0; tick <= 120; ++tick) {
      PlaceBesideTheLevel("lift", Transform::FromParts({0, height_at(tick), 0}));
      if (carry && rider.ground == kMover) rider.feet.y += height_at(tick) - height_at(tick - 1);
      Step(rider);
      const bool is_on = rider.ground == kMover && std::abs(rider.feet.y - height_at(tick)) < 0.05F;
      ticks_off += is_on ? 0 : 1;
    }
    return ticks_off;
  }

  // "Shoot through walls". Returns the distance at which the bullet leaves the wall that spends it.
  float Range(const Segment& shot, float power) const {
    const Result result = *level.Run({.kind = Raycast{{&shot, 1}},
                                      .details = {.normals = true, .groups = true},
                                      .max_hits = 16});
    const Vec3 way = {shot.end.x - shot.start.x, shot.end.y - shot.start.y,
                      shot.end.z - shot.start.z};
    std::map<int32_t, float> entered_at;
    for (size_t hit = 0; hit < 16 && result.outcomes[hit].is_hit(); ++hit) {
      const auto [x, y, z] = result.normals[hit];
      if (x * way.x + y * way.y + z * way.z < 0) {
        entered_at.try_emplace(result.groups[hit], result.distances[hit]);
      } else if (const auto entry = entered_at.extract(result.groups[hit])) {
        power -= result.distances[hit] - entry.mapped();
        if (power <= 0) return result.distances[hit];
      }
    }
    return kUnlimited;
  }

  const Engine level = SampleMesh("keep");
  const Engine door = SampleMesh("keep-door");
  SceneEngine engine{{{"keep", level},
                      {"door", door},
                      {"lift", *Engine::Create(Box({-1, -0.25F, -1}, {1, 0, 1}))}}};
};

TEST_F(SceneRecipes, AShutDoorStopsAPlayerAndAnOpenOneDoesNot) {
  Walker walker = {{-12, 0.1F, -1}};
  SwingDoor(0);
  for (int tick = 0; tick < 60; ++tick) Step(walker, 4);
  EXPECT_NEAR(walker.feet.z, -2.125 + 0.42, 0.01);
  SwingDoor(-kQuarterTurn);
  for (int tick = 0; tick < 60; ++tick) Step(walker, 4);
  EXPECT_LT(walker.feet.z, -5);
}

TEST_F(SceneRecipes, ASwingingDoorPushesAPlayerAheadOfIt) {
  Walker walker = {{-12.2F, 0.1F, -1.6F}};
  uint32_t contacts = 0;
  for (int tick = 0; tick <= 60; ++tick) {
    SwingDoor(-kQuarterTurn * kDt * static_cast<float>(tick));
    Step(walker);
    contacts |= walker.contacts;
  }
  EXPECT_EQ(contacts & (kContactPushed | kContactStuck), kContactPushed);
  // The open door stands along x = -13, and the player is on its far side.
  EXPECT_LT(walker.feet.x, -13);
  EXPECT_EQ(walker.ground, 0);
}

TEST_F(SceneRecipes, ARiderStaysOnALiftOnlyIfTheGameCarriesIt) {
  EXPECT_EQ(TicksOffTheLift(/*carry=*/true), 0);
  EXPECT_GT(TicksOffTheLift(/*carry=*/false), 10);
}

TEST_F(SceneRecipes, APlayerIsInEveryTriggerThatOverlapsThere) {
  const Engine triggers = SampleMesh("keep-triggers");
  const Vec3 walk[] = {{-12, 1, 1}, {-12, 1, -1}, {-12, 1, -3}, {-12, 1, -5}};
  const Result result =
      *triggers.Run({.kind = Inside{walk}, .details = {.groups = true}, .max_hits = 4});
  std::vector<std::set<std::string>> volumes(std::size(walk));
  for (size_t i = 0; i < volumes.size(); ++i) {
    for (size_t hit = 4 * i; hit < 4 * (i + 1) && result.outcomes[hit].is_hit(); ++hit) {
      volumes[i].insert(triggers.info().groups[result.groups[hit]].name);
    }
  }
  EXPECT_THAT(volumes, ElementsAre(ElementsAre(), ElementsAre("doorstep"),
                                   ElementsAre("doorstep", "hall"), ElementsAre("hall")));
}

TEST_F(SceneRecipes, AShotIsSpentByTheThicknessOfTheWalls) {
  // It crosses the hall's two walls of 0.5 m, and then the outer wall of 1 m.
  const Segment shot = {{-2, 4.5F, -6}, {-30, 4.5F, -6}};
  EXPECT_NEAR(Range(shot, 0.4F), 2.5, 1e-4);
  EXPECT_NEAR(Range(shot, 0.9F), 18, 1e-4);
  EXPECT_NEAR(Range(shot, 1.9F), 22, 1e-4);
  EXPECT_EQ(Range(shot, 2.1F), kUnlimited);
}

TEST_F(SceneRecipes, AShotThroughAnEdgePaysForItsWallOnce) {
  // It goes through the middle of the door, where two triangles meet on each side.
  const Segment shot[] = {{{-12, 0.5F, 1}, {-12, 0.5F, -5}}};
  const Result hits = *level.Run({.kind = Raycast{shot}, .max_hits = 8});
  ASSERT_EQ(std::ranges::count_if(hits.outcomes, &Outcome::is_hit), 4);
  EXPECT_NEAR(Range(shot[0], 0.24F), 3.375, 1e-4);
  EXPECT_EQ(Range(shot[0], 0.26F), kUnlimited);
}

TEST_F(SceneRecipes, ACopyOfTheEngineKeepsTheSceneOfItsTick) {
  std::vector<SceneEngine> history;
  for (const float angle : {0.0F, -kQuarterTurn}) {
    SwingDoor(angle);
    history.push_back(engine);
  }
  const Segment shot[] = {{{-12, 1, 1}, {-12, 1, -5}}};
  const Query query = {Raycast{shot}, {.skip_groups = {"door"}}};
  EXPECT_THAT(history[0].Run(query)->instances, ElementsAre(kMover));
  EXPECT_THAT(history[1].Run(query)->instances, ElementsAre(-1));
}

TEST_F(SceneRecipes, TheGuidesTwelveFloatsAreAQuarterTurnAndAMove) {
  const Transform transform = Transform::FromParts({10, 20, 30}, {0, 1, 0, 1});
  EXPECT_THAT(transform.rows, ElementsAre(0, 0, 1, 10, 0, 1, 0, 20, -1, 0, 0, 30));
  EXPECT_EQ(transform.Apply({1, 0, 0}), (Vec3{10, 20, 29}));
}

TEST_F(SceneRecipes, AMirroredMeshWithANegatedColumnStandsInForAMirroringMatrix) {
  const Transform mirroring = Transform::FromParts({3, 2, 1}, {1, 2, 3, 4}, {-1, 1, 1});
  EXPECT_EQ(engine.Place({{{"door", {mirroring}}}}).code(), StatusCode::kInvalidArgument);

  Transform turning = mirroring;
  for (const int i : {0, 4, 8}) turning.rows[i] = -turning.rows[i];
  EXPECT_TRUE(engine.Place({{{"door", {turning}}}}).ok());
  for (const Vec3& v : door.mesh().vertices) {
    EXPECT_EQ(turning.Apply({-v.x, v.y, v.z}), mirroring.Apply(v));
  }
}

}  // namespace
}  // namespace trihit::testing
