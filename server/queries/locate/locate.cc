#include "server/queries/locate/locate.h"

#include "server/geometry/vertical_line.h"
#include "server/queries/details.h"
#include "server/queries/queries.h"

namespace trihit {

void Run(Search& search, const Locate& locate, std::span<const Vec3> points) {
  LocateCollector hits(points.size());
  if (locate.algorithm == Algorithm::kDefault || locate.algorithm == Algorithm::kExact) {
    LocateExactly(search, points, hits);
  } else {
    LocateClassically(search, points, locate.algorithm, hits);
  }
  static_assert(Outcome::Hit(UINT32_MAX) == Outcome::Miss());
  Outcome* const outcomes = search.out.outcomes;
  for (size_t item = 0; item < points.size(); ++item)
    outcomes[item] = Outcome::Hit(hits.best(item));
  WriteDetails(search, points, VerticalLinePoint);
}

}  // namespace trihit
