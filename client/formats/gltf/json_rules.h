// What a glTF file's JSON must satisfy before tinygltf sees it.

#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

#include "client/formats/text/number_reader.h"
#include "trihit/status.h"

namespace trihit::formats {

Status CheckDepth(std::string_view json);

// Refuses other versions, and required extensions that may change the geometry.
Status CheckFeatures(nlohmann::json& root, const WarningHandler& warn);

// glTF allows 48.0 for an integer, but tinygltf takes the default in its place and says nothing.
// This rewrites whole numbers, and refuses an index, offset or count that is no whole number.
Status RewriteIntegers(nlohmann::json& root);

}  // namespace trihit::formats
