// The optional columns of a result. They are computed after the search, for the hits only.

#pragma once

#include <algorithm>
#include <span>

#include "server/geometry/frame.h"
#include "server/search/search.h"

namespace trihit {

// Adding 0 turns -0 into 0.
inline Vec3 Rounded(const Vector<double>& v) {
  return {static_cast<float>(v.x) + 0.0F, static_cast<float>(v.y) + 0.0F,
          static_cast<float>(v.z) + 0.0F};
}

// These need the outcomes, and fill the columns that `search.out` has.
void WriteNormalsAndGroups(const Search& search, size_t count);
void WriteSurfacePoint(const Search& search, size_t entry, const Corners& t,
                       const SurfacePoint& point);

// `point_of` takes a triangle and the item that hit it, and returns a SurfacePoint.
template <typename Item, typename PointOf>
void WriteDetails(Search& search, std::span<const Item> items, const PointOf& point_of) {
  constexpr int64_t kWorkPerPoint = 6;
  const ResultView& out = search.out;
  if (search.work_left < 0) return;
  WriteNormalsAndGroups(search, items.size());
  if (out.positions == nullptr && out.weights == nullptr && out.contact_normals == nullptr) return;
  for (size_t i = 0; i < items.size(); ++i) {
    if (const Outcome outcome = out.outcomes[i]; outcome.is_hit()) {
      const Corners t = CornersOf(search.mesh, outcome.triangle());
      WriteSurfacePoint(search, i, t, point_of(t, items[i]));
    } else {
      WriteNoHit(out, i, outcome);
    }
  }
  // The batch is complete, so this work must not make it look given up.
  search.work_left -= std::min(search.work_left, kWorkPerPoint * std::ssize(items));
}

}  // namespace trihit
