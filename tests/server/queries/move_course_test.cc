// An obstacle course, and what a player expects of each obstacle. Y is up, and the character mostly
// heads along X. Each test runs at the origin, and again with Z up, turned and far away. Every move
// is also held to the contract.

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>

#include "tests/server/queries/move_judge.h"
#include "trihit/engine.h"

namespace trihit::testing {
namespace {

constexpr double kRadius = 0.4, kHeight = 1.8, kStep = 0.3, kSkin = kRadius / 20;
// Metres a tick, and a tick squared.
constexpr double kSlow = 0.016, kWalk = 0.1, kRun = 0.6, kGravity = 0.012;
// Rounding, far from the origin.
constexpr double kHair = 0.002;
constexpr double kWhole = 1e9;

double Radians(double degrees) { return degrees * std::numbers::pi / 180; }
double Tan(double degrees) { return std::tan(Radians(degrees)); }
Xyz Heading(double degrees, double length) {
  return {length * std::cos(Radians(degrees)), 0, length * std::sin(Radians(degrees))};
}

struct Pair {
  double u, v;
};

// The corners of triangles, three at a time.
using Shape = std::vector<Xyz>;

Shape operator+(Shape a, const Shape& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

// A parallelogram, cut into cells of about the given size. Half of its triangles face each way.
Shape Sheet(const Xyz& corner, const Xyz& u, const Xyz& v, double cell = kWhole) {
  const double rows = std::ceil(u.Length() / cell), columns = std::ceil(v.Length() / cell);
  const auto at = [&](int i, int j) { return corner + u * (i / rows) + v * (j / columns); };
  Shape shape;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      shape.insert(shape.end(), {at(i, j), at(i + 1, j), at(i + 1, j + 1), at(i, j), at(i, j + 1),
                                 at(i + 1, j + 1)});
    }
  }
  return shape;
}

Shape Level(double y, double half = 12, double cell = kWhole) {
  return Sheet({-half, y, -half}, {2 * half, 0, 0}, {0, 0, 2 * half}, cell);
}

Shape Block(const Xyz& low, const Xyz& high) {
  const Xyz x = {high.x - low.x, 0, 0}, y = {0, high.y - low.y, 0}, z = {0, 0, high.z - low.z};
  return Sheet(low, x, y) + Sheet(low, y, z) + Sheet(low, z, x) + Sheet(low + z, x, y) +
         Sheet(low + x, y, z) + Sheet(low + y, z, x);
}

// A line of (x, y), drawn out along Z.
Shape Profile(const std::vector<Pair>& line, double half = 12, double cell = kWhole) {
  Shape shape;
  for (size_t i = 1; i < line.size(); ++i) {
    const auto [x, y] = line[i - 1];
    shape = shape + Sheet({x, y, -half}, {line[i].u - x, line[i].v - y, 0}, {0, 0, 2 * half}, cell);
  }
  return shape;
}

// A thin wall along a line of (x, z).
Shape Fence(const std::vector<Pair>& line, double top = 4, double cell = kWhole) {
  Shape shape;
  for (size_t i = 1; i < line.size(); ++i) {
    const auto [x, z] = line[i - 1];
    shape = shape + Sheet({x, 0, z}, {line[i].u - x, 0, line[i].v - z}, {0, top, 0}, cell);
  }
  return shape;
}

// Three ways to make an upright wall at x = 0. The bricks have level faces that end flush with it.
std::vector<Shape> UprightWalls() {
  Shape bricks;
  for (int row = 0; row < 12; ++row) {
    for (int z = -12; z < 12; z += 3) {
      bricks = bricks + Block({0, 0.27 * row, 1.0 * z}, {0.4, 0.27 * (row + 1), z + 3.0});
    }
  }
  return {Fence({{0, -12}, {0, 12}}), Fence({{0, -12}, {0, 12}}, 4, 0.33), bricks};
}

struct Tick {
  Xyz feet;
  Xyz moved;
  uint32_t contacts;
  bool stands;
};
using Ticks = std::vector<Tick>;

#define EXPECT_EACH(ticks, claim)                                                               \
  for (const Tick& t : (ticks))                                                                 \
  ASSERT_TRUE(claim) << "at " << t.feet.x << ", " << t.feet.y << ", " << t.feet.z << ", moved " \
                     << t.moved.x << ", " << t.moved.y << ", " << t.moved.z << ", contacts "    \
                     << t.contacts << (t.stands ? ", standing" : ", in the air")

bool OnFloor(const Tick& t) { return t.stands && t.feet.y <= 2 * kSkin + kHair; }
std::span<const Tick> Last(const Ticks& ticks, size_t count) {
  return std::span(ticks).last(count);
}
bool Met(const Ticks& ticks, Contact contact) {
  return std::ranges::any_of(ticks, [&](const Tick& t) { return (t.contacts & contact) != 0; });
}

class MoveCourse : public ::testing::TestWithParam<bool> {
 protected:
  void Build(const Shape& level, const Shape& door = {}) {
    Mesh mesh = {.up_axis = up_, .group_names = {"level", "door"}};
    for (const Xyz& corner : level + door) mesh.vertices.push_back(Placed(corner).Rounded());
    for (uint32_t i = 0; i < mesh.vertices.size(); i += 3) {
      mesh.triangles.push_back({i, i + 1, i + 2});
      mesh.groups.push_back(i >= level.size() ? 1 : 0);
    }
    engine_ = *Engine::Create(std::move(mesh));
  }

  // Sets the character down, in the air as far as it knows.
  void Place(const Xyz& feet) {
    judge_.emplace(engine_->mesh(), body, filter);
    feet_ = Placed(feet).Rounded();
    stands_ = false;
    rising_ = 0;
  }

  void Stand(const Xyz& above) {
    Place(above);
    Step({0, -2 * kRadius, 0});
  }

  Tick Step(const Xyz& motion) {
    const Segment segment = {feet_, (Xyz::Of(feet_) + Turned(motion)).Rounded()};
    body.segments = {&segment, 1};
    const Result result = *engine_->Run({.kind = body, .filter = filter, .details = kMoveDetails});
    EXPECT_EQ(judge_->FaultIn(segment, stands_, result, 0), "");
    feet_ = result.ends[0];
    stands_ = result.outcomes[0].is_hit();
    return {Local(feet_), Local(feet_) - Local(segment.start), result.contacts[0], stands_};
  }

  // As a game would: with gravity, and with a jump of about `leap` whenever it stands.
  Ticks Walk(const Xyz& velocity, double count, double leap = 0) {
    Ticks ticks;
    for (int i = 0; i < count; ++i) {
      const bool jumps = stands_ && rising_ <= 0 && leap > 0;
      if (stands_ && rising_ <= 0) rising_ = 0;
      rising_ = jumps ? std::sqrt(2 * kGravity * leap) : rising_ - kGravity;
      ticks.push_back(Step(velocity + Xyz{0, rising_, 0}));
      if ((ticks.back().contacts & kContactCeiling) != 0) rising_ = 0;
    }
    return ticks;
  }

  Xyz feet() const { return Local(feet_); }

  Move body = {.radius = kRadius, .height = kHeight, .step_up = kStep};
  Filter filter;

 private:
  Xyz Turned(const Xyz& v) const {
    return FromYUp({cos_ * v.x - sin_ * v.z, v.y, sin_ * v.x + cos_ * v.z}, up_);
  }
  Xyz Placed(const Xyz& p) const { return Turned(p) + offset_; }
  Xyz Local(const Vec3& placed) const {
    const Xyz p = ToYUp(Xyz::Of(placed) - offset_, up_);
    return {cos_ * p.x + sin_ * p.z, p.y, cos_ * p.z - sin_ * p.x};
  }

  const UpAxis up_ = GetParam() ? UpAxis::kZ : UpAxis::kY;
  const double cos_ = GetParam() ? -0.6 : 1, sin_ = GetParam() ? 0.8 : 0;
  const Xyz offset_ = GetParam() ? Xyz{1300, -1500, 170} : Xyz{};
  std::optional<Engine> engine_;
  std::optional<MoveJudge> judge_;
  Vec3 feet_;
  bool stands_ = false;
  double rising_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Move, MoveCourse, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "FarAway" : "AtTheOrigin"; });

TEST_P(MoveCourse, WalksOverSeamsAtFullSpeed) {
  for (const Shape& floor : {Level(0), Level(0, 7, 0.28),
                             Block({-9, -1, -9}, {0, 0, 9}) + Block({0, -1, -9}, {9, 0, 9})}) {
    Build(floor);
    for (const double speed : {kSlow, kWalk, kRun}) {
      const Xyz velocity = Heading(37, speed);
      // The feet start on the floor itself, with no skin.
      Place(velocity * -10);
      EXPECT_EACH(Walk(velocity, 20),
                  OnFloor(t) && t.contacts == 0 &&
                      std::hypot(t.moved.x - velocity.x, t.moved.z - velocity.z) < kHair / 4);
      EXPECT_NEAR(feet().y, kSkin, kHair);
    }
  }
}

TEST_P(MoveCourse, SlidesAlongAWallAndLeavesItFreely) {
  for (const Shape& wall : UprightWalls()) {
    Build(Level(0) + wall);
    for (const double speed : {kSlow, kWalk, kRun}) {
      for (const double angle : {1, 45, 90}) {
        const Xyz velocity = Heading(90 - angle, speed);
        Stand({-kRadius - 1.5 * kSkin, kSkin, -15 * velocity.z});
        const Ticks ticks = Walk(velocity, 30);
        EXPECT_EACH(ticks, OnFloor(t) && std::abs(t.moved.z - velocity.z) < kHair + speed / 50);
        if (angle == 1) continue;
        EXPECT_EACH(Last(ticks, 20),
                    t.contacts == kContactWall && std::abs(t.feet.x + kRadius + kSkin) < kHair);
        EXPECT_EACH(Walk({-kWalk, 0, 0}, 2), t.contacts == 0 && t.moved.x < kHair - kWalk);
      }
    }
  }
}

TEST_P(MoveCourse, KeepsItsGroundBesideAWallOfManySmallTriangles) {
  Build(Level(0) + Fence({{0, -0.5}, {0, 0.5}}, 2, 0.05));
  // The wall is nearer than the floor.
  Place({-kRadius - kSkin / 2, 1.5 * kSkin, 0});
  EXPECT_TRUE(Step({}).stands);
}

TEST_P(MoveCourse, NeitherClimbsALeaningWallNorIsPressedDownByAnOverhang) {
  for (const double lean : {0.5, -0.5}) {
    Build(Level(0) + Profile({{0, 0}, {lean, 3}}));
    Stand({-1, kSkin, -5});
    const Ticks ticks = Walk(Heading(30, kWalk), 40);
    EXPECT_EACH(Last(ticks, 25), t.contacts == kContactWall && std::abs(t.feet.y - kSkin) < kHair &&
                                     t.moved.z > kWalk / 2 - kHair);
  }
}

TEST_P(MoveCourse, ComesToRestInACorner) {
  for (const double opening : {15, 90, 165}) {
    const Xyz end = Heading(180 - opening / 2, 8);
    Build(Level(0) + Fence({{end.x, end.z}, {0, 0}, {end.x, -end.z}}));
    const double nook = (kRadius + kSkin) / std::sin(Radians(opening / 2));
    for (const double speed : {kWalk, kRun}) {
      Stand({-nook - 0.5, kSkin, 0});
      const Ticks ticks = Walk(Heading(0.5 * (90 - opening / 2), speed), 40);
      EXPECT_EACH(Last(ticks, 10), OnFloor(t) && t.moved.Length() < kHair);
      EXPECT_NEAR(feet().x, -nook, kSkin);
      EXPECT_LT(Step({-kWalk, 0, 0}).moved.x, kHair - kWalk);
    }
  }
}

TEST_P(MoveCourse, SlidesAroundAPillar) {
  for (const int sides : {4, 64}) {
    std::vector<Pair> rim;
    for (int i = 0; i <= sides; ++i) {
      const Xyz corner = Heading(360.0 * i / sides, 0.8);
      rim.push_back({corner.x, corner.z});
    }
    Build(Level(0) + Fence(rim));
    Stand({-1.6, kSkin, 0.3});
    EXPECT_EACH(Walk({kWalk, 0, 0}, 60), OnFloor(t) && t.moved.x > -kHair && t.moved.z > -kHair);
    EXPECT_GT(feet().x, 1);
  }
}

TEST_P(MoveCourse, StandsWedgedInADitchAndWalksAlongIt) {
  for (const double left : {20, 57, 80}) {
    Build(Profile({{-2, 2 * Tan(left)}, {0, 0}, {2, 2 * Tan(57)}}));
    Place({0.1, 3, -11});
    ASSERT_TRUE(Walk({}, 60).back().stands);
    const double bottom = feet().y;
    EXPECT_EACH(Walk({0, 0, kWalk}, 200),
                t.stands && t.moved.z > 0.9 * kWalk && std::abs(t.feet.y - bottom) < 4 * kSkin);
  }
}

TEST_P(MoveCourse, ClimbsAStepUpToTheLimitAtAnySpeed) {
  // The second limit is above the centre of the round bottom.
  for (const double limit : {kStep, 0.7}) {
    body.step_up = static_cast<float>(limit);
    for (const double rise : {0.1 * limit, 0.6 * limit, 0.98 * limit}) {
      Build(Level(0) + Block({0, 0, -9}, {9, rise, 9}));
      for (const double speed : {kSlow, kWalk, kRun}) {
        Stand({-kRadius - 3 * kSkin, kSkin, 0});
        const Xyz velocity = Heading(40, speed);
        EXPECT_EACH(Walk(velocity, 1 / velocity.x),
                    t.stands && t.feet.y < rise + 2 * kSkin && t.moved.x < velocity.x + kHair);
        EXPECT_GT(feet().x, 0.4) << "rise " << rise << ", speed " << speed;
      }
    }
  }
}

TEST_P(MoveCourse, DoesNotClimbAHigherStep) {
  for (const double rise : {1.03 * kStep, kRadius + 0.03, 1.0}) {
    Build(Level(0) + Block({0, 0, -12}, {9, rise, 12}));
    for (const double speed : {kSlow, kWalk, kRun, 1.6}) {
      Stand({-kRadius - 3 * kSkin, kSkin, -10});
      EXPECT_EACH(Walk(Heading(20, speed), 30), OnFloor(t) && t.feet.x < 0);
    }
  }
}

TEST_P(MoveCourse, ClimbsABevelledStepAndAThinBoardSlowly) {
  const Shape bevel = Profile({{0, 0}, {0, 0.18}, {0.04, 0.28}, {9, 0.28}});
  for (const Shape& obstacle : {bevel, Fence({{0, -9}, {0, 9}}, 0.28)}) {
    Build(Level(0) + obstacle);
    Stand({-0.5, kSkin, 0});
    Walk({kSlow, 0, 0}, 70);
    EXPECT_GT(feet().x, 0.3);
  }
}

TEST_P(MoveCourse, KeepsToTheGroundOnStairsBesideAWall) {
  for (const double tread : {0.3, 0.8}) {
    std::vector<Pair> steps = {{-4, 0}};
    for (int i = 0; i < 8; ++i) {
      steps.push_back({tread * i, 0.27 * i});
      steps.push_back({tread * i, 0.27 * (i + 1)});
    }
    steps.push_back({12, steps.back().v});
    Build(Profile(steps) + Fence({{-4, 0.44}, {12, 0.44}}, 5));
    for (const double angle : {0, 25}) {
      Stand({-0.6, kSkin, 0});
      const double length = 8 * tread + 2;
      EXPECT_EACH(Walk(Heading(angle, kWalk), length / kWalk), t.stands);
      EXPECT_NEAR(feet().y, 8 * 0.27 + kSkin, kSkin);
      EXPECT_EACH(Walk(Heading(180 - angle, kWalk), 1.1 * length / kWalk), t.stands);
      EXPECT_NEAR(feet().y, kSkin, kSkin);
    }
  }
}

TEST_P(MoveCourse, WalksOverARampWithoutLeavingItOrCreeping) {
  for (const double cell : {kWhole, 0.4}) {
    const double top = 1.6 * Tan(43);
    Build(Profile({{-4, 0}, {0, 0}, {1.6, top}, {8, top}}, 4, cell));
    for (const double speed : {kWalk, kRun}) {
      Stand({-1, kSkin, -2});
      EXPECT_EACH(Walk(Heading(20, speed), 4 / speed), t.stands && t.contacts == 0);
      EXPECT_NEAR(feet().y, top + kSkin, kSkin);
      EXPECT_EACH(Walk(Heading(200, kWalk), 44), t.stands && t.contacts == 0);
    }
    Stand({0.8, top, -2});
    EXPECT_EACH(Walk({}, 5), t.stands && t.moved.Length() == 0);
    EXPECT_EACH(Walk({0, 0, kWalk}, 30), t.stands && std::abs(t.feet.x - 0.8) < 5 * kHair);
    EXPECT_FALSE(Step({kWalk, 0.4, 0}).stands);
  }
}

TEST_P(MoveCourse, NeitherWalksNorJumpsUpASteepSlope) {
  for (const double slope : {48, 86}) {
    for (const double cell : {kWhole, 0.3}) {
      Build(Level(0) + Profile({{0, 0}, {5 / Tan(slope), 5}}, 5, cell));
      for (const double speed : {kSlow, kRun}) {
        Stand({-0.5, kSkin, 0});
        EXPECT_EACH(Walk({speed, 0, 0}, 30), OnFloor(t));
        EXPECT_EACH(Walk({speed, 0, 0}, 60, 0.8), t.feet.y < 1 && (!t.stands || OnFloor(t)));
      }
      Place({3 / Tan(slope) - 0.7, 3, 0.1});
      const Ticks ticks = Walk({kSlow, 0, 0}, 70);
      EXPECT_TRUE(OnFloor(ticks.back()) && Met(ticks, kContactWall));
    }
  }
}

TEST_P(MoveCourse, JumpsAlongAWallWithoutCatchingOnIt) {
  body.step_up = 0.55F;
  for (const Shape& wall : UprightWalls()) {
    Build(Level(0) + wall);
    Stand({-kRadius - kSkin, kSkin, -4});
    const Ticks ticks = Walk({kWalk, 0, kWalk}, 70, 1);
    EXPECT_EACH(ticks, t.contacts == kContactWall && (!t.stands || OnFloor(t)));
    EXPECT_NEAR(std::ranges::max(ticks, {}, [](const Tick& t) { return t.feet.y; }).feet.y, 1.1,
                0.02);
  }
}

TEST_P(MoveCourse, ReportsACeilingOnlyWhenItStopsARise) {
  Build(Level(0) + Level(kHeight + 0.1, 4, 0.4));
  for (const double leap : {0, 2, 5000}) {
    Stand({-2, kSkin, 0.1});
    const Ticks ticks = Walk({kWalk, 0, 0}, 30, leap);
    EXPECT_EACH(ticks, t.feet.y < 0.1 && t.moved.x > kWalk - kHair);
    EXPECT_EQ(Met(ticks, kContactCeiling), leap > 0);
    EXPECT_FALSE(Met(ticks, kContactWall));
  }
}

TEST_P(MoveCourse, BacksDownOutOfAnAttic) {
  for (const float step_down : {0.3F, 0.0F}) {
    body.step_down = step_down;
    Build(Profile({{-4, -4 * Tan(32)}, {4, 4 * Tan(32)}}) + Profile({{-4, 1.4}, {4, 3}}));
    Stand({-0.4, 0, 0});
    EXPECT_EQ(Walk({kWalk, 0, 0}, 30).back().contacts, kContactWall);
    EXPECT_EACH(Walk({-kWalk, 0, 0}, 10), t.moved.x < -0.9 * kWalk);
  }
}

TEST_P(MoveCourse, StepsUnderALintelOnlyIfThereIsRoom) {
  for (const double rise : {0.1, 0.27}) {
    for (const double room : {-kSkin, 4 * kSkin}) {
      Build(Level(0) + Block({0, -1, -3}, {9, rise, 3}) +
            Block({0, rise + kHeight + room, -3}, {1, 4, 3}));
      for (const double speed : {kSlow, kWalk, kRun}) {
        Stand({-0.5, kSkin, 1});
        Walk({speed, 0, 0}, 1.5 / speed + 3);
        EXPECT_EQ(feet().x > 0.2, room > 0) << "rise " << rise << ", speed " << speed;
      }
    }
  }
}

TEST_P(MoveCourse, PassesAGapOnlyIfItIsWiderThanTheCapsule) {
  for (const double spare : {-kSkin / 2, 3 * kSkin}) {
    const double half = kRadius + spare / 2;
    Build(Level(0) + Fence({{0, 4}, {0, half}, {2, half}}) +
          Fence({{0, -4}, {0, -half}, {2, -half}}));
    for (const double speed : {kWalk, kRun}) {
      Stand({-0.5, kSkin, 0.12});
      EXPECT_EACH(Walk({speed, 0, -speed / 5}, 4 / speed), OnFloor(t));
      EXPECT_EQ(feet().x > 2, spare > 0);
      EXPECT_EQ(feet().x < 0, spare < 0);
    }
  }
}

TEST_P(MoveCourse, WalksDownACorridorInWhichItsSkinDoesNotFit) {
  const double half = kRadius + kSkin / 4;
  Build(Level(0) + Fence({{-9, half}, {9, half}}, 3, 1) + Fence({{-9, -half}, {9, -half}}, 3, 1));
  Stand({-8, kSkin, 0});
  EXPECT_EACH(Walk({kWalk, 0, 0.03}, 150), OnFloor(t) && t.moved.x > 0.9 * kWalk);
}

TEST_P(MoveCourse, WalksAlongALedgeAndOffIt) {
  Build(Level(-2) + Block({-4, -2, -4}, {0, 0, 4}));
  Stand({-0.01, 0.3, -2});
  EXPECT_EACH(Walk({0, 0, kWalk}, 20), OnFloor(t) && t.moved.z > kWalk - kHair);
  const Ticks ticks = Walk({kWalk, 0, 0}, 40);
  EXPECT_EACH(ticks, t.moved.x > kWalk - kHair);
  EXPECT_FALSE(std::ranges::all_of(ticks, &Tick::stands));
  EXPECT_NEAR(feet().y, kSkin - 2, kHair);
}

TEST_P(MoveCourse, IsLoweredByStepDownAndNoMore) {
  Build(Profile({{-4, 0}, {0, 0}, {0, -0.24}, {4, -0.24}}));
  for (const float step_down : {0.3F, 0.0F}) {
    body.step_down = step_down;
    Stand({-0.2, kSkin, 0});
    EXPECT_EQ(Step({1.2, 0, 0}).stands, step_down > 0);
  }
}

TEST_P(MoveCourse, IsStoppedByAThinWallAndFloorAtAnySpeed) {
  Build(Level(0, 1100) + Fence({{0, -1100}, {0, 1100}}, 40));
  for (const double length : {2, 24, 1000}) {
    for (const double y : {kSkin, 1.2}) {
      Place({-std::min(length / 2, 100.0), y, 0});
      const Tick t = Step(Heading(20, length));
      EXPECT_NEAR(t.feet.x, -kRadius - kSkin, kSkin / 2);
      EXPECT_NEAR(t.feet.z, Heading(20, length).z, length / 100);
      EXPECT_EQ(t.contacts, kContactWall);
    }
    Place({-3, length / 2, 0});
    EXPECT_TRUE(OnFloor(Step({0, -length, 0})));
  }
}

TEST_P(MoveCourse, IsNotLaunchedByARampInALongDash) {
  Build(Profile({{-90, 0}, {0, 0}, {2, 1}, {200, 1}}));
  // From the air, and from so far along the ground that it has used up its strides.
  for (const Xyz& start : {Xyz{-5, 0.3, 0}, Xyz{-85, kSkin, 0}}) {
    Place(start);
    const Tick t = Step({150, 0, 0});
    EXPECT_NEAR(t.moved.x, 150, kHair);
    EXPECT_LT(t.feet.y, 1 + kRadius);
    EXPECT_EQ(t.contacts, 0);
  }
}

TEST_P(MoveCourse, IsPushedOutOnTheNearSide) {
  for (const double cell : {kWhole, 0.3}) {
    Build(Level(0, 2, cell) + Fence({{0, -2}, {0, 2}}, 4, cell));
    for (const double x : {-0.38, 0.04}) {
      // At the greater depth the axis pierces the floor.
      for (const double depth : {0.02, 0.7}) {
        Place({x, -depth, 0.2});
        const Tick t = Step({});
        EXPECT_EQ(t.contacts, kContactPushed);
        const Xyz nearest = {std::copysign(kRadius + kSkin, x), kSkin, 0.2};
        EXPECT_LT((t.feet - nearest).Length(), kSkin) << "x " << x << ", depth " << depth;
        Place({x, -depth, 0.2});
        EXPECT_GT(Step({-40 * x, -2, 0}).feet.x * x, 0);
      }
    }
  }
}

TEST_P(MoveCourse, IsStuckWhenCrushed) {
  for (const Xyz& size : {Xyz{0.39, 3, 2}, Xyz{2, 0.98 * kHeight, 2}}) {
    Build(Block({-size.x, 0, -size.z}, size));
    Place({0.005, 0, 0});
    EXPECT_EQ(Step({0, 0, kWalk}).contacts, kContactStuck);
  }
}

TEST_P(MoveCourse, PassesThroughADoorThatTheFilterHides) {
  Build(Level(0), Block({0, 0, -4}, {0.2, 4, 4}));
  for (const bool open : {false, true}) {
    if (open) filter.skip_groups = {"door"};
    Stand({-1, kSkin, 0});
    EXPECT_EACH(Walk({kWalk, 0, 0}, 20), OnFloor(t));
    EXPECT_EQ(feet().x > 0, open);
  }
}

}  // namespace
}  // namespace trihit::testing
