// Guessing the name that was meant.

#ifndef TRIHIT_CLIENT_COMMON_SUGGESTIONS_H_
#define TRIHIT_CLIENT_COMMON_SUGGESTIONS_H_

#include <span>
#include <string>
#include <string_view>

#include "trihit/client.h"

namespace trihit {

// "; did you mean ...?" if one of `known` is close to `typed`, or else a few of them, as `things`.
std::string Suggest(std::string_view typed, std::span<const std::string> known,
                    std::string_view things);

// `failure` of a call about mesh `name`, with "did you mean" if there is no such mesh.
Status SuggestMesh(const Client& client, const std::string& name, const Status& failure);

// A group that the mesh lacks is a failure among `only_groups`, and a warning among `skip_groups`.
Status CheckGroups(const MeshInfo& info, const Filter& filter);

}  // namespace trihit

#endif  // TRIHIT_CLIENT_COMMON_SUGGESTIONS_H_
