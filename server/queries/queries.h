// The kernel of each kind of query. It answers a batch of at most kBatchItems valid items, which
// are given in the mesh's Frame, and fills every column that `search.out` has.

#pragma once

#include <span>

#include "server/search/search.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

void Run(Search& search, const Locate& locate, std::span<const Vec3> points);
void Run(Search& search, const Thick& thick, std::span<const Vec3> points);
void Run(Search& search, const Nearest& nearest, std::span<const Vec3> points);
void Run(Search& search, const Ground& ground, std::span<const Vec3> points);
void Run(Search& search, const Raycast& raycast, std::span<const Segment> segments);
void Run(Search& search, const Inside& inside, std::span<const Vec3> points);
void Run(Search& search, const Sweep& sweep, std::span<const Segment> segments);
void Run(Search& search, const Move& move, std::span<const Segment> segments);

// Says whether a mesh or a scene can answer a kind of query. Only Inside asks anything of it.
Status CheckTarget(const auto& /*kind*/, bool /*has_solid*/) { return {}; }
Status CheckTarget(const Inside& inside, bool has_solid);

}  // namespace trihit
