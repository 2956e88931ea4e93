#include "tests/bench/engine/cgal_peer.h"

#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Side_of_triangle_mesh.h>
#include <CGAL/Surface_mesh.h>

#include <memory>

namespace trihit::bench {

InsideTest MakeCgalPeer(const Mesh& mesh) {
  using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Surface = CGAL::Surface_mesh<Kernel::Point_3>;
  using Index = Surface::Vertex_index;
  const auto surface = std::make_shared<Surface>();
  for (const Vec3& v : mesh.vertices) surface->add_vertex({v.x, v.y, v.z});
  for (const auto& [a, b, c] : mesh.triangles) {
    if (surface->add_face(Index(a), Index(b), Index(c)) == Surface::null_face()) return {};
  }
  if (!CGAL::is_closed(*surface)) return {};
  const auto side = std::make_shared<CGAL::Side_of_triangle_mesh<Surface, Kernel>>(*surface);
  // The first query inside the bounds builds the tree.
  (*side)(surface->point(Index(mesh.triangles[0][0])));
  return [surface, side](std::span<const Vec3> points, std::vector<Outcome>& outcomes) {
    outcomes.clear();
    for (const Vec3& p : points) {
      const bool outside = (*side)({p.x, p.y, p.z}) == CGAL::ON_UNBOUNDED_SIDE;
      outcomes.push_back(outside ? Outcome::Miss() : Outcome::Hit(0));
    }
  };
}

}  // namespace trihit::bench
