// Move: runs the character controller for each item, and writes the result's columns.

#include "server/geometry/proximity.h"
#include "server/queries/details.h"
#include "server/queries/move/controller.h"
#include "server/queries/queries.h"

namespace trihit {

void Run(Search& search, const Move& move, std::span<const Segment> segments) {
  const character::Body body(move);
  character::NearbyTriangles nearby(search);
  character::Controller controller(body, nearby);
  const ResultView& out = search.out;
  for (size_t i = 0; i < segments.size(); ++i) {
    const character::Progress end = controller.Run(segments[i]);
    if (!search.GoesOn()) return;
    if (const character::Touch* ground = end.ground(); ground == nullptr) {
      WriteNoHit(out, i, Outcome::Miss());
    } else {
      search.WriteHit(i, ground->triangle);
      if (out.positions != nullptr || out.weights != nullptr) {
        // Ground is below the axis, so its lower end is what comes nearest.
        const Vec3 low = {end.feet.x, end.feet.y, end.feet.z + move.radius};
        const Corners corners = search.CornersOf(ground->triangle);
        WriteSurfacePoint(search, i, corners, NearestPoint(corners, low));
      }
    }
    out.ends[i] = Frame(search.up_axis).Out(end.feet);
    out.contacts[i] = end.contacts;
  }
  WriteNormalsAndGroups(search, segments.size());
}

}  // namespace trihit
