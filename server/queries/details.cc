#include "server/queries/details.h"

#include <algorithm>

#include "proto/model/filtering.h"
#include "server/geometry/orientation.h"
#include "server/search/search.h"

namespace trihit {
namespace {

// Adding 0 turns -0 into 0.
Vec3 Rounded(const Vector<double>& v) {
  return {static_cast<float>(v.x) + 0.0F, static_cast<float>(v.y) + 0.0F,
          static_cast<float>(v.z) + 0.0F};
}

}  // namespace

void WriteNormalsAndGroups(const Mesh& mesh, size_t first, size_t count, const ResultView& out) {
  for (size_t i = first; out.normals != nullptr && i < first + count; ++i) {
    const Outcome outcome = out.outcomes[i];
    out.normals[i] =
        outcome.is_hit()
            ? Frame(mesh.up_axis).Out(Rounded(UnitNormal(CornersOf(mesh, outcome.triangle()))))
            : kNoVector;
  }
  for (size_t i = first; out.groups != nullptr && i < first + count; ++i) {
    const Outcome outcome = out.outcomes[i];
    out.groups[i] = outcome.is_hit() ? static_cast<int32_t>(GroupOf(mesh, outcome.triangle())) : -1;
  }
}

void WriteContact(const Mesh& mesh, const Corners& t, const SurfacePoint& contact, size_t entry,
                  const ResultView& out) {
  if (out.weights != nullptr) out.weights[entry] = Rounded(contact.weights);
  if (out.positions == nullptr) return;
  // Keeps a position on a flat floor or a straight wall exactly in it.
  Vec3 position = Rounded(contact.position);
  for (float Vec3::*axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const auto [low, high] = std::minmax({t.a.*axis, t.b.*axis, t.c.*axis});
    position.*axis = std::clamp(position.*axis, low, high);
  }
  out.positions[entry] = Frame(mesh.up_axis).Out(position);
}

void WriteNoContact(size_t entry, const ResultView& out) {
  if (out.weights != nullptr) out.weights[entry] = kNoVector;
  if (out.positions != nullptr) out.positions[entry] = kNoVector;
}

}  // namespace trihit
