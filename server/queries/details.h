// The optional columns of a result, worked out for the winning triangles only.

#ifndef TRIHIT_SERVER_QUERIES_DETAILS_H_
#define TRIHIT_SERVER_QUERIES_DETAILS_H_

#include <cstdint>
#include <span>

#include "proto/model/result_view.h"
#include "server/geometry/frame.h"
#include "server/geometry/proximity.h"
#include "server/geometry/segment.h"
#include "server/geometry/vertical_line.h"
#include "trihit/query.h"

namespace trihit {

inline SurfacePoint ContactOf(const Locate&, const Corners& t, const Vec3& p) {
  return VerticalLinePoint(t, p);
}
inline SurfacePoint ContactOf(const Ground&, const Corners& t, const Vec3& p) {
  return VerticalLinePoint(t, p);
}
inline SurfacePoint ContactOf(const Thick&, const Corners& t, const Vec3& p) {
  return NearestPoint(t, p);
}
inline SurfacePoint ContactOf(const Nearest&, const Corners& t, const Vec3& p) {
  return NearestPoint(t, p);
}
inline SurfacePoint ContactOf(const Raycast&, const Corners& t, const Segment& s) {
  return SegmentHitPoint(t, s);
}

// These fill entries of `out` whose outcomes are already there. A contact is in the mesh's Frame.
void WriteNormalsAndGroups(const Mesh& mesh, size_t first, size_t count, const ResultView& out);
void WriteContact(const Mesh& mesh, const Corners& t, const SurfacePoint& contact, size_t entry,
                  const ResultView& out);
void WriteNoContact(size_t entry, const ResultView& out);

// Fills the columns that `out` has, for `items` from entry `first` on. Returns the work spent.
template <typename Kind, typename Item>
int64_t WriteDetails(const Mesh& mesh, const Kind& kind, std::span<const Item> items, size_t first,
                     const ResultView& out) {
  constexpr int64_t kContactWork = 6;
  WriteNormalsAndGroups(mesh, first, items.size(), out);
  if constexpr (!std::is_same_v<Kind, Inside>) {
    if (out.positions == nullptr && out.weights == nullptr) return 0;
    for (size_t i = 0; i < items.size(); ++i) {
      if (const Outcome outcome = out.outcomes[first + i]; outcome.is_hit()) {
        const Corners t = CornersOf(mesh, outcome.triangle());
        WriteContact(mesh, t, ContactOf(kind, t, items[i]), first + i, out);
      } else {
        WriteNoContact(first + i, out);
      }
    }
    return kContactWork * static_cast<int64_t>(items.size());
  }
  return 0;
}

}  // namespace trihit

#endif  // TRIHIT_SERVER_QUERIES_DETAILS_H_
