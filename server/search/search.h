#pragma once

#include <cstdint>
#include <span>

#include "proto/model/result_view.h"
#include "server/index/mesh_index.h"
#include "server/search/triangle_filter.h"
#include "trihit/query.h"

namespace trihit {

// The items of a batch are interleaved and their nodes prefetched, which hides memory latency.
inline constexpr size_t kBatchItems = 256;

// The state of one batch while it is answered.
struct Search {
  const Mesh& mesh;
  const MeshIndex& index;
  // This is null if every triangle is visible.
  const TriangleFilter* filter;
  // The batch's first item has entry 0.
  ResultView out;
  // Each node, leaf or exact test takes about one unit. Below 0 the search gives up, and what it
  // has written means nothing.
  int64_t work_left;
};

// These copy one or more items into the Frame for `up`, and return whether all are valid.
bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out);

}  // namespace trihit
