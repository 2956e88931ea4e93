#include "tests/bench/motion/crowd.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/bench/engine/timing.h"
#include "tests/support/meshes/random.h"

namespace trihit::bench {
namespace {

constexpr int kTicksATurn = 10;
// A character takes a new random heading once in this many ticks, whatever it has met.
constexpr size_t kTicksAHeading = 30;

class Crowd {
 public:
  explicit Crowd(const Level& level) : level_(level), segments_(kCrowdSize) {
    lowest_ = std::ranges::min(level.engine.mesh().vertices, {}, &Vec3::y).y;
    for (size_t i = 0; i < kCrowdSize; ++i) {
      characters_.push_back({level.starts[i].feet, RandomHeading()});
    }
  }

  void Tick(const Mover& mover) {
    for (size_t i = 0; i < kCrowdSize; ++i) segments_[i] = NextSegment(i);
    Move move = kHuman;
    move.segments = segments_;
    seconds_.push_back(Seconds([&] { mover(move, result_); }));
    for (size_t i = 0; i < kCrowdSize; ++i) {
      Character& character = characters_[i];
      const Vec3& end = result_.ends[i];
      metres_ += std::hypot(end.x - character.feet.x, end.z - character.feet.z);
      character.feet = end;
      if (result_.outcomes[i].is_hit()) {
        character.falling_speed = 0;
        ++standing_steps_;
      }
    }
  }

  Walk Summary() const {
    return {Median(seconds_) * 1e6, metres_ / kCrowdSize,
            static_cast<double>(standing_steps_) / (kCrowdSize * kCrowdTicks)};
  }

 private:
  struct Character {
    Vec3 feet;
    float heading;  // In radians.
    float falling_speed = 0;
  };

  float RandomHeading() { return random_.Within(std::numbers::pi); }

  Segment NextSegment(size_t i) {
    auto& [feet, heading, falling_speed] = characters_[i];
    if ((seconds_.size() + i) % kTicksAHeading == 0) heading = RandomHeading();
    // A character that has fallen out of the level starts again, since empty space costs nothing.
    if (feet.y < lowest_ - kHuman.height) {
      feet = level_.starts[i].feet;
      falling_speed = 0;
    }
    falling_speed += kGravity * kTickSeconds;
    const float stride = kWalkingSpeed * kTickSeconds;
    return {feet,
            {feet.x + stride * std::cos(heading), feet.y - falling_speed * kTickSeconds,
             feet.z + stride * std::sin(heading)}};
  }

  const Level& level_;
  float lowest_;
  testing::Random random_{3};
  std::vector<Character> characters_;
  std::vector<Segment> segments_;
  Result result_;
  // This has an entry for each tick so far.
  std::vector<double> seconds_;
  double metres_ = 0;
  size_t standing_steps_ = 0;
};

}  // namespace

std::vector<Walk> RaceCrowds(const Level& level, const std::vector<Mover>& movers) {
  std::vector<Crowd> crowds(movers.size(), Crowd(level));
  for (int turn = 0; turn < kCrowdTicks / kTicksATurn; ++turn) {
    for (size_t i = 0; i < movers.size(); ++i) {
      for (int tick = 0; tick < kTicksATurn; ++tick) crowds[i].Tick(movers[i]);
    }
  }
  std::vector<Walk> walks(crowds.size());
  std::ranges::transform(crowds, walks.begin(), &Crowd::Summary);
  return walks;
}

}  // namespace trihit::bench
