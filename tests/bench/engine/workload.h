// The meshes and queries that every benchmark shares. docs/performance.md gives the method.

#pragma once

#include <span>
#include <string>
#include <vector>

#include "tests/support/meshes/random.h"
#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::bench {

inline constexpr size_t kQueryCount = 65'536;
inline constexpr uint32_t kTerrainSide = 708;

struct Subject {
  std::string name;
  Mesh mesh;
  Vec3 low, high;
  float diagonal = 0;
  // This length is Thick's half-thickness and Ground's step up. Points lie up to 2h from the
  // surface.
  float h = 0;
  // Only sweeps and moves use this, since they have a human's sizes.
  float units_a_metre = 1;
};

// Reads FILE or FILE:UNITS_A_METRE. Ends the process if the file cannot be read.
Subject LoadSubject(const std::string& argument);

Subject TerrainSubject(uint32_t vertices_a_side = kTerrainSide);

// Returns the files' meshes, or generated ones if there are no files, and then the terrain.
std::vector<Subject> LoadSubjects(std::span<const std::string> files);

// Returns a unit vector. All directions are equally likely.
Vec3 RandomDirection(testing::Random& random);

enum class Whereabouts {
  kNearSurface,  // Spread by area, then moved by up to 2h on each axis.
  kOnEdges,      // Corners, and midpoints of edges.
  kFar,          // One to two diagonals from the centre.
};

// Holds the same places in the form that each kind takes. Segments are a tenth of the diagonal
// long.
struct Items {
  std::vector<Vec3> points;
  std::vector<Vec2> points_2d;
  std::vector<Segment> segments;
};

Items MakeItems(const Subject& subject, size_t count = kQueryCount,
                Whereabouts whereabouts = Whereabouts::kNearSurface);

// Returns the query with all of the items, which it refers to. Thick and Ground get the subject's
// h.
Query WithItems(Query query, const Subject& subject, const Items& items);

}  // namespace trihit::bench
