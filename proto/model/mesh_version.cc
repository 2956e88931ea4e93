#include "proto/model/mesh_version.h"

// Forced inlining does not compile under g++ -Og.
#define XXH_NO_INLINE_HINTS 1
#define XXH_INLINE_ALL
#include <fmt/format.h>
#include <xxhash.h>

#include <bit>

namespace trihit {

static_assert(std::endian::native == std::endian::little,
              "arrays are hashed as they lie in memory");

uint64_t MeshVersion(const Mesh& mesh) {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  const auto add_number = [&](size_t number) {
    const auto word = static_cast<uint32_t>(number);
    XXH3_64bits_update(&state, &word, sizeof(word));
  };
  const auto add_array = [&](const auto& array) {
    XXH3_64bits_update(&state, array.data(), array.size() * sizeof(array[0]));
  };
  add_number(static_cast<size_t>(mesh.up_axis));
  add_number(mesh.vertices.size());
  add_number(mesh.triangles.size());
  add_number(mesh.group_names.size());
  add_array(mesh.vertices);
  add_array(mesh.triangles);
  add_array(mesh.groups);
  for (const std::string& name : mesh.group_names) {
    add_number(name.size());
    add_array(name);
  }
  const uint64_t hash = XXH3_64bits_digest(&state);
  return hash == 0 ? 1 : hash;
}

std::string FormatVersion(uint64_t version) { return fmt::format("{:016x}", version); }

}  // namespace trihit
