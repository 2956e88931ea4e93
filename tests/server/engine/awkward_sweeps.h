// Seeded sweeps on which inexact code goes wrong.

#pragma once

#include <string>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"

namespace trihit::testing {

// These are the awkward meshes, and sparse ones on which a shape can reach any edge or corner.
std::vector<std::string> SweptMeshNames();
Mesh SweptMesh(const std::string& name, uint64_t seed);

// Spheres and capsules, from far thinner than the rounding to far larger than a triangle, with all
// details and some filters. Each segment leads to, from or past a place where the shape touches a
// face, an edge or a corner.
class AwkwardSweeps {
 public:
  // Makes `count` segments for each shape.
  AwkwardSweeps(const Mesh& mesh, size_t count, uint64_t seed);
  AwkwardSweeps(const AwkwardSweeps&) = delete;
  AwkwardSweeps& operator=(const AwkwardSweeps&) = delete;

  const std::vector<Query>& all() const { return queries_; }

 private:
  std::vector<std::vector<Segment>> segments_;
  std::vector<Query> queries_;
};

}  // namespace trihit::testing
