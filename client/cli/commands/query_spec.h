// What a query command or a plot asks, and about which points.

#ifndef TRIHIT_CLIENT_CLI_COMMANDS_QUERY_SPEC_H_
#define TRIHIT_CLIENT_CLI_COMMANDS_QUERY_SPEC_H_

#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/commands/query_pipeline.h"
#include "client/formats/table/header.h"

namespace trihit::cli {

struct QuerySpec {
  // One, or one for each of kAllAlgorithms.
  std::vector<Query> queries;
  // Those given as arguments.
  std::vector<float> coordinates;
};

// A failure is wrong usage.
StatusOr<QuerySpec> MakeQuerySpec(const Arguments& arguments);

// Asks about the arguments' points and then the file's; with neither, about standard input's. The
// rows before a bad one are still answered.
Status RunQuerySpec(const Arguments& arguments, const QuerySpec& spec, const ServedMesh& served,
                    AnswerSink& sink);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_COMMANDS_QUERY_SPEC_H_
