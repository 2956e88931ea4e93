#pragma once

#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

// Checks all that can be checked without the mesh. Bad coordinates are not an error: each gets
// Outcome::Invalid().
Status ValidateQuery(const Query& query);

}  // namespace trihit
