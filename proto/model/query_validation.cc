#include "proto/model/query_validation.h"

#include <cmath>

#include "proto/base/errors.h"

namespace trihit {
namespace {

Status ValidateAmount(std::string_view name, float value) {
  if (value >= 0) return {};
  if (std::isnan(value)) return InvalidArgument("{} is missing or NaN; give 0 or more", name);
  return InvalidArgument("{} is {}; give 0 or more", name, value);
}

Status ValidateKind(const Locate& locate, const Query&) {
  if (locate.algorithm >= Algorithm::kDefault && locate.algorithm <= Algorithm::kParametric)
    return {};
  return InvalidArgument(
      "algorithm {} is unknown; use exact, barycentric, dot product or parametric",
      static_cast<int>(locate.algorithm));
}

Status ValidateKind(const Thick& thick, const Query&) {
  if (std::isinf(thick.half_thickness)) {
    return InvalidArgument("half_thickness is infinite; give a finite length, 0 or more");
  }
  return ValidateAmount("half_thickness", thick.half_thickness);
}

Status ValidateKind(const Nearest& nearest, const Query&) {
  return ValidateAmount("max_distance", nearest.max_distance);
}

Status ValidateKind(const Ground& ground, const Query&) {
  TRIHIT_RETURN_IF_ERROR(ValidateAmount("step_up", ground.step_up));
  return ValidateAmount("max_drop", ground.max_drop);
}

Status ValidateKind(const Raycast&, const Query&) { return {}; }

Status ValidateKind(const Inside&, const Query& query) {
  if (query.filter.max_slope_degrees) {
    return InvalidArgument(
        "Inside takes no slope limit, which would open its solids; filter by group");
  }
  if (query.details.positions || query.details.normals || query.details.weights) {
    return InvalidArgument("Inside has no positions, normals or weights; ask only for groups");
  }
  return {};
}

}  // namespace

Status ValidateQuery(const Query& query) {
  if (const auto& slope = query.filter.max_slope_degrees) {
    TRIHIT_RETURN_IF_ERROR(ValidateAmount("max_slope_degrees", *slope));
  }
  return std::visit([&](const auto& kind) { return ValidateKind(kind, query); }, query.kind);
}

}  // namespace trihit
