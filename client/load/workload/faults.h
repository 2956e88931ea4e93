// Checks a server's answer against a known one.

#pragma once

#include <optional>
#include <string>

#include "client/load/workload/known_answers.h"

namespace trihit::load {

// Says what is wrong with the entries of the result's item `item`, if anything. For a scene, `mesh`
// is the flattened one, and `known` has been moved to `phase`.
std::optional<std::string> FindFault(const KnownAnswer& known, const Mesh& mesh, const Query& query,
                                     const Result& result, size_t item,
                                     const MovingScene& scene = {}, double phase = 0);

}  // namespace trihit::load
