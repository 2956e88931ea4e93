// A first look at every triangle, which the builders share.

#ifndef TRIHIT_SERVER_INDEX_SURVEY_H_
#define TRIHIT_SERVER_INDEX_SURVEY_H_

#include <cstdint>
#include <vector>

#include "server/index/box.h"
#include "trihit/mesh.h"

namespace trihit {

enum class Shape : uint8_t {
  kDegenerate,  // No area. In no index.
  kWall,        // No area seen from above. Only in the BVH.
  kCover,       // In both indexes.
};

struct Survey {
  std::vector<Shape> shapes;
  uint32_t degenerate_count = 0;
  uint32_t cover_count = 0;
  // In the mesh's Frame.
  Box bounds;
  Box cover_bounds;
  Box wall_bounds;
};

Survey SurveyMesh(const Mesh& mesh);

}  // namespace trihit

#endif  // TRIHIT_SERVER_INDEX_SURVEY_H_
