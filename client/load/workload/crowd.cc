#include "client/load/workload/crowd.h"

#include <algorithm>
#include <bit>

namespace trihit::load {
namespace {

constexpr double kWalkingMetresPerSecond = 4;
constexpr double kGravityMetresPerSecondSquared = 9.81;
// A player keeps a heading for a random time up to this, and so slides along the walls it meets.
constexpr double kMaxSecondsUntilTurn = 2;
// A rate outside a game's range still gives moves of a game's length.
constexpr double kShortestTickSeconds = 1.0 / 240;
constexpr double kLongestTickSeconds = 1.0 / 10;

}  // namespace

Crowd::Crowd(const Playground& playground, uint32_t client, size_t size, double ticks_per_second)
    : playground_(playground),
      tick_seconds_(std::clamp(1 / ticks_per_second, kShortestTickSeconds, kLongestTickSeconds)),
      gravity_(kGravityMetresPerSecondSquared * playground.units_per_metre * tick_seconds_ *
               tick_seconds_),
      random_(playground.seed + (uint64_t{client} << 32)),
      players_(size) {
  for (Player& player : players_) Spawn(player);
}

Segment Crowd::NextMove(size_t player) const {
  const auto& [feet, step, ticks_until_turn] = players_[player];
  return {std::bit_cast<Vec3>(feet), {feet[0] + step[0], feet[1] + step[1], feet[2] + step[2]}};
}

void Crowd::Arrive(size_t player, const Result& result, size_t entry) {
  Player& moved = players_[player];
  const size_t up = playground_.up_index;
  const Outcome ground = result.outcomes[entry];
  moved.feet = std::bit_cast<Floats>(result.ends[entry]);
  moved.step[up] = (ground.is_hit() ? 0 : moved.step[up]) - gravity_;
  if (ground.is_invalid() || (result.contacts[entry] & kContactStuck) != 0 ||
      moved.feet[up] < playground_.lowest) {
    Spawn(moved);
  } else if (--moved.ticks_until_turn == 0) {
    Turn(moved);
  }
}

void Crowd::Spawn(Player& player) {
  player.feet = std::bit_cast<Floats>(playground_.spawns[random_.Below(playground_.spawns.size())]);
  player.step[playground_.up_index] = -gravity_;
  Turn(player);
}

void Crowd::Turn(Player& player) {
  const Point heading = RandomDirection(random_, playground_.up_index);
  const double length = kWalkingMetresPerSecond * playground_.units_per_metre * tick_seconds_;
  for (size_t axis = 0; axis < 3; ++axis) {
    if (axis != playground_.up_index) player.step[axis] = heading[axis] * length;
  }
  player.ticks_until_turn = 1 + random_.Below(kMaxSecondsUntilTurn / tick_seconds_);
}

}  // namespace trihit::load
