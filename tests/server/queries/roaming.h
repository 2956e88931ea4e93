// Characters that walk, dash, jump and fall at random through a level, with every move judged.

#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::testing {

struct RoamingPlan {
  // Only its parameters are used.
  Move body;
  Filter filter = {};
  size_t characters = 0;
  size_t ticks = 0;
  uint64_t seed = 1;
  // Whether the report keeps every move.
  bool record = false;
};

struct RoamingReport {
  uint64_t moves = 0;
  // How many of the moves ended standing, and had each Contact.
  uint64_t standing = 0, walls = 0, ceilings = 0, pushed = 0, stuck = 0, cut_short = 0;
  // How many asked for a place beyond the walls of their cell.
  uint64_t aimed_outside = 0;
  uint64_t fault_count = 0;
  // The first few.
  std::vector<std::string> faults;
  // The level with its cage.
  Mesh mesh;
  std::vector<Segment> recorded;
};

// Adds a cage of thin, oblique walls to `level`, as the group "cage", which divides it into closed
// cells. Beside the promises that MoveJudge checks, no character may leave its cell, or enter or
// leave a closed solid of the level. The moves are the same on every machine.
RoamingReport Roam(const Mesh& level, const RoamingPlan& plan);

}  // namespace trihit::testing
