#include <tiny_gltf.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "client/formats/gltf/accessor.h"
#include "client/formats/gltf/compression.h"
#include "client/formats/gltf/loader.h"
#include "client/formats/gltf/object_names.h"
#include "client/formats/gltf/scene.h"
#include "client/formats/gltf/skin.h"
#include "client/formats/mesh/mesh_readers.h"
#include "proto/model/contract_limits.h"

namespace trihit::formats {
namespace {

// Instancing may make this many vertices and triangles from each byte of the file. A forest of ten
// thousand copies of one tree needs about a third of this.
constexpr double kMaxGrowthPerByte = 1000;

// Returns the accessor of a primitive's positions, or -1 if it has none or holds no triangles.
int Positions(const tinygltf::Primitive& primitive) {
  const auto found = primitive.attributes.find("POSITION");
  if (found == primitive.attributes.end() || primitive.mode < TINYGLTF_MODE_TRIANGLES) return -1;
  return found->second;
}

// Primitives that have the same key share their vertices.
std::array<int, 3> VertexKey(const tinygltf::Primitive& primitive) {
  const auto accessor = [&](const char* name) {
    return primitive.attributes.contains(name) ? primitive.attributes.at(name) : -1;
  };
  return {accessor("POSITION"), accessor("JOINTS_0"), accessor("WEIGHTS_0")};
}

// A skin in its bind pose differs from its node's transform only by the rounding of its matrices.
bool IsSamePlace(std::span<const double> a, std::span<const double> b) {
  double size = 0;
  double difference = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    size = std::max(size, std::abs(a[i]));
    difference = std::isnan(b[i]) ? size + 1 : std::max(difference, std::abs(a[i] - b[i]));
  }
  return difference <= 2e-6 * size;
}

// The counts are doubles, so that no count in a file can overflow them.
struct Size {
  double vertices = 0;
  double triangles = 0;
};

StatusOr<Size> MeasureMesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh) {
  // Empty meshes and primitives count too, because visiting them takes time.
  Size size = {.vertices = 1.0 + static_cast<double>(mesh.primitives.size())};
  std::set<std::array<int, 3>> counted;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    const int positions = Positions(primitive);
    if (positions == -1) continue;
    const int corners = primitive.indices == -1 ? positions : primitive.indices;
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, positions, "accessor"));
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, corners, "accessor"));
    if (counted.insert(VertexKey(primitive)).second)
      size.vertices += model.accessors[positions].count;
    size.triangles +=
        model.accessors[corners].count / (primitive.mode == TINYGLTF_MODE_TRIANGLES ? 3.0 : 1.0);
  }
  return size;
}

// Refuses a scene that is too large before any of it is built.
Status CheckSize(const tinygltf::Model& model, std::span<const GltfInstance> instances,
                 double bytes) {
  for (const tinygltf::Buffer& buffer : model.buffers) bytes += buffer.data.size();
  std::vector<Size> sizes;
  for (const tinygltf::Mesh& mesh : model.meshes) {
    const StatusOr<Size> size = MeasureMesh(model, mesh);
    TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("mesh {}", sizes.size()), size.status()));
    sizes.push_back(*size);
  }
  Size total;
  for (const GltfInstance& instance : instances) {
    total.vertices += sizes[instance.mesh].vertices * instance.copies;
    total.triangles += sizes[instance.mesh].triangles * instance.copies;
  }
  if (total.vertices <= kMaxVertices && total.triangles <= kMaxTriangles &&
      total.vertices + total.triangles <= kMaxGrowthPerByte * bytes) {
    return {};
  }
  return MakeError(StatusCode::kResourceExhausted,
                   "the scene multiplies to about {:.3g} triangles and {:.3g} vertices, and the "
                   "limits are {}, {}, and {} in all for each byte of the file; export less of it",
                   total.triangles, total.vertices, kMaxTriangles, kMaxVertices, kMaxGrowthPerByte);
}

// Adds one copy of one mesh.
class CopyAdder {
 public:
  CopyAdder(const tinygltf::Model& model, const Transform& transform, int skin, Skinner& skinner,
            MeshBuilder& mesh)
      : model_(model), transform_(transform), skin_(skin), skinner_(skinner), mesh_(mesh) {}

  Status Add(const tinygltf::Primitive& primitive) {
    const int positions = Positions(primitive);
    if (positions == -1) return {};
    const auto [entry, is_new] =
        added_.try_emplace(skin_ >= 0 ? VertexKey(primitive) : std::array{positions, -1, -1});
    Added& added = entry->second;
    if (is_new) TRIHIT_RETURN_IF_ERROR(AddVertices(primitive, added));
    TRIHIT_ASSIGN_OR_RETURN(
        const std::vector<uint32_t> corners,
        ReadCorners(primitive.indices, added.first, model_.accessors[positions].count));
    mesh_.groups().SetMaterial(MaterialName(primitive.material));
    mesh_.SetMirrored(added.is_mirrored);
    return AddTriangles(primitive.mode, corners);
  }

 private:
  struct Added {
    uint32_t first = 0;
    bool is_mirrored = false;
  };

  std::string_view MaterialName(int index) const {
    if (static_cast<size_t>(index) >= model_.materials.size()) return {};
    return model_.materials[index].name;
  }

  Status AddVertices(const tinygltf::Primitive& primitive, Added& added) {
    added = {static_cast<uint32_t>(mesh_.vertex_count()), transform_.Mirrors()};
    TRIHIT_ASSIGN_OR_RETURN(std::vector<double> at, ReadAccessor(model_, Positions(primitive), 3));
    Skinner::Posed posed;
    if (skin_ >= 0 && primitive.attributes.contains("JOINTS_0")) {
      TRIHIT_ASSIGN_OR_RETURN(posed, skinner_.Pose(skin_, primitive, at));
    }
    for (size_t i = 0; i < at.size(); i += 3)
      std::ranges::copy(transform_.Apply(at[i], at[i + 1], at[i + 2]), &at[i]);
    if (!posed.positions.empty() && !IsSamePlace(at, posed.positions)) {
      at = std::move(posed.positions);
      added.is_mirrored = posed.is_mirrored;
    }
    for (size_t i = 0; i < at.size(); i += 3)
      TRIHIT_RETURN_IF_ERROR(mesh_.AddVertex(at[i], at[i + 1], at[i + 2]));
    return {};
  }

  StatusOr<std::vector<uint32_t>> ReadCorners(int accessor, uint32_t first, size_t count) const {
    std::vector<uint32_t> corners;
    if (accessor == -1) {
      corners.resize(count);
      std::iota(corners.begin(), corners.end(), first);
      return corners;
    }
    TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> indices, ReadAccessor(model_, accessor, 1));
    for (const double index : indices) {
      if (!(index >= 0 && index < static_cast<double>(count))) {
        return InvalidArgument("accessor {} has vertex index {} of {} (0-based)", accessor, index,
                               count);
      }
      corners.push_back(first + static_cast<uint32_t>(index));
    }
    return corners;
  }

  Status AddTriangles(int mode, std::span<const uint32_t> corners) {
    if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) return mesh_.AddStrip(corners);
    if (mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      for (size_t i = 2; i < corners.size(); ++i) {
        TRIHIT_RETURN_IF_ERROR(mesh_.AddFace(Triangle{corners[i - 1], corners[i], corners[0]}));
      }
      return {};
    }
    if (mode != TINYGLTF_MODE_TRIANGLES)
      return InvalidArgument("{} is not a mode of a primitive", mode);
    for (size_t i = 0; i < corners.size(); i += 3) {
      TRIHIT_RETURN_IF_ERROR(
          mesh_.AddFace(corners.subspan(i, std::min<size_t>(3, corners.size() - i))));
    }
    return {};
  }

  const tinygltf::Model& model_;
  const Transform& transform_;
  int skin_;
  Skinner& skinner_;
  MeshBuilder& mesh_;
  std::map<std::array<int, 3>, Added> added_;
};

Status AddInstance(const tinygltf::Model& model, const GltfInstance& instance,
                   const std::string& name, Skinner& skinner, MeshBuilder& mesh) {
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<Transform> copies, CopyTransforms(model, instance));
  mesh.groups().SetObject(name);
  for (const Transform& transform : copies) {
    if (mesh.groups().by_instance() && &transform != copies.data())
      mesh.groups().SetObject(mesh.groups().NameNewObject(name));
    CopyAdder adder(model, transform, instance.skin, skinner, mesh);
    for (const tinygltf::Primitive& primitive : model.meshes[instance.mesh].primitives) {
      TRIHIT_RETURN_IF_ERROR(adder.Add(primitive));
    }
  }
  return {};
}

}  // namespace

Status ReadGltf(Input& input, const std::filesystem::path& folder, MeshBuilder& mesh) {
  tinygltf::Model model;
  TRIHIT_RETURN_IF_ERROR(LoadGltf(
      input, folder, [&](std::string_view warning) { mesh.Warn(warning); }, model));
  TRIHIT_RETURN_IF_ERROR(Decompress(model));
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<GltfInstance> instances, FindInstances(model));
  TRIHIT_RETURN_IF_ERROR(CheckSize(model, instances, input.position() + input.window().size()));
  if (std::ranges::any_of(instances, &GltfInstance::is_morphed)) {
    mesh.Warn("morph targets are not applied, so those meshes have their base shape");
  }
  if (model.scenes.size() > 1) {
    mesh.Warn(fmt::format("reading only the default one of {} scenes", model.scenes.size()));
  }
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<std::string> names,
                          NameObjects(model, instances, mesh.groups()));
  Skinner skinner(model);
  for (size_t i = 0; i < instances.size(); ++i) {
    const auto here = [index = instances[i].mesh](const Status& problem) {
      return WithContext(fmt::format("mesh {}", index), problem);
    };
    mesh.TolerateBlemishes(here);
    TRIHIT_RETURN_IF_ERROR(here(AddInstance(model, instances[i], names[i], skinner, mesh)));
  }
  return {};
}

}  // namespace trihit::formats
