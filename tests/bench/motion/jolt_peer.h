#pragma once

#include <functional>

#include "tests/bench/motion/rock_field.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::bench {

inline constexpr float kTickSeconds = 1.0F / 30;
inline constexpr float kGravity = 9.81F;  // In metres a second squared.

// Answers a Sweep with Jolt's shape cast. Fills the distances, and the outcomes with triangle 0 for
// every hit. A capsule must be upright.
using Sweeper = std::function<void(const Sweep&, Result&)>;

// Answers the Move of one tick. Fills the ends, and the outcomes with a hit for each character that
// stands.
using Mover = std::function<void(const Move&, Result&)>;

// Casts rays straight at a mesh's shape, for the first hit.
struct JoltRays {
  // Fills the outcomes with triangle 0 for every hit.
  std::function<void(std::span<const Segment>, std::vector<Outcome>&)> cast;
  size_t bytes = 0;
};

JoltRays MakeJoltRays(const Mesh& mesh);

// From here on, the mesh is in metres, with Y up.
Sweeper MakeJoltSweeper(const Mesh& mesh);

// Keeps a CharacterVirtual for each segment of the first call, so later calls must have as many
// segments and the same sizes.
Mover MakeJoltMover(const Mesh& mesh);

// Casts at the level's own shape, and then at a physics system of kRockCount bodies. Its `tidy`
// rebuilds the broad phase, which moving the bodies only widens.
Caster MakeJoltCaster(const Mesh& level, const Mesh& rock);

}  // namespace trihit::bench
