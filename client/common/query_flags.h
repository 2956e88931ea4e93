// From flags to a Query.

#ifndef TRIHIT_CLIENT_COMMON_QUERY_FLAGS_H_
#define TRIHIT_CLIENT_COMMON_QUERY_FLAGS_H_

#include <optional>
#include <string_view>

#include "proto/model/query_kind.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

struct QueryFlags {
  Algorithm algorithm = Algorithm::kDefault;
  // --algorithm all: the caller asks once with each of kAllAlgorithms.
  bool all_algorithms = false;
  std::optional<float> half_thickness;
  float max_distance = kUnlimited;
  std::optional<float> step_up;
  float max_drop = kUnlimited;
  bool any_hit = false;
  Filter filter;
  Details details;
};

// "all", or a list such as "normals,groups".
StatusOr<Details> ParseDetails(std::string_view text);

// A query with no points yet; see SetCoordinates. Inside is given neither the slope limit nor the
// details that it cannot have, so that one set of flags serves a mix of kinds. A failure names a
// required flag that is missing, and is wrong usage.
StatusOr<Query> MakeQuery(Kind kind, const QueryFlags& flags);

}  // namespace trihit

#endif  // TRIHIT_CLIENT_COMMON_QUERY_FLAGS_H_
