#include <tiny_gltf.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "client/formats/gltf/accessor.h"
#include "client/formats/gltf/loader.h"
#include "client/formats/gltf/scene.h"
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

// The counts are doubles, so that no count in a file can overflow them.
struct Size {
  double vertices = 0;
  double triangles = 0;
};

StatusOr<Size> MeasureMesh(const tinygltf::Model& model, const tinygltf::Mesh& mesh) {
  // Empty meshes and primitives count too, because visiting them takes time.
  Size size = {.vertices = 1.0 + static_cast<double>(mesh.primitives.size())};
  std::set<int> counted;
  for (const tinygltf::Primitive& primitive : mesh.primitives) {
    const int positions = Positions(primitive);
    if (positions == -1) continue;
    const int corners = primitive.indices == -1 ? positions : primitive.indices;
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, positions, "accessor"));
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, corners, "accessor"));
    if (counted.insert(positions).second) size.vertices += model.accessors[positions].count;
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
  CopyAdder(const tinygltf::Model& model, const Transform& transform, MeshBuilder& mesh)
      : model_(model), transform_(transform), mesh_(mesh) {}

  Status Add(const tinygltf::Primitive& primitive) {
    const int positions = Positions(primitive);
    if (positions == -1) return {};
    const auto [first, is_new] = first_vertices_.try_emplace(positions, mesh_.vertex_count());
    if (is_new) TRIHIT_RETURN_IF_ERROR(AddVertices(positions));
    TRIHIT_ASSIGN_OR_RETURN(
        const std::vector<uint32_t> corners,
        ReadCorners(primitive.indices, first->second, model_.accessors[positions].count));
    mesh_.SetMaterial(MaterialName(primitive.material));
    mesh_.SetMirrored(transform_.Mirrors());
    return AddTriangles(primitive.mode, corners);
  }

 private:
  std::string_view MaterialName(int index) const {
    if (static_cast<size_t>(index) >= model_.materials.size()) return {};
    return model_.materials[index].name;
  }

  Status AddVertices(int accessor) {
    TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> numbers, ReadAccessor(model_, accessor, 3));
    for (size_t i = 0; i < numbers.size(); i += 3) {
      const auto [x, y, z] = transform_.Apply(numbers[i], numbers[i + 1], numbers[i + 2]);
      TRIHIT_RETURN_IF_ERROR(mesh_.AddVertex(x, y, z));
    }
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
    if (mode != TINYGLTF_MODE_TRIANGLES || corners.size() % 3 != 0) {
      return InvalidArgument("{} corners in mode {} do not make triangles", corners.size(), mode);
    }
    for (size_t i = 0; i < corners.size(); i += 3) {
      TRIHIT_RETURN_IF_ERROR(mesh_.AddFace(corners.subspan(i, 3)));
    }
    return {};
  }

  const tinygltf::Model& model_;
  const Transform& transform_;
  MeshBuilder& mesh_;
  // The first vertex of each accessor of positions, which primitives may share.
  std::map<int, uint32_t> first_vertices_;
};

Status AddInstance(const tinygltf::Model& model, const GltfInstance& instance, MeshBuilder& mesh) {
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<Transform> copies, CopyTransforms(model, instance));
  mesh.SetObject(instance.name);
  for (const Transform& transform : copies) {
    CopyAdder adder(model, transform, mesh);
    for (const tinygltf::Primitive& primitive : model.meshes[instance.mesh].primitives) {
      TRIHIT_RETURN_IF_ERROR(adder.Add(primitive));
    }
  }
  return {};
}

}  // namespace

Status ReadGltf(Input& input, const std::filesystem::path& folder, MeshBuilder& mesh) {
  tinygltf::Model model;
  TRIHIT_RETURN_IF_ERROR(LoadGltf(input, folder, model));
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<GltfInstance> instances, FindInstances(model));
  TRIHIT_RETURN_IF_ERROR(CheckSize(model, instances, input.position() + input.window().size()));
  if (std::ranges::any_of(instances, &GltfInstance::posed)) {
    mesh.Warn("skins and morph targets are not applied; those meshes are in their rest pose");
  }
  if (model.scenes.size() > 1) {
    mesh.Warn(fmt::format("reading only the default one of {} scenes", model.scenes.size()));
  }
  for (const GltfInstance& instance : instances) {
    TRIHIT_RETURN_IF_ERROR(
        WithContext(fmt::format("mesh {}", instance.mesh), AddInstance(model, instance, mesh)));
  }
  return {};
}

}  // namespace trihit::formats
