// Makes items whose answers follow from their construction, so that checking them needs no second
// collision engine. They are corners and centres of triangles, points clear of the mesh, and NaNs.

#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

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
  // These are upper bounds, for the kinds in which the lowest index wins.
  uint32_t last_triangle = UINT32_MAX;
  uint32_t last_group = UINT32_MAX;

  // A Move ends within `end_tolerance` of `end`, whether it hits or misses.
  Vec3 end = {};
  double end_tolerance = 0;
};

// Returns at least one item. `info` describes `mesh`, and must list its groups.
std::vector<KnownAnswer> MakeKnownAnswers(const Mesh& mesh, const MeshInfo& info,
                                          const Query& query, uint64_t seed);

// Says what is wrong with entry `index` of the result, if anything.
std::optional<std::string> FindFault(const KnownAnswer& known, const Mesh& mesh, const Query& query,
                                     const Result& result, size_t index);

}  // namespace trihit::load
