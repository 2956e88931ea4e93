#include "server/index/mesh_stats.h"

#include "server/geometry/frame.h"
#include "server/geometry/orientation.h"

namespace trihit {

Survey SurveyMesh(const Mesh& mesh) {
  Survey survey;
  survey.shapes.resize(mesh.triangles.size());
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const Corners corners = CornersOf(mesh, i);
    const Box box = Box::Around(corners);
    survey.bounds.Include(box);
    if (const int facing = Facing(corners); facing != 0) {
      survey.shapes[i] = facing > 0 ? Shape::kFacingUp : Shape::kFacingDown;
      survey.cover_bounds.Include(box);
      ++survey.cover_count;
    } else if (HasArea(corners)) {
      survey.shapes[i] = Shape::kWall;
      survey.wall_bounds.Include(box);
    } else {
      ++survey.degenerate_count;
    }
  }
  return survey;
}

}  // namespace trihit
