// Makes items whose answers follow from their construction, so that checking them needs no second
// collision engine. They are corners and centres of triangles, points clear of the mesh, and NaNs.

#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "client/load/workload/moving_scene.h"
#include "client/load/workload/surface.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::load {

struct KnownAnswer {
  enum class Expected { kHit, kMiss, kInvalid };

  // Kinds that take points use the start.
  Segment segment;
  Expected expected = Expected::kHit;

  // Another triangle may rightly win, so a hit is held to what is true of any winner.
  // The distance or height, if the kind has one, lies in this range.
  double least = 0;
  double most = 0;
  // The triangle's bounding box comes this close to the start. Locate and Ground ignore the height.
  double reach = std::numeric_limits<double>::infinity();
  // The triangle on which the item lies. It is among the hits, though it may not be the first.
  uint32_t triangle = 0;
  // How far rounding may move a length.
  double tolerance = 0;

  // A Move ends within `end_tolerance` of `end`, whether it hits or misses.
  Vec3 end = {};
  double end_tolerance = 0;
};

// Returns at least one item. `info` describes `mesh`, and must list its groups. For a scene, they
// are the flattened one.
std::vector<KnownAnswer> MakeKnownAnswers(const Mesh& mesh, const MeshInfo& info,
                                          const Query& query, uint64_t seed,
                                          const MovingScene& scene = {});

// Moves the item along with its triangle.
KnownAnswer AtPhase(KnownAnswer known, const MovingScene& scene, double phase);

}  // namespace trihit::load
