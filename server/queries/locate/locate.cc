#include "server/queries/locate/locate.h"

#include "server/geometry/vertical_line.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

namespace trihit {

void Run(Search& search, const Locate& locate, std::span<const Vec3> points) {
  const bool exact =
      locate.algorithm == Algorithm::kDefault || locate.algorithm == Algorithm::kExact;
  const auto for_each_first_hit = [&](const MeshView& view, const auto& visit) {
    LocateCollector firsts(points.size());
    if (exact) {
      LocateExactly(search, view, points, firsts);
    } else {
      LocateClassically(search, view, points, locate.algorithm, firsts);
    }
    for (size_t item = 0; item < points.size(); ++item) visit(item, firsts.best(item));
  };
  if (search.is_simple()) {
    for_each_first_hit(search.meshes[0],
                       [outcomes = search.out.outcomes](size_t item, uint32_t first) {
                         outcomes[item] = Outcome::Hit(first);
                       });
  } else {
    ClosestCollector hits(search, points.size(), 0);
    for (const MeshView& view :
         search.meshes.first(hits.KeepsOneHit() ? search.meshes.size() : 0)) {
      ExpandingCollector<uint32_t, ExpandLocateHit> of_mesh{hits, view.instance};
      for_each_first_hit(view, [&](size_t item, uint32_t first) { of_mesh.Add(item, first); });
    }
    if (exact) {
      LocateRestExactly(search, points, hits);
    } else {
      LocateRestClassically(search, points, locate.algorithm, hits);
    }
    hits.Write(search, nullptr);
  }
  WriteDetails(search, points, VerticalLinePoint);
}

}  // namespace trihit
