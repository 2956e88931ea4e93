// Seeded meshes and queries on which inexact code goes wrong.

#pragma once

#include <string>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::testing {

// Each has the groups "a", "b" and "c", of which at least one is closed.
std::vector<std::string> AwkwardMeshNames();
Mesh AwkwardMesh(const std::string& name, uint64_t seed);

// Every kind, with several parameters and filters. The items lie on corners and edges, a float
// beside them, near the surface and anywhere.
class AwkwardQueries {
 public:
  AwkwardQueries(const Mesh& mesh, size_t count, uint64_t seed);
  AwkwardQueries(const AwkwardQueries&) = delete;
  AwkwardQueries& operator=(const AwkwardQueries&) = delete;

  const std::vector<Query>& all() const { return queries_; }

 private:
  std::vector<Vec3> points_;
  std::vector<Vec2> points_2d_;
  std::vector<Segment> segments_;
  std::vector<Query> queries_;
};

}  // namespace trihit::testing
