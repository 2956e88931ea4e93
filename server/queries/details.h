// The optional columns of a result. They are computed after the search, for the hits only.

#pragma once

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
void WriteNormalsAndGroups(const Search& search, size_t item_count);
void WriteSurfacePoint(const Search& search, size_t entry, const Corners& t,
                       const SurfacePoint& point);

// `point_at` takes an entry that is a hit and its triangle, and returns a SurfacePoint.
template <typename PointAt>
void WriteDetailsByEntry(Search& search, size_t item_count, const PointAt& point_at) {
  constexpr int64_t kWorkPerPoint = 6;
  const ResultView& out = search.out;
  if (!search.GoesOn()) return;
  if (out.normals != nullptr || out.groups != nullptr) WriteNormalsAndGroups(search, item_count);
  if (out.positions == nullptr && out.weights == nullptr && out.contact_normals == nullptr) return;
  const size_t entry_count = item_count * search.max_hits;
  for (size_t entry = 0; entry < entry_count && search.GoesOn(); ++entry) {
    search.work_left -= kWorkPerPoint;
    if (const Outcome outcome = out.outcomes[entry]; outcome.is_hit()) {
      const Corners t = search.CornersOf(search.HitAt(entry));
      WriteSurfacePoint(search, entry, t, point_at(entry, t));
    } else {
      WriteNoHit(out, entry, outcome);
    }
  }
}

// `point_of` takes a triangle and the item that hit it.
template <typename Item, typename PointOf>
void WriteDetails(Search& search, std::span<const Item> items, const PointOf& point_of) {
  WriteDetailsByEntry(search, items.size(), [&](uint32_t entry, const Corners& t) {
    return point_of(t, items[entry / search.max_hits]);
  });
}

}  // namespace trihit
