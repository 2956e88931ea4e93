#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "server/engine/indexed_mesh.h"
#include "server/index/scene/scene_index.h"
#include "trihit/scene.h"
#include "trihit/status.h"

namespace trihit {

// What a job returns if its ReportWork tells it to give up.
inline Status GaveUp() { return {StatusCode::kCancelled, "given up"}; }

// The work that is done for one Placement. It does not refer to the mesh, so it can outlive it in a
// cache.
class IndexedPlacement {
 public:
  // A failure names the instance, or is GaveUp().
  static StatusOr<std::shared_ptr<const IndexedPlacement>> Build(
      const IndexedMesh& mesh, std::span<const Transform> transforms,
      const ReportWork& report = {});

  // Returns the most memory that a placement holds, alone or together with its part of a scene.
  static uint64_t PeakBytes(size_t instance_count);

  // Whether it was built for this version of the mesh and the same bytes.
  bool Matches(const IndexedMesh& mesh, std::span<const Transform> transforms) const;

  const PlacementIndex& index() const { return index_; }
  uint64_t bytes() const {
    return sizeof(*this) + transforms_.size() * sizeof(Transform) + index_.bytes();
  }

 private:
  explicit IndexedPlacement(uint64_t mesh_version) : mesh_version_(mesh_version) {}

  uint64_t mesh_version_;
  std::vector<Transform> transforms_;
  PlacementIndex index_;
};

// A scene that can be asked. It never changes, so any thread may use it. It refers to its meshes.
class IndexedScene {
 public:
  struct Part {
    // The name is used only for errors, during Build.
    std::string_view mesh_name;
    const IndexedMesh* mesh;
    std::shared_ptr<const IndexedPlacement> placement;
  };

  // Checks the limits of one scene, which a caller does before it builds any placement.
  static Status CheckSize(size_t placement_count, size_t instance_count);
  // Prefixes a failure with the placement that it is about.
  static Status AboutPlacement(size_t number, std::string_view mesh_name, const Status& status);

  // Takes about 5 ns an instance, or as long as IndexedPlacement::Build for placements of under 16.
  static StatusOr<std::unique_ptr<IndexedScene>> Build(std::vector<Part> parts,
                                                       const ReportWork& report = {});

  const std::vector<Part>& parts() const { return parts_; }
  const SceneIndex& index() const { return index_; }
  // Each mesh once, whether or not it has an instance.
  std::span<const IndexedMesh* const> meshes() const { return meshes_; }
  const IndexedMesh& MeshOf(uint32_t instance) const;
  UpAxis up_axis() const { return parts_[0].mesh->mesh().up_axis; }
  bool has_solid() const { return has_solid_; }
  // This leaves out the placements and the meshes.
  uint64_t bytes() const;

 private:
  IndexedScene(std::vector<Part> parts, const ReportWork& report);

  std::vector<Part> parts_;
  std::vector<const IndexedMesh*> meshes_;
  SceneIndex index_;
  bool has_solid_ = false;
};

}  // namespace trihit
