#pragma once

#include <functional>
#include <span>
#include <vector>

#include "trihit/query.h"

namespace trihit::bench {

using InsideTest =
    std::function<void(std::span<const Vec3> points, std::vector<Outcome>& outcomes)>;

// Returns CGAL's Side_of_triangle_mesh with its tree built, or an empty function if CGAL does not
// find the mesh closed.
InsideTest MakeCgalPeer(const Mesh& mesh);

}  // namespace trihit::bench
