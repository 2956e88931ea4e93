#include "client/common/query_flags.h"

#include <algorithm>
#include <cmath>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/query_validation.h"

namespace trihit {
namespace {

std::string WithDashes(std::string_view name) {
  std::string dashed(name);
  std::ranges::replace(dashed, '_', '-');
  return dashed;
}

}  // namespace

std::string FlagOf(const ParameterInfo& parameter) {
  return "--" + WithDashes(parameter.name.substr(0, parameter.name.find("_degrees")));
}

std::vector<std::string> DetailNames(ColumnSet columns) {
  std::vector<std::string> names;
  ForEachColumn(columns, [&](const auto& column) { names.push_back(WithDashes(column.name)); });
  return names;
}

StatusOr<Details> ParseDetails(std::string_view text, ColumnSet offered) {
  ColumnSet chosen = 0;
  for (const std::string_view name : SplitList(text)) {
    const ColumnSet named = offered & ColumnsWhere([&](const auto& column) {
                              return name == "all" || WithDashes(name) == WithDashes(column.name);
                            });
    if (named == 0) {
      return InvalidArgument("{} is none of {} and all", Quoted(name),
                             fmt::join(DetailNames(offered), ", "));
    }
    chosen |= named;
  }
  return DetailsFor(chosen);
}

StatusOr<Query> MakeQuery(Kind kind, const QueryFlags& flags) {
  const KindInfo& info = InfoOf(kind);
  Query query = {flags.Of(kind), flags.filter,
                 DetailsFor(RequestedColumns(flags.details) & info.on_request),
                 flags.max_hits.value_or(1)};
  if (!info.takes_slope_filter) query.filter.max_slope_degrees.reset();
  Status status;
  ForEachFloatParameter(query.kind, [&](const ParameterInfo& parameter, float value) {
    if (!status.ok() || !std::isnan(value)) return;
    status = InvalidArgument("{} needs {}: {}", info.name, FlagOf(parameter), parameter.if_missing);
  });
  TRIHIT_RETURN_IF_ERROR(status);
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  return query;
}

}  // namespace trihit
