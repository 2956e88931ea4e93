// How a mesh's triangles join. As for a closed group, vertices at one position are one vertex.

#pragma once

#include <algorithm>
#include <numeric>
#include <span>
#include <vector>

#include "server/geometry/vector.h"
#include "trihit/mesh.h"

namespace trihit::check {

using Point = Vector<double>;

inline Point ToPoint(const Vec3& v) { return {v.x, v.y, v.z}; }
inline Vec3 ToVec3(const Point& p) {
  return {static_cast<float>(p.x), static_cast<float>(p.y), static_cast<float>(p.z)};
}

// One side of one triangle, in the direction of its winding.
struct HalfEdge {
  uint32_t from;
  uint32_t to;
  uint32_t triangle;

  int sign() const { return from < to ? 1 : -1; }
};

using Loop = std::vector<HalfEdge>;

// Some of a mesh's triangles, numbered anew, welded, and turned so that z is up.
class Topology {
 public:
  Topology(const Mesh& source, std::span<const uint32_t> triangles);

  const Mesh& mesh() const { return mesh_; }
  uint32_t size() const { return static_cast<uint32_t>(source_triangles_.size()); }
  uint32_t SourceOf(uint32_t triangle) const { return source_triangles_[triangle]; }
  // Turns a point back to the source's axes.
  Vec3 ToSource(const Point& point) const;

  Point At(uint32_t vertex) const { return ToPoint(mesh_.vertices[vertex]); }
  Point Corner(uint32_t triangle, int corner) const {
    return At(mesh_.triangles[triangle][corner]);
  }
  Point Centre(uint32_t triangle) const;
  Point Centre(const Loop& loop) const;
  // Returns the normal, with the triangle's area as its length.
  Point Area(uint32_t triangle) const;

  // Leaves the marked triangles out of the edges.
  void Hide(const std::vector<bool>& is_hidden);

  // Calls visit(half_edges) with all that lie between each pair of vertices.
  void ForEachEdge(const auto& visit) const {
    for (auto first = half_edges_.begin(), last = first; first != half_edges_.end(); first = last) {
      while (last != half_edges_.end() && Ends(*last) == Ends(*first)) ++last;
      visit(std::span(first, last));
    }
  }

  // Returns the half-edges that have no reverse, as loops that pass no vertex twice. With
  // `only_facing_up`, the other triangles count as absent.
  std::vector<Loop> OpenLoops(bool only_facing_up = false) const;

 private:
  static std::pair<uint32_t, uint32_t> Ends(const HalfEdge& edge) {
    return std::minmax(edge.from, edge.to);
  }

  UpAxis source_up_;
  std::vector<uint32_t> source_triangles_;
  Mesh mesh_;
  // These are sorted by their Ends.
  std::vector<HalfEdge> half_edges_;
};

class DisjointSets {
 public:
  explicit DisjointSets(size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  uint32_t Find(uint32_t item) {
    while (parents_[item] != item) item = parents_[item] = parents_[parents_[item]];
    return item;
  }
  void Join(uint32_t a, uint32_t b) {
    const uint32_t root = Find(a);
    parents_[Find(b)] = root;
  }

 private:
  std::vector<uint32_t> parents_;
};

}  // namespace trihit::check
