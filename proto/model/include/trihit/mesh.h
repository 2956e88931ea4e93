// A triangle mesh, and what is known about one once it is indexed.

#ifndef TRIHIT_MESH_H_
#define TRIHIT_MESH_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace trihit {

// Three packed floats, like glm::vec3.
struct Vec3 {
  float x = 0;
  float y = 0;
  float z = 0;

  friend bool operator==(const Vec3&, const Vec3&) = default;
};

enum class UpAxis { kY = 1, kZ = 2 };

// Indices into Mesh::vertices. The normal is (b - a) x (c - a) for corners a, b and c.
using Triangle = std::array<uint32_t, 3>;

struct Mesh {
  UpAxis up_axis = UpAxis::kY;
  // Each coordinate must be within +-1e9. A 2D mesh has z = 0, and Z up.
  std::vector<Vec3> vertices;
  // A mesh needs at least one triangle.
  std::vector<Triangle> triangles;
  // There may be up to 16,384 distinct names, each of 1 to 128 bytes of UTF-8. If there are none,
  // every triangle is in one group named "default".
  std::vector<std::string> group_names = {};
  // An index into group_names for each triangle; empty if there are no names.
  std::vector<uint32_t> groups = {};

  friend bool operator==(const Mesh&, const Mesh&) = default;
};

struct Group {
  std::string name;
  uint32_t triangle_count = 0;
  // Whether the group bounds a solid, so that Inside sees it.
  bool closed = false;

  friend bool operator==(const Group&, const Group&) = default;
};

struct MeshInfo {
  // The name on a server; empty in an Engine.
  std::string name;
  // A hash of the geometry, groups and up axis. It is never 0, and is the same in every release.
  uint64_t version = 0;
  UpAxis up_axis = UpAxis::kY;
  uint32_t vertex_count = 0;
  uint32_t triangle_count = 0;
  // Triangles of zero area, which are never hit.
  uint32_t degenerate_count = 0;
  // Opposite corners of the box around all triangles.
  Vec3 bounds_min;
  Vec3 bounds_max;
  // The memory that the mesh and its indexes take.
  uint64_t memory_bytes = 0;
  // The groups are left out of a list of meshes.
  std::vector<Group> groups;
};

}  // namespace trihit

#endif  // TRIHIT_MESH_H_
