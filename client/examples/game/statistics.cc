#include "statistics.h"

#include <algorithm>
#include <bit>
#include <cinttypes>
#include <cmath>
#include <cstdio>
#include <utility>

namespace game {
namespace {

void PrintTimes(const char* source, std::vector<Statistics::Milliseconds>& times) {
  std::printf("%-14s %5zu ticks", source, times.size());
  std::ranges::sort(times);
  if (!times.empty()) {
    std::printf("   median %.2f ms   p99 %.2f ms   longest %.2f ms",
                times[times.size() / 2].count(), times[times.size() * 99 / 100].count(),
                times.back().count());
  }
  std::printf("\n");
}

}  // namespace

void Statistics::AddTick(std::span<const Agent> agents, Milliseconds time, bool by_server) {
  for (size_t i = 0; i < agents_.size(); ++i) {
    const Agent& before = agents_[i];
    const auto [x, y, z] = agents[i].feet;
    metres_run_ += std::hypot(x - before.feet.x, z - before.feet.z);
    jumps_ += before.on_ground && !agents[i].on_ground && y > before.feet.y ? 1 : 0;
    const bool near_door =
        std::hypot(x - World::kHinge.x, z - World::kHinge.z) < World::kDoorSize.x + 1;
    door_pushes_ += agents[i].pushed && near_door ? 1 : 0;
    for (const float value : {x, y, z}) checksum_ = 31 * checksum_ + std::bit_cast<uint32_t>(value);
  }
  agents_.assign(agents.begin(), agents.end());
  (by_server ? server_times_ : engine_times_).push_back(time);
}

// The coordinates are those of samples/README.md.
void Statistics::PrintCrowd(int tick) {
  int in_hall = 0;
  int at_door = 0;
  int outside = 0;
  int riders = 0;
  float highest_rider = 0;
  std::vector<trihit::Segment> centres;
  for (const Agent& agent : agents_) {
    const auto [x, y, z] = agent.feet;
    in_hall += x > -20 && x < -4 && z > -14 && z < -2.25F ? 1 : 0;
    at_door += std::abs(x + 12) < 1 && std::abs(z + 2) < 0.25F ? 1 : 0;
    outside += std::abs(x) < 23 && std::abs(z) < 17.25F && y > -1.5F ? 0 : 1;
    riders += agent.on_lift ? 1 : 0;
    if (agent.on_lift) highest_rider = std::max(highest_rider, y);
    centres.push_back({{x, y + kHeight / 2, z}, {x, y + kHeight / 2, z}});
  }
  // A sweep of zero length is an overlap test.
  const trihit::Sweep bodies{centres, kRadius, /*half_axis=*/{0, kHeight / 2 - kRadius, 0}};
  engine_.Place(world_.scene()).CheckOk();
  const trihit::Result overlaps = *engine_.Run({bodies, World::WithoutFixedDoor()});
  std::printf(
      "tick %d: %d at the door, %d pushes by it, %d in the hall, %d on the lift at %.1f m, %td in "
      "a wall, %d out of the level\n",
      tick, at_door, std::exchange(door_pushes_, 0), in_hall, riders, highest_rider,
      std::ranges::count_if(overlaps.outcomes, &trihit::Outcome::is_hit), outside);
}

void Statistics::PrintTotals() {
  std::printf("in all: %.1f m an agent, %zu jumps, checksum %016" PRIx64 "\n",
              metres_run_ / static_cast<double>(agents_.size()), jumps_, checksum_);
  PrintTimes("by the server", server_times_);
  PrintTimes("by the engine", engine_times_);
}

}  // namespace game
