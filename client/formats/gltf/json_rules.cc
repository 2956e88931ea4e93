#include "client/formats/gltf/json_rules.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 128;

constexpr auto kReadExtensions = std::to_array<std::string_view>(
    {"KHR_mesh_quantization", "EXT_mesh_gpu_instancing", "KHR_draco_mesh_compression",
     "EXT_meshopt_compression", "KHR_meshopt_compression"});

// An extension with one of these in its name is about looks, sound, behaviour or metadata.
constexpr auto kHarmlessParts = std::to_array<std::string_view>(
    {"_materials_",     "_texture_", "_lights_",          "_technique", "_lightmap",
     "_packing_",       "_blend",    "_outline",          "_audio",     "_animation_",
     "_interactivity",  "KHR_node_", "KHR_xmp",           "_metadata",  "_features",
     "_manifold",       "MSFT_lod",  "GODOT_single_root", "VRM",        "OMI_seat",
     "OMI_spawn_point", "OMI_link"});

// These add colliders beside the meshes.
constexpr auto kPhysicsParts = std::to_array<std::string_view>(
    {"_physics", "_implicit_shapes", "_collision_shapes", "OMI_collider"});

// Every number under one of these keys is an index, an offset, a count or a code.
constexpr auto kIntegerKeys = std::to_array<std::string_view>(
    {"attributes", "buffer", "bufferView", "byteLength", "byteOffset", "byteStride", "children",
     "componentType", "count", "indices", "inverseBindMatrices", "joints", "mesh", "mode", "scene",
     "skin", "scenes"});

bool IsIntegerFor(std::string_view key, const Json& value) {
  if (key.starts_with("byte") || key == "count") return value.is_number_unsigned();
  return value.is_number_integer() && std::abs(value.get<double>()) <= INT32_MAX;
}

// `owner` is the innermost key of kIntegerKeys that `value` is under, if any.
Status Rewrite(Json& value, std::string_view owner, bool is_checked) {
  if (value.is_structured()) {
    for (auto item = value.begin(); item != value.end(); ++item) {
      const std::string_view key = value.is_object() ? std::string_view{item.key()} : "";
      if (key == "extras" || key == "name") continue;
      const bool owns = std::ranges::count(kIntegerKeys, key) > 0;
      const bool inherits = key.empty() || owner == "attributes" || key == "nodes";
      TRIHIT_RETURN_IF_ERROR(Rewrite(*item,
                                     owns       ? key
                                     : inherits ? owner
                                                : "",
                                     is_checked && key != "extensions"));
    }
    return {};
  }
  if (value.is_number_float()) {
    const auto number = value.get<double>();
    if (number == std::floor(number) && !std::signbit(number) && number < 0x1p53)
      value = static_cast<uint64_t>(number);
  }
  if (!is_checked || owner.empty() || value.is_null() || IsIntegerFor(owner, value)) return {};
  return InvalidArgument("this is not valid glTF: \"{}\" has {}, and needs a whole number from 0",
                         owner, Printable(TruncateUtf8(value.dump(), 32)));
}

}  // namespace

Status CheckDepth(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == '}' || c == ']') --depth;
    if ((c == '{' || c == '[') && ++depth > kMaxJsonDepth) {
      return AtByte(i, InvalidArgument("the JSON nests more than {} deep", kMaxJsonDepth));
    }
  }
  return {};
}

Status CheckFeatures(Json& root, const WarningHandler& warn) {
  const std::string version = root.value("asset", Json::object()).value("version", "");
  if (!version.starts_with('2')) {
    return InvalidArgument("the glTF version is {}; export glTF 2.0", Quoted(version));
  }
  bool has_colliders = false;
  for (const Json& entry : root["extensionsRequired"]) {
    const auto& name = entry.get_ref<const std::string&>();
    const auto is_part = [&](std::string_view part) {
      return name.find(part) != std::string::npos;
    };
    if (std::ranges::any_of(kPhysicsParts, is_part)) {
      has_colliders = true;
    } else if (std::ranges::count(kReadExtensions, name) == 0 &&
               std::ranges::none_of(kHarmlessParts, is_part)) {
      return InvalidArgument(
          "it needs {}, which may change the geometry and is not read; export "
          "it without that extension",
          Printable(TruncateUtf8(name, 64)));
    }
  }
  if (has_colliders)
    warn("its physics shapes, such as boxes and capsules, are left out; only meshes are read");
  return {};
}

Status RewriteIntegers(Json& root) {
  for (const char* key :
       {"scene", "scenes", "nodes", "meshes", "skins", "accessors", "bufferViews", "buffers"}) {
    const bool owns = std::ranges::count(kIntegerKeys, key) > 0;
    TRIHIT_RETURN_IF_ERROR(Rewrite(root[key], owns ? key : "", true));
  }
  return {};
}

}  // namespace trihit::formats
