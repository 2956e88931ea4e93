#pragma once

#include <span>

#include "tests/bench/motion/level.h"

namespace trihit::bench {

// Ticks of a level with thousands of rocks, against Embree and Jolt.
void PrintRocks(std::span<const Level> levels);

// A level with a few swinging doors, against the level alone.
void PrintDoors(std::span<const Level> levels);

// How the time to place instances grows with their number.
void PrintPlacing(std::span<const Level> levels);

}  // namespace trihit::bench
