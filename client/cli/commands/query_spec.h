// What a query command or a plot asks, and about which points.

#pragma once

#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/commands/query_pipeline.h"
#include "client/formats/table/header.h"

namespace trihit::cli {

struct QuerySpec {
  // There is one query, or one for each of kAllAlgorithms.
  std::vector<Query> queries;
  // The coordinates that were given as arguments.
  std::vector<float> coordinates;
};

// A failure is wrong usage.
StatusOr<QuerySpec> MakeQuerySpec(const Arguments& arguments);

// Asks about the points in the arguments and then those in the file, or reads standard input if
// there are neither. The rows before a bad one are still answered.
Status RunQuerySpec(const Arguments& arguments, const QuerySpec& spec, const ServedMesh& served,
                    AnswerSink& sink);

}  // namespace trihit::cli
