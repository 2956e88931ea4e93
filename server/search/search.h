// The SIMD searches: one for each kind of query. Each answers a batch of valid items, given in the
// mesh's Frame, and works on the whole batch at once so that no item waits for memory.

#ifndef TRIHIT_SERVER_SEARCH_SEARCH_H_
#define TRIHIT_SERVER_SEARCH_SEARCH_H_

#include <array>
#include <cstdint>
#include <span>

#include "proto/model/result_view.h"
#include "server/index/mesh_index.h"
#include "server/search/triangle_filter.h"
#include "trihit/query.h"

namespace trihit {

inline constexpr size_t kBatchItems = 256;

// One batch on its way through a search.
struct Search {
  const Mesh& mesh;
  const MeshIndex& index;
  // Null if every triangle is seen.
  const TriangleFilter* filter;
  // Receive an entry for each item. `values` are distances or heights, for the kinds that have
  // them.
  Outcome* outcomes;
  float* values;
  // Counts down by one for each node, block or exact test. Below 0 the search gives up, and what it
  // has written means nothing.
  int64_t work_left;
};

// Copies one or more items into the Frame for `up`, and says whether all are valid.
bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out);

void SearchLocate(Search& search, std::span<const Vec3> points);
// Locate by any algorithm but the exact one.
void SearchClassic(Search& search, std::span<const Vec3> points, Algorithm algorithm);
void SearchGround(Search& search, std::span<const Vec3> points, float step_up, float max_drop);
void SearchInside(Search& search, std::span<const Vec3> points);
void SearchThick(Search& search, std::span<const Vec3> points, float half_thickness);
void SearchNearest(Search& search, std::span<const Vec3> points, float max_distance);
void SearchRaycast(Search& search, std::span<const Segment> segments);

}  // namespace trihit

#endif  // TRIHIT_SERVER_SEARCH_SEARCH_H_
