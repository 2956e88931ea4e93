#include "client/formats/gltf/accessor.h"

#include <tiny_gltf.h>

#include "client/formats/mesh/binary.h"

namespace trihit::formats {
namespace {

struct Component {
  Scalar scalar;
  // The stored value that means 1 in a normalized accessor.
  double unit;
};

StatusOr<Component> ComponentOf(int type) {
  switch (type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return Component{kScalar<int8_t>, INT8_MAX};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return Component{kScalar<uint8_t>, UINT8_MAX};
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return Component{kScalar<int16_t>, INT16_MAX};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return Component{kScalar<uint16_t>, UINT16_MAX};
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return Component{kScalar<uint32_t>, UINT32_MAX};
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return Component{kScalar<float>, 1};
    default:
      return InvalidArgument("{} is not a component type", type);
  }
}

// `count` entries of `width` numbers, `offset` bytes into a buffer view.
struct Range {
  int view;
  size_t offset;
  size_t count;
  size_t width;
  int component_type;
};

StatusOr<std::vector<double>> ReadRange(const tinygltf::Model& model, const Range& range) {
  TRIHIT_RETURN_IF_ERROR(CheckIndex(model.bufferViews, range.view, "buffer view"));
  const tinygltf::BufferView& view = model.bufferViews[range.view];
  const StatusOr<std::span<const unsigned char>> bytes = BytesOf(model, view);
  TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("buffer view {}", range.view), bytes.status()));
  TRIHIT_ASSIGN_OR_RETURN(const Component component, ComponentOf(range.component_type));
  const Scalar scalar = component.scalar;
  std::vector<double> numbers;
  if (range.count == 0) return numbers;
  const size_t entry_bytes = range.width * scalar.bytes;
  const size_t stride = view.byteStride != 0 ? view.byteStride : entry_bytes;
  if (range.offset > view.byteLength || entry_bytes > view.byteLength - range.offset ||
      range.count - 1 > (view.byteLength - range.offset - entry_bytes) / stride) {
    return InvalidArgument("{} entries run past the end of buffer view {}", range.count,
                           range.view);
  }
  const char* first = reinterpret_cast<const char*>(bytes->data()) + range.offset;
  numbers.reserve(range.count * range.width);
  for (size_t i = 0; i < range.count; ++i) {
    for (size_t at = 0; at < entry_bytes; at += scalar.bytes) {
      numbers.push_back(scalar.load(first + i * stride + at, std::endian::little));
    }
  }
  return numbers;
}

Status ApplySparse(const tinygltf::Model& model, const tinygltf::Accessor& accessor, size_t width,
                   std::vector<double>& numbers) {
  const auto& indices = accessor.sparse.indices;
  const auto& values = accessor.sparse.values;
  const auto changes = static_cast<size_t>(accessor.sparse.count);
  if (changes > accessor.count) return InvalidArgument("it has more sparse entries than entries");
  const Range index_range = {indices.bufferView, static_cast<size_t>(indices.byteOffset), changes,
                             1, indices.componentType};
  const Range value_range = {values.bufferView, static_cast<size_t>(values.byteOffset), changes,
                             width, accessor.componentType};
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> places, ReadRange(model, index_range));
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> changed, ReadRange(model, value_range));
  for (size_t i = 0; i < changes; ++i) {
    const double place = places[i];
    if (!(place >= 0 && place < static_cast<double>(accessor.count))) {
      return InvalidArgument("it has the sparse index {} of {} (0-based)", place, accessor.count);
    }
    std::copy_n(&changed[i * width], width, &numbers[static_cast<size_t>(place) * width]);
  }
  return {};
}

StatusOr<std::vector<double>> Read(const tinygltf::Model& model, const tinygltf::Accessor& accessor,
                                   size_t width) {
  if (tinygltf::GetNumComponentsInType(accessor.type) != static_cast<int>(width)) {
    return InvalidArgument("it must have {} numbers to an entry", width);
  }
  TRIHIT_ASSIGN_OR_RETURN(const Component component, ComponentOf(accessor.componentType));
  if (accessor.bufferView < 0 && !accessor.sparse.isSparse) {
    return InvalidArgument("it has no data; if the file is compressed, export it uncompressed");
  }
  const Range range = {accessor.bufferView, accessor.byteOffset, accessor.count, width,
                       accessor.componentType};
  TRIHIT_ASSIGN_OR_RETURN(
      std::vector<double> numbers,
      range.view < 0 ? std::vector<double>(range.count * width) : ReadRange(model, range));
  if (accessor.sparse.isSparse)
    TRIHIT_RETURN_IF_ERROR(ApplySparse(model, accessor, width, numbers));
  if (accessor.normalized && component.unit != 1) {
    for (double& number : numbers) number = std::max(number / component.unit, -1.0);
  }
  return numbers;
}

}  // namespace

StatusOr<std::span<const unsigned char>> BytesOf(const tinygltf::Model& model,
                                                 const tinygltf::BufferView& view) {
  TRIHIT_RETURN_IF_ERROR(CheckIndex(model.buffers, view.buffer, "buffer"));
  const std::span<const unsigned char> buffer = model.buffers[view.buffer].data;
  if (view.byteOffset > buffer.size() || view.byteLength > buffer.size() - view.byteOffset)
    return InvalidArgument("it runs past the end of its buffer");
  return buffer.subspan(view.byteOffset, view.byteLength);
}

StatusOr<std::vector<double>> ReadAccessor(const tinygltf::Model& model, int index, size_t width) {
  TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, index, "accessor"));
  StatusOr<std::vector<double>> numbers = Read(model, model.accessors[index], width);
  if (numbers.ok()) return numbers;
  return WithContext(fmt::format("accessor {}", index), numbers.status());
}

}  // namespace trihit::formats
