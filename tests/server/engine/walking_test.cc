// The recipes of docs/queries.md, followed in the sample level.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/meshes/floor.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

constexpr float kTickTime = 1.0F / 60;
constexpr float kGravity = 9.81F;
constexpr float kPlayerRadius = 0.4F;
constexpr float kPlayerHeight = 1.8F;
constexpr float kStepHeight = 0.35F;

Vec3 Along(Vec3 from, Vec3 direction, float scale) {
  return {from.x + scale * direction.x, from.y + scale * direction.y, from.z + scale * direction.z};
}

float Apart(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

// The line runs through the middle of the hall's walls and door.
bool InTheHall(Vec3 p) { return p.x > -19.75 && p.x < -4.25 && p.z > -13.75 && p.z < -2.25; }

// The gate stands a little way back in the south wall.
bool InTheKeep(Vec3 p) { return std::abs(p.x) < 23 && p.z > -17 && p.z < 17.25 && p.y > -1.5; }

struct Player {
  Vec3 feet;
  float heading = 0;
  float upward_speed = 0;
  bool on_ground = false;
};

class Recipes : public ::testing::Test {
 protected:
  Result RunMove(std::span<const Segment> moves) const {
    return *level.Run({Move{moves, kPlayerRadius, kPlayerHeight, kStepHeight}, doors});
  }

  // Twenty players at each start, who set off in all directions.
  static std::vector<Player> PlayersAt(std::initializer_list<Vec3> starts) {
    std::vector<Player> players;
    for (const Vec3& start : starts) {
      for (int i = 0; i < 20; ++i) players.push_back({start, static_cast<float>(i * M_PI / 10)});
    }
    return players;
  }

  // "Move a player", at 8 m/s. A player who meets a wall turns now and then.
  void Tick(std::vector<Player>& players) {
    std::vector<Segment> moves;
    for (Player& p : players) {
      if (p.on_ground && p.upward_speed <= 0) p.upward_speed = random.Below(200) == 0 ? 4.5F : 0;
      p.upward_speed -= kGravity * kTickTime;
      const Vec3 velocity = {8 * std::cos(p.heading), p.upward_speed, 8 * std::sin(p.heading)};
      moves.push_back({p.feet, Along(p.feet, velocity, kTickTime)});
    }
    const Result moved = RunMove(moves);
    for (size_t i = 0; i < players.size(); ++i) {
      Player& p = players[i];
      p.feet = moved.ends[i];
      p.on_ground = moved.outcomes[i].is_hit();
      if (moved.contacts[i] & kContactCeiling) p.upward_speed = std::min(p.upward_speed, 0.0F);
      if ((moved.contacts[i] & kContactWall) && random.Below(8) == 0)
        p.heading = random.Within(M_PI);
    }
  }

  // Judges by other kinds of query than those that the recipes use to move.
  int CountBlocked(std::span<const Vec3> centres, float radius) const {
    const Result near = *level.Run({Nearest{centres, radius}, doors});
    const Result solid = *level.Run({Inside{centres}, doors});
    int count = 0;
    for (size_t i = 0; i < centres.size(); ++i) {
      count += !near.outcomes[i].is_miss() || !solid.outcomes[i].is_miss() ? 1 : 0;
    }
    return count;
  }

  int CountBlocked(std::span<const Player> players) const {
    std::vector<Vec3> centres;
    for (const Player& player : players) {
      for (const float up : {kPlayerRadius, kPlayerHeight / 2, kPlayerHeight - kPlayerRadius}) {
        centres.push_back(Along(player.feet, {0, 1, 0}, up));
      }
    }
    return CountBlocked(centres, kPlayerRadius);
  }

  // Plays, and returns every state that any player was in.
  std::vector<Player> Play(std::vector<Player> players, int ticks) {
    std::vector<Player> history;
    for (int tick = 0; tick < ticks; ++tick) {
      Tick(players);
      history.insert(history.end(), players.begin(), players.end());
    }
    EXPECT_EQ(CountBlocked(history), 0);
    EXPECT_TRUE(std::ranges::all_of(history, InTheKeep, &Player::feet));
    return history;
  }

  const Engine level = *Engine::Create(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj"));
  Filter doors;
  Random random{1};
};

TEST_F(Recipes, PlayersClimbStairsAndRampsJumpAndLand) {
  const std::vector<Player> history = Play(PlayersAt({{-18, 0.1F, -3.5F}, {20, 1, -11}}), 900);
  const auto count = [&](const auto& where) { return std::ranges::count_if(history, where); };
  EXPECT_GT(count([](const Player& p) { return p.on_ground && p.feet.y > 3 && p.feet.x < -5; }), 0)
      << "upstairs";
  EXPECT_GT(count([](const Player& p) { return p.on_ground && p.feet.y > 3.5 && p.feet.z > 8; }), 0)
      << "on the terrace";
  EXPECT_GT(count([](const Player& p) { return !p.on_ground && p.upward_speed > 0; }), 0);
  EXPECT_GT(count([](const Player& p) { return p.on_ground; }), history.size() / 2);
}

TEST_F(Recipes, OnlyAnOpenDoorLetsPlayersIn) {
  const std::vector<Player> at_the_door = PlayersAt({{-12, 0.2F, -1}});
  EXPECT_TRUE(std::ranges::none_of(Play(at_the_door, 300), InTheHall, &Player::feet));
  doors.skip_groups = {"door"};
  EXPECT_TRUE(std::ranges::any_of(Play(at_the_door, 300), InTheHall, &Player::feet));
}

TEST_F(Recipes, AClaimedMoveIsAcceptedIfHonestAndNeverThroughAWall) {
  constexpr float kTolerance = 0.1F;
  const std::vector<Player> players =
      PlayersAt({{-18, 0.1F, -3.5F}, {-12, 0.2F, -1}, {20, 1, -11}});
  const std::vector<Player> history = Play(players, 300);
  std::vector<Segment> honest;
  std::vector<Segment> dashes;
  for (size_t i = players.size(); i < history.size(); ++i) {
    const Vec3 from = history[i - players.size()].feet;
    honest.push_back({from, history[i].feet});
    dashes.push_back({from, {from.x + random.Within(3), from.y, from.z + random.Within(3)}});
  }

  const Result replayed = RunMove(honest);
  size_t corrected = 0;
  for (size_t i = 0; i < honest.size(); ++i) {
    corrected += Apart(replayed.ends[i], honest[i].end) > kTolerance ? 1 : 0;
  }
  EXPECT_LT(corrected, honest.size() / 1000);

  const Result dashed = RunMove(dashes);
  int illegal = 0;
  for (size_t i = 0; i < dashes.size(); ++i) {
    const auto [from, claim] = dashes[i];
    if (InTheHall(from) == InTheHall(claim) && InTheKeep(claim)) continue;
    ++illegal;
    EXPECT_GT(Apart(dashed.ends[i], claim), kTolerance);
    EXPECT_TRUE(InTheHall(dashed.ends[i]) == InTheHall(from) && InTheKeep(dashed.ends[i]));
  }
  EXPECT_GT(illegal, 1000);
}

TEST_F(Recipes, ProjectilesBouncePassThroughNothingAndDoNotStick) {
  constexpr float kRadius = 0.1F;
  constexpr float kMargin = 0.001F;
  constexpr float kRestitution = 0.6F;
  constexpr Vec3 kMuzzle = {-12, 1.5F, -6};
  std::vector<Vec3> centres(200, kMuzzle);
  std::vector<Vec3> velocities(centres.size());
  // The fastest cross more than a wall's thickness in a tick.
  for (Vec3& velocity : velocities)
    velocity = {random.Within(40), random.Within(3), random.Within(40)};
  size_t bounces = 0;
  size_t hits_at_the_start = 0;
  for (int tick = 0; tick < 300; ++tick) {
    std::vector<Segment> paths;
    for (size_t i = 0; i < centres.size(); ++i) {
      velocities[i].y -= kGravity * kTickTime;
      paths.push_back({centres[i], Along(centres[i], velocities[i], kTickTime)});
    }
    const Result swept =
        *level.Run({Sweep{paths, kRadius}, {}, {.positions = true, .contact_normals = true}});
    for (size_t i = 0; i < centres.size(); ++i) {
      if (swept.outcomes[i].is_miss()) centres[i] = paths[i].end;
      if (!swept.outcomes[i].is_hit()) continue;
      const Vec3 normal = swept.contact_normals[i];
      Vec3& velocity = velocities[i];
      centres[i] = Along(swept.positions[i], normal, kRadius + kMargin);
      const float approach = velocity.x * normal.x + velocity.y * normal.y + velocity.z * normal.z;
      if (approach < 0) velocity = Along(velocity, normal, -(1 + kRestitution) * approach);
      bounces += approach < -1 ? 1 : 0;
      hits_at_the_start += swept.distances[i] == 0 ? 1 : 0;
      paths[i].end = centres[i];
    }
    // In a corner, the margin to one wall can push a projectile that far into the other.
    ASSERT_EQ(CountBlocked(centres, kRadius - 2 * kMargin), 0) << "tick " << tick;
    ASSERT_TRUE(std::ranges::all_of(level.Run({Raycast{paths}})->outcomes, &Outcome::is_miss));
  }
  EXPECT_GT(bounces, 5 * centres.size());
  EXPECT_LT(hits_at_the_start, bounces / 20);
  // Only a bounce off the edge of a stair or a floor can send one over the hall's walls.
  EXPECT_GT(std::ranges::count_if(centres, InTheHall), centres.size() * 9 / 10);
}

TEST_F(Recipes, ASpawnPointIsClearAndCarriesItsPlayer) {
  std::vector<Vec3> candidates;
  std::vector<Segment> drops;
  for (int i = 0; i < 3000; ++i) {
    const Vec3 point =
        candidates.emplace_back(Vec3{random.Within(25), 2 + random.Within(0.5), random.Within(19)});
    drops.push_back({point, {point.x, point.y - 3, point.z}});
  }
  const Result dropped = RunMove(drops);
  const Result buried = *level.Run({Inside{candidates}});
  std::vector<Player> spawned;
  std::vector<Player> spawned_without_inside;
  for (size_t i = 0; i < drops.size(); ++i) {
    if (!dropped.outcomes[i].is_hit() || (dropped.contacts[i] & (kContactPushed | kContactStuck)))
      continue;
    spawned_without_inside.push_back({dropped.ends[i]});
    if (buried.outcomes[i].is_miss()) spawned.push_back({dropped.ends[i]});
  }
  EXPECT_GT(spawned.size(), drops.size() / 2);
  EXPECT_EQ(CountBlocked(spawned), 0);
  EXPECT_GT(CountBlocked(spawned_without_inside), 0) << "a capsule fits inside a tower";

  std::vector<Segment> stays;
  stays.reserve(spawned.size());
  for (const Player& p : spawned) stays.push_back({p.feet, Along(p.feet, {0, -1, 0}, 1)});
  const Result stayed = RunMove(stays);
  for (size_t i = 0; i < stays.size(); ++i) EXPECT_EQ(stayed.ends[i], stays[i].start);
}

TEST_F(Recipes, TheFloorUnderASteepBankIsTheBankAndNotTheStoreyBelow) {
  Mesh mesh;
  AddGroup(mesh, Floor(-5), "cellar");
  // It rises at 63 degrees, through y = 0 at x = 0.
  AddGroup(mesh, {.vertices = {{-1, -2, -5}, {-1, -2, 5}, {1, 2, 0}}, .triangles = {{0, 1, 2}}},
           "bank");
  const Engine engine = *Engine::Create(mesh);
  const Vec3 feet[] = {{0, 0, 0}};

  const Result floor = *engine.Run({Ground{feet, kStepHeight}, {}, {.normals = true}});
  EXPECT_NEAR(floor.heights[0], 0, 1e-5);
  EXPECT_LT(floor.normals[0].y, std::cos(M_PI / 4));

  const Filter gentle{.max_slope_degrees = 45};
  EXPECT_EQ(engine.Run({Ground{feet, kStepHeight}, gentle})->heights[0], -5);
  EXPECT_TRUE(engine.Run({Ground{feet, kStepHeight, kStepHeight}, gentle})->outcomes[0].is_miss());
}

}  // namespace
}  // namespace trihit::testing
