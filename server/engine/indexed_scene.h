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

// The work that is done for one Placement. It does not refer to the mesh, so it can outlive it in a
// cache.
class IndexedPlacement {
 public:
  // Builds a placement a part at a time. It refers to the transforms.
  class Builder {
   public:
    Builder(const IndexedMesh& mesh, std::span<const Transform> transforms);

    // Spends `work`, in the units of PreparedQuery::Answer. It returns null until the placement is
    // built, and must not be called after that or after a failure, which names the instance.
    StatusOr<std::shared_ptr<const IndexedPlacement>> Advance(int64_t& work);

   private:
    uint64_t mesh_version_;
    std::span<const Transform> transforms_;
    PlacementIndexBuilder index_;
  };

  // Builds all of it at once.
  static StatusOr<std::shared_ptr<const IndexedPlacement>> Build(
      const IndexedMesh& mesh, std::span<const Transform> transforms);

  // Returns the most memory that a placement holds, alone or together with its part of a scene.
  static uint64_t PeakBytes(size_t instance_count);

  // Whether it was built for this version of the mesh and the same bytes.
  bool Matches(const IndexedMesh& mesh, std::span<const Transform> transforms) const;

  const PlacementIndex& index() const { return index_; }
  uint64_t bytes() const {
    return sizeof(*this) + transforms_.size() * sizeof(Transform) + index_.bytes();
  }

 private:
  IndexedPlacement(uint64_t mesh_version, std::span<const Transform> transforms,
                   PlacementIndex index)
      : mesh_version_(mesh_version),
        transforms_(transforms.begin(), transforms.end()),
        index_(std::move(index)) {}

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
  static StatusOr<std::unique_ptr<IndexedScene>> Build(std::vector<Part> parts);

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
  explicit IndexedScene(std::vector<Part> parts);

  std::vector<Part> parts_;
  std::vector<const IndexedMesh*> meshes_;
  SceneIndex index_;
  bool has_solid_ = false;
};

}  // namespace trihit
