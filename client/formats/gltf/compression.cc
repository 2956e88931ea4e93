#include "client/formats/gltf/compression.h"

#include <draco/compression/decode.h>
#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "client/formats/gltf/accessor.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Bytes = std::vector<unsigned char>;
using tinygltf::Value;

// A flat grid, which Draco shrinks best, decodes to a few thousand times its size.
constexpr size_t kMaxGrowth = 50'000;
constexpr size_t kMaxDecodedBytes = size_t{2} << 30;

bool PlacesTriangles(std::string_view attribute) {
  return attribute == "POSITION" || attribute.starts_with("JOINTS_") ||
         attribute.starts_with("WEIGHTS_");
}

const Value& Member(const Value& object, const char* key) {
  static const Value kAbsent;
  return object.Has(key) ? object.Get(key) : kAbsent;
}

// Returns `absent` if there is no such member, and -1 if it is no integer.
int IntegerIn(const Value& object, const std::string& key, int absent = -1) {
  if (!object.Has(key)) return absent;
  return object.Get(key).IsInt() ? object.Get(key).Get<int>() : -1;
}

std::string TextIn(const Value& object, const char* key) {
  return Member(object, key).IsString() ? object.Get(key).Get<std::string>() : "";
}

// meshoptimizer asserts what this checks.
bool IsValidLayout(const std::string& mode, const std::string& filter, size_t count,
                   size_t stride) {
  if (mode != "ATTRIBUTES") {
    return (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) &&
           (stride == 2 || stride == 4) && filter.empty();
  }
  return stride > 0 && stride <= 256 && stride % 4 == 0 &&
         (filter.empty() || filter == "EXPONENTIAL" || (filter == "QUATERNION" && stride == 8) ||
          (filter == "OCTAHEDRAL" && stride <= 8));
}

int ComponentTypeOf(draco::DataType type) {
  switch (type) {
    case draco::DT_INT8:
      return TINYGLTF_COMPONENT_TYPE_BYTE;
    case draco::DT_UINT8:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE;
    case draco::DT_INT16:
      return TINYGLTF_COMPONENT_TYPE_SHORT;
    case draco::DT_UINT16:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT;
    case draco::DT_UINT32:
      return TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    case draco::DT_FLOAT32:
      return TINYGLTF_COMPONENT_TYPE_FLOAT;
    default:
      return -1;
  }
}

class Decompressor {
 public:
  explicit Decompressor(tinygltf::Model& model) : model_(model) {
    for (const tinygltf::Buffer& buffer : model.buffers) room_ += kMaxGrowth * buffer.data.size();
    room_ = std::min(room_, kMaxDecodedBytes);
  }

  Status Run() {
    for (const int view : UsedViews()) {
      if (!CheckIndex(model_.bufferViews, view, "").ok()) continue;
      TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("buffer view {}", view),
                                         DecodeMeshopt(model_.bufferViews[view])));
    }
    for (size_t i = 0; i < model_.meshes.size(); ++i) {
      for (tinygltf::Primitive& primitive : model_.meshes[i].primitives)
        TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("mesh {}", i), DecodeDraco(primitive)));
    }
    return {};
  }

 private:
  std::set<int> UsedViews() const {
    std::set<int> views;
    const auto use = [&](int index) {
      if (static_cast<size_t>(index) >= model_.accessors.size()) return;
      const tinygltf::Accessor& accessor = model_.accessors[index];
      views.insert(accessor.bufferView);
      if (accessor.sparse.isSparse)
        views.insert({accessor.sparse.indices.bufferView, accessor.sparse.values.bufferView});
    };
    for (const tinygltf::Mesh& mesh : model_.meshes) {
      for (const tinygltf::Primitive& primitive : mesh.primitives) {
        use(primitive.indices);
        for (const auto& [name, accessor] : primitive.attributes) {
          if (PlacesTriangles(name)) use(accessor);
        }
      }
    }
    for (const tinygltf::Skin& skin : model_.skins) use(skin.inverseBindMatrices);
    for (const tinygltf::Node& node : model_.nodes) {
      const auto copies = node.extensions.find("EXT_mesh_gpu_instancing");
      if (copies == node.extensions.end()) continue;
      for (const char* key : {"TRANSLATION", "ROTATION", "SCALE"})
        use(IntegerIn(Member(copies->second, "attributes"), key));
    }
    return views;
  }

  StatusOr<Bytes> Allocate(size_t size) {
    if (size > room_) {
      return MakeError(StatusCode::kResourceExhausted,
                       "compressed data may decode to {} times its size, and to {} GiB; export it "
                       "without compression",
                       kMaxGrowth, kMaxDecodedBytes >> 30);
    }
    room_ -= size;
    return Bytes(size);
  }

  // Makes `bytes` a buffer, and points `view` at it.
  void Store(Bytes bytes, tinygltf::BufferView& view) {
    view.buffer = static_cast<int>(model_.buffers.size());
    view.byteOffset = 0;
    view.byteLength = bytes.size();
    model_.buffers.emplace_back().data = std::move(bytes);
  }

  int AddAccessor(Bytes bytes, tinygltf::Accessor accessor) {
    accessor.bufferView = static_cast<int>(model_.bufferViews.size());
    Store(std::move(bytes), model_.bufferViews.emplace_back());
    model_.accessors.push_back(std::move(accessor));
    return static_cast<int>(model_.accessors.size() - 1);
  }

  Status DecodeMeshopt(tinygltf::BufferView& view) {
    auto found = view.extensions.find(kMeshoptExtensions[0]);
    if (found == view.extensions.end()) found = view.extensions.find(kMeshoptExtensions[1]);
    if (found == view.extensions.end() || BytesOf(model_, view).ok()) return {};
    const Value& coding = found->second;
    tinygltf::BufferView source;
    source.buffer = IntegerIn(coding, "buffer");
    source.byteOffset = IntegerIn(coding, "byteOffset", 0);
    source.byteLength = IntegerIn(coding, "byteLength");
    TRIHIT_ASSIGN_OR_RETURN(const std::span<const unsigned char> packed, BytesOf(model_, source));
    const size_t count = std::max(IntegerIn(coding, "count"), 0);
    const size_t stride = std::max(IntegerIn(coding, "byteStride"), 0);
    const std::string mode = TextIn(coding, "mode");
    const std::string filter = TextIn(coding, "filter") == "NONE" ? "" : TextIn(coding, "filter");
    if (count == 0 || !IsValidLayout(mode, filter, count, stride))
      return InvalidArgument("its meshopt mode, filter, count and stride do not fit together");
    TRIHIT_ASSIGN_OR_RETURN(Bytes bytes, Allocate(count * stride));
    auto* decode = &meshopt_decodeVertexBuffer;
    if (mode == "TRIANGLES") decode = &meshopt_decodeIndexBuffer;
    if (mode == "INDICES") decode = &meshopt_decodeIndexSequence;
    if (decode(bytes.data(), count, stride, packed.data(), packed.size()) != 0) {
      return InvalidArgument(
          "its meshopt data is damaged, or newer than this system's "
          "meshoptimizer; export it with `gltfpack -c`, or without compression");
    }
    if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
    if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
    if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
    Store(std::move(bytes), view);
    return {};
  }

  // Primitives may share accessors and differ in their Draco data, so each gets new accessors.
  Status DecodeDraco(tinygltf::Primitive& primitive) {
    const auto found = primitive.extensions.find(kDracoExtension);
    const auto positions = primitive.attributes.find("POSITION");
    if (found == primitive.extensions.end() || positions == primitive.attributes.end() ||
        primitive.mode < TINYGLTF_MODE_TRIANGLES) {
      return {};
    }
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.accessors, positions->second, "accessor"));
    if (model_.accessors[positions->second].bufferView >= 0) return {};
    const int view = IntegerIn(found->second, "bufferView");
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.bufferViews, view, "buffer view"));
    TRIHIT_ASSIGN_OR_RETURN(const auto packed, BytesOf(model_, model_.bufferViews[view]));
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    draco::Mesh mesh;
    if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh);
        !status.ok())
      return InvalidArgument("its Draco data is damaged: {}", Printable(status.error_msg_string()));

    for (auto& [name, accessor] : primitive.attributes) {
      const Value& ids = Member(found->second, "attributes");
      if (!PlacesTriangles(name) || !ids.Has(name)) continue;
      TRIHIT_ASSIGN_OR_RETURN(accessor, AddAttribute(mesh, IntegerIn(ids, name), accessor));
    }
    TRIHIT_ASSIGN_OR_RETURN(Bytes faces, Allocate(3 * sizeof(uint32_t) * mesh.num_faces()));
    for (size_t i = 0; i < size_t{3} * mesh.num_faces(); ++i) {
      const uint32_t corner = mesh.face(draco::FaceIndex(i / 3))[i % 3].value();
      std::memcpy(&faces[i * sizeof(corner)], &corner, sizeof(corner));
    }
    tinygltf::Accessor indices;
    indices.componentType = TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    indices.type = TINYGLTF_TYPE_SCALAR;
    indices.count = size_t{3} * mesh.num_faces();
    primitive.indices = AddAccessor(std::move(faces), indices);
    primitive.mode = TINYGLTF_MODE_TRIANGLES;
    return {};
  }

  StatusOr<int> AddAttribute(const draco::Mesh& mesh, int id, int declared) {
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.accessors, declared, "accessor"));
    const draco::PointAttribute* attribute = mesh.GetAttributeByUniqueId(id);
    tinygltf::Accessor accessor;
    accessor.type = model_.accessors[declared].type;
    accessor.normalized = model_.accessors[declared].normalized;
    accessor.count = mesh.num_points();
    if (attribute == nullptr || attribute->buffer() == nullptr ||
        attribute->num_components() != tinygltf::GetNumComponentsInType(accessor.type)) {
      return InvalidArgument("its Draco data has no attribute {} that fits accessor {}", id,
                             declared);
    }
    accessor.componentType = ComponentTypeOf(attribute->data_type());
    const size_t stride = attribute->byte_stride();
    TRIHIT_ASSIGN_OR_RETURN(Bytes bytes, Allocate(accessor.count * stride));
    for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
      if (attribute->mapped_index(point).value() >= attribute->size())
        return InvalidArgument("its Draco data is damaged: a point has no value");
      attribute->GetMappedValue(point, &bytes[point.value() * stride]);
    }
    return AddAccessor(std::move(bytes), accessor);
  }

  tinygltf::Model& model_;
  // How many more bytes may be decoded.
  size_t room_ = 0;
};

}  // namespace

Status Decompress(tinygltf::Model& model) {
  // Draco sizes its arrays by counts in the data.
  try {
    return Decompressor(model).Run();
  } catch (const std::length_error&) {
  } catch (const std::bad_alloc&) {
  }
  return MakeError(StatusCode::kResourceExhausted,
                   "its compressed data is damaged, or too large for memory");
}

}  // namespace trihit::formats
