#include "client/common/query_flags.h"

#include "client/common/lists.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/query_validation.h"

namespace trihit {

StatusOr<Details> ParseDetails(std::string_view text) {
  Details details;
  for (const std::string_view name : SplitList(text)) {
    const bool all = name == "all";
    if (!all && name != "positions" && name != "normals" && name != "weights" && name != "groups") {
      return InvalidArgument("{} is none of positions, normals, weights, groups and all",
                             Quoted(name));
    }
    details.positions |= all || name == "positions";
    details.normals |= all || name == "normals";
    details.weights |= all || name == "weights";
    details.groups |= all || name == "groups";
  }
  return details;
}

StatusOr<Query> MakeQuery(Kind kind, const QueryFlags& flags) {
  Query query = {.filter = flags.filter, .details = flags.details};
  switch (kind) {
    case Kind::kLocate:
      query.kind = Locate{.algorithm = flags.algorithm};
      break;
    case Kind::kThick:
      if (!flags.half_thickness) {
        return InvalidArgument(
            "thick needs --half-thickness: how far the slab reaches on each side of a triangle");
      }
      query.kind = Thick{.half_thickness = *flags.half_thickness};
      break;
    case Kind::kNearest:
      query.kind = Nearest{.max_distance = flags.max_distance};
      break;
    case Kind::kGround:
      if (!flags.step_up) {
        return InvalidArgument(
            "ground needs --step-up: the agent's step height, or inf for the topmost surface");
      }
      query.kind = Ground{.step_up = *flags.step_up, .max_drop = flags.max_drop};
      break;
    case Kind::kRaycast:
      query.kind = Raycast{.any_hit = flags.any_hit};
      break;
    case Kind::kInside:
      query.kind = Inside{};
      query.filter.max_slope_degrees.reset();
      query.details = {.groups = flags.details.groups};
      break;
  }
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  return query;
}

}  // namespace trihit
