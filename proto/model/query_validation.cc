#include "proto/model/query_validation.h"

#include <cctype>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/query_kind.h"

namespace trihit {
namespace {

Status ValidateParameter(const ParameterInfo& info, float value) {
  if (info.range == ParameterRange::kFiniteNotNegative && std::isinf(value)) {
    return InvalidArgument("{} is infinite; give a finite length, 0 or more", info.name);
  }
  if (value >= 0) return {};
  if (std::isnan(value)) return InvalidArgument("{} is missing or NaN; give 0 or more", info.name);
  return InvalidArgument("{} is {}; give 0 or more", info.name, value);
}

Status ValidateParameter(const ParameterInfo& info, const std::optional<float>& value) {
  return value ? ValidateParameter(info, *value) : Status();
}

Status ValidateParameter(const ParameterInfo& info, Algorithm value) {
  if (value >= Algorithm::kDefault && value <= Algorithm::kParametric) return {};
  return InvalidArgument("{} {} is unknown; use exact, barycentric, dot product or parametric",
                         info.name, static_cast<int>(value));
}

Status ValidateParameter(const ParameterInfo&, bool) { return {}; }

Status ValidateDetails(const KindInfo& kind, ColumnSet requested) {
  if ((requested & ~kind.on_request) == 0) return {};
  return InvalidArgument(
      "{:c}{} has no {}; ask only for {}", std::toupper(kind.name[0]), kind.name.substr(1),
      JoinWords(ColumnNames((requested | kSurfaceDetails) & ~kind.on_request), "or"),
      JoinWords(ColumnNames(kind.on_request), "and"));
}

}  // namespace

Status ValidateQuery(const Query& query) {
  const std::optional<float>& slope = query.filter.max_slope_degrees;
  Status status = ValidateParameter({.name = "max_slope_degrees"}, slope);
  ForEachParameter(query.kind, [&](const ParameterInfo& info, const auto& value) {
    if (status.ok()) status = ValidateParameter(info, value);
  });
  if (!status.ok()) return status;
  const auto check = [&]<typename K>(const K& kind) {
    constexpr std::string_view kError = KindTraits<K>::kSlopeFilterError;
    return slope && !kError.empty() ? InvalidArgument("{}", kError) : KindTraits<K>::Check(kind);
  };
  TRIHIT_RETURN_IF_ERROR(std::visit(check, query.kind));
  return ValidateDetails(InfoOf(KindOf(query)), RequestedColumns(query.details));
}

}  // namespace trihit
