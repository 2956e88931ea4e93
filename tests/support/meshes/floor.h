#pragma once

#include "trihit/mesh.h"

namespace trihit::testing {

// Two triangles at y = `height`, reaching 10 from the origin. Its answers tell which one it is.
inline Mesh Floor(float height) {
  return {.vertices = {{-10, height, -10}, {10, height, -10}, {10, height, 10}, {-10, height, 10}},
          .triangles = {{0, 2, 1}, {0, 3, 2}}};
}

}  // namespace trihit::testing
