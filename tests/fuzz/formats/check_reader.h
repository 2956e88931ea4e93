#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "client/formats/mesh/mesh_readers.h"
#include "proto/base/text.h"
#include "proto/model/mesh_validation.h"

namespace trihit {

inline void CheckMessage(std::string_view message) {
  if (message.empty() || Printable(message) != message) std::abort();
}

// Whatever the bytes, a reader gives a valid mesh or a message that is safe to print.
template <typename Reader>
int CheckReader(const uint8_t* data, size_t size, Reader read) {
  const ReadOptions options = {
      .group_by = static_cast<GroupBy>(size % 5),
      .on_warning = CheckMessage,
      .height_map = {
          .spacing = 1, .heights = {{0, 100}}, .width = static_cast<uint32_t>(size % 7)}};
  formats::Input input = formats::Input::FromMemory({reinterpret_cast<const char*>(data), size});
  formats::MeshBuilder builder(options);
  const Status status = read(input, builder);
  const StatusOr<Mesh> mesh = status.ok() ? std::move(builder).Finish() : status;
  if (mesh.ok()) {
    ValidateMesh(*mesh).CheckOk();
  } else {
    CheckMessage(mesh.status().message());
  }
  return 0;
}

}  // namespace trihit
