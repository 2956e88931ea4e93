// Agents that follow the recipes of docs/queries.md through the sample level.

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/meshes/random.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

constexpr float kStepHeight = 0.35F;
constexpr float kHeadHeight = 1.8F;
constexpr float kStride = 0.15F;
constexpr int kTicks = 3000;

struct Tour {
  int in_a_solid = 0;
  int out_of_bounds = 0;
  int on_a_ceiling = 0;
  int in_the_hall = 0;
  int upstairs = 0;
  int on_the_terrace = 0;
};

class Walkers {
 public:
  Walkers(const std::vector<Vec3>& starts, std::vector<std::string> open_doors)
      : open_doors_(std::move(open_doors)) {
    for (int degrees = 0; degrees < 360; degrees += 18) {
      feet_.insert(feet_.end(), starts.begin(), starts.end());
      headings_.resize(feet_.size(), static_cast<float>(degrees * M_PI / 180));
    }
  }

  Tour Walk(bool check_moves = true) {
    Tour tour;
    for (int tick = 0; tick < kTicks; ++tick) {
      Step(check_moves);
      Inspect(tour);
    }
    return tour;
  }

 private:
  void Step(bool check_moves) {
    std::vector<Vec3> targets;
    std::vector<Segment> moves;
    for (size_t i = 0; i < feet_.size(); ++i) {
      const Vec3 from = feet_[i];
      const Vec3 to = {from.x + kStride * std::cos(headings_[i]), from.y,
                       from.z + kStride * std::sin(headings_[i])};
      targets.push_back(to);
      for (const float height : {kStepHeight, kHeadHeight}) {
        moves.push_back({{from.x, from.y + height, from.z}, {to.x, to.y + height, to.z}});
      }
    }
    const Result walls = *level_.Run({Raycast{moves, true}, {.skip_groups = open_doors_}});
    const Result floors = *level_.Run(
        {Ground{targets, kStepHeight}, {.skip_groups = open_doors_, .max_slope_degrees = 45}});
    for (size_t i = 0; i < feet_.size(); ++i) {
      const bool clear =
          !check_moves || (walls.outcomes[2 * i].is_miss() && walls.outcomes[2 * i + 1].is_miss());
      if (clear && floors.outcomes[i].is_hit()) {
        feet_[i] = {targets[i].x, floors.heights[i], targets[i].z};
      } else {
        headings_[i] = random_.Within(M_PI);
      }
    }
  }

  // By other queries than those that moved the agents.
  void Inspect(Tour& tour) const {
    std::vector<Vec3> ankles = feet_;
    for (Vec3& ankle : ankles) ankle.y += 0.01F;
    const Result solids = *level_.Run({Inside{ankles}, {.skip_groups = open_doors_}});
    std::vector<Segment> drops;
    drops.reserve(ankles.size());
    for (const Vec3& ankle : ankles) drops.push_back({ankle, {ankle.x, ankle.y - 0.02F, ankle.z}});
    const Result support =
        *level_.Run({Raycast{drops}, {.skip_groups = open_doors_, .max_slope_degrees = 90}});
    for (size_t i = 0; i < feet_.size(); ++i) {
      const auto [x, y, z] = feet_[i];
      const bool in_the_hall = x > -19 && x < -5 && z > -13 && z < -3;
      tour.in_a_solid += solids.outcomes[i].is_hit();
      // The gate stands a little way back in the south wall.
      tour.out_of_bounds += std::abs(x) > 23 || z < -17 || z > (std::abs(x) < 2 ? 17.25 : 17);
      tour.on_a_ceiling += !support.outcomes[i].is_hit() || y > 5;
      tour.in_the_hall += in_the_hall;
      tour.upstairs += in_the_hall && y == 3;
      tour.on_the_terrace += x < 18 && z > 0 && y > 3.5;
    }
  }

  const Engine level_ = *Engine::Create(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj"));
  std::vector<std::string> open_doors_;
  Random random_{1};
  std::vector<Vec3> feet_;
  std::vector<float> headings_;
};

void ExpectSafe(const Tour& tour) {
  EXPECT_EQ(tour.in_a_solid, 0);
  EXPECT_EQ(tour.out_of_bounds, 0);
  EXPECT_EQ(tour.on_a_ceiling, 0);
}

TEST(Walking, AgentsClimbStairsAndRampsAndNeverLeaveTheFloor) {
  const Tour tour = Walkers({{-18, 0, -3}, {-12, 0, -5}, {20, 0, -10}}, {"door"}).Walk();
  ExpectSafe(tour);
  EXPECT_GT(tour.upstairs, 0);
  EXPECT_GT(tour.on_the_terrace, 0);
}

TEST(Walking, OnlyAnOpenDoorLetsAgentsIn) {
  const std::vector<Vec3> doorstep = {{-12, 0, -1}};
  const Tour closed = Walkers(doorstep, {}).Walk();
  ExpectSafe(closed);
  EXPECT_EQ(closed.in_the_hall, 0);
  EXPECT_GT(Walkers(doorstep, {"door"}).Walk().in_the_hall, 0);
}

TEST(Walking, AgentsThatDoNotCheckTheirMovesEndInWalls) {
  EXPECT_GT(Walkers({{-12, 0, -1}}, {}).Walk(false).in_a_solid, 0);
}

}  // namespace
}  // namespace trihit::testing
