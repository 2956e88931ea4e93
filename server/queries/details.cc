#include "server/queries/details.h"

#include "proto/model/filtering.h"
#include "server/geometry/orientation.h"

namespace trihit {

void WriteNormalsAndGroups(const Search& search, size_t item_count) {
  const ResultView& out = search.out;
  const size_t count = item_count * search.max_hits;
  for (size_t i = 0; out.normals != nullptr && i < count; ++i) {
    out.normals[i] =
        out.outcomes[i].is_hit()
            ? Frame(search.up_axis).Out(Rounded(UnitNormal(search.CornersOf(search.HitAt(i)))))
            : kNoVector;
  }
  for (size_t i = 0; out.groups != nullptr && i < count; ++i) {
    const Outcome outcome = out.outcomes[i];
    out.groups[i] =
        outcome.is_hit()
            ? static_cast<int32_t>(GroupOf(search.MeshOf(search.HitAt(i)), outcome.triangle()))
            : -1;
  }
}

void WriteSurfacePoint(const Search& search, size_t entry, const Corners& t,
                       const SurfacePoint& point) {
  const ResultView& out = search.out;
  if (out.weights != nullptr) out.weights[entry] = Rounded(point.weights);
  if (out.positions == nullptr) return;
  // The clamp keeps a position on a flat floor or a straight wall exactly in it.
  Vec3 position = Rounded(point.position);
  for (float Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [low, high] = std::minmax({t.a.*axis, t.b.*axis, t.c.*axis});
    position.*axis = std::clamp(position.*axis, low, high);
  }
  out.positions[entry] = Frame(search.up_axis).Out(position);
}

}  // namespace trihit
