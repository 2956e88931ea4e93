#pragma once

#include "tests/bench/motion/rock_field.h"

namespace trihit::bench {

// An instance array is quicker to move, and a geometry for each instance may be quicker to cast at.
enum class EmbreeInstances { kOneArray, kAGeometryEach };

// Casts single rays at the level's own scene, and then at a scene of kRockCount instances.
Caster MakeEmbreeCaster(const Mesh& level, const Mesh& rock, EmbreeInstances instances);

}  // namespace trihit::bench
