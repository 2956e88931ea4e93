// Suggests the name that the user may have meant.

#pragma once

#include <span>
#include <string>
#include <string_view>

#include "trihit/client.h"

namespace trihit {

// Returns "; did you mean ...?" if one of `known` is close to `typed`. Otherwise it lists a few of
// them, and calls them `things`.
std::string Suggest(std::string_view typed, std::span<const std::string> known,
                    std::string_view things);

// Returns `failure`, with a suggestion added if it says that there is no mesh called `name`.
Status SuggestMesh(const Client& client, const std::string& name, const Status& failure);

// A group that the mesh lacks is a failure among `only_groups`, and a warning among `skip_groups`.
// Messages call the mesh a `noun`.
Status CheckGroups(const MeshInfo& info, const Filter& filter, std::string_view noun = "mesh");

}  // namespace trihit
