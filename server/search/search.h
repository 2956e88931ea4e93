#pragma once

#include <cstdint>
#include <span>

#include "proto/model/result_view.h"
#include "server/index/mesh_index.h"
#include "server/index/scene/scene_index.h"
#include "server/index/work.h"
#include "server/search/scene_filter.h"
#include "server/search/triangle_filter.h"
#include "trihit/query.h"

namespace trihit {

// The items of a batch are interleaved and their nodes prefetched, which hides memory latency.
inline constexpr size_t kBatchItems = 256;

// A triangle of an instance. Ids sort as the triangles of the flattened scene would. A plain mesh
// is instance 0.
using HitId = uint64_t;

constexpr HitId MakeHitId(uint32_t instance, uint32_t triangle) {
  return HitId{instance} << 32 | triangle;
}
constexpr uint32_t InstanceOf(HitId id) { return static_cast<uint32_t>(id >> 32); }
constexpr uint32_t TriangleOf(HitId id) { return static_cast<uint32_t>(id); }

// A mesh that is searched where it was modelled, through its own indexes.
struct MeshView {
  const Mesh& mesh;
  const MeshIndex& index;
  // This is null if every triangle is visible.
  const TriangleFilter* filter = nullptr;
  uint32_t instance = 0;
};

// The state of one batch while it is answered.
struct Search {
  // The mesh that is asked, or else the scene's direct instances that are visible.
  std::span<const MeshView> meshes;
  // These are null for a plain mesh. The filter is also null if every triangle is visible.
  const SceneIndex* scene;
  const SceneFilter* scene_filter;
  UpAxis up_axis;
  // The number of entries for each item.
  uint32_t max_hits;
  // The batch's first item has entry 0.
  ResultView out;
  // What it may do before its next report.
  int64_t work_left;
  // This is null if no one is told, and once the search has given up.
  const ReportWork* report = nullptr;

  // Every loop whose length depends on the mesh asks this. Once it is false, what the search has
  // written means nothing.
  bool GoesOn() { return work_left >= 0 || Report(); }

  [[gnu::cold, gnu::noinline]] bool Report() {
    if (report != nullptr && (*report)(kWorkBetweenReports - work_left)) {
      work_left = kWorkBetweenReports;
      return true;
    }
    report = nullptr;
    return false;
  }

  // Whether there are instances to search beside `meshes`.
  bool has_tree() const { return scene != nullptr && !scene->tree_is_empty(); }
  // Whether the answer is one triangle of one mesh, which needs no more than its index.
  bool is_simple() const { return scene == nullptr && max_hits == 1; }

  const Mesh& MeshOf(HitId id) const {
    return scene != nullptr ? *scene->instances[InstanceOf(id)].mesh : meshes[0].mesh;
  }
  Corners CornersOf(HitId id) const {
    return scene != nullptr ? scene->CornersOf(InstanceOf(id), TriangleOf(id))
                            : trihit::CornersOf(meshes[0].mesh, TriangleOf(id));
  }

  // An id with all bits set is a miss.
  void WriteHit(size_t entry, HitId id) const {
    static_assert(Outcome::Hit(UINT32_MAX) == Outcome::Miss());
    out.outcomes[entry] = Outcome::Hit(TriangleOf(id));
    if (out.instances != nullptr) out.instances[entry] = static_cast<int32_t>(InstanceOf(id));
  }
  // The entry must be a hit.
  HitId HitAt(size_t entry) const {
    return MakeHitId(out.instances != nullptr ? out.instances[entry] : 0,
                     out.outcomes[entry].triangle());
  }
};

// These copy one or more items into the Frame for `up`, and return whether all are valid.
bool ToMeshFrame(std::span<const Vec2> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Vec3> given, UpAxis up, Vec3* out);
bool ToMeshFrame(std::span<const Segment> given, UpAxis up, Segment* out);

}  // namespace trihit
