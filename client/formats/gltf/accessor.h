// Checked access to a glTF model's tables and buffers.

#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "proto/base/errors.h"

namespace tinygltf {
class Model;
struct BufferView;
}  // namespace tinygltf

namespace trihit::formats {

template <typename T>
Status CheckIndex(const std::vector<T>& table, int index, std::string_view what) {
  if (index >= 0 && static_cast<size_t>(index) < table.size()) return {};
  return InvalidArgument("there is no {} {}: the file has {} (0-based)", what, index, table.size());
}

StatusOr<std::span<const unsigned char>> BytesOf(const tinygltf::Model& model,
                                                 const tinygltf::BufferView& view);

// Returns an accessor's numbers, `width` to an entry, whether they are packed, interleaved,
// quantized or sparse. The caller must have checked that its count fits in memory.
StatusOr<std::vector<double>> ReadAccessor(const tinygltf::Model& model, int index, size_t width);

}  // namespace trihit::formats
