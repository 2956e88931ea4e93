#include "proto/model/query_validation.h"

#include <cctype>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"

namespace trihit {
namespace {

Status ValidateParameter(const ParameterInfo& info, float value) {
  const auto require = [&](bool in_range, std::string_view advice) {
    if (in_range) return Status();
    if (std::isnan(value))
      return InvalidArgument("{} is missing or NaN; give {}", info.name, advice);
    return InvalidArgument("{} is {}; give {}", info.name, value, advice);
  };
  switch (info.range) {
    case ParameterRange::kSize:
      return require(value > 0 && value <= kMaxCoordinate, "more than 0 and at most 1e9");
    case ParameterRange::kSlope:
      return require(value >= 0 && value < 90, "0 or more, and less than 90");
    case ParameterRange::kFiniteNotNegative:
      if (std::isinf(value))
        return InvalidArgument("{} is infinite; give a finite length, 0 or more", info.name);
      break;
    case ParameterRange::kNotNegative:
      break;
  }
  return require(value >= 0, "0 or more");
}

Status ValidateParameter(const ParameterInfo& info, const Vec3& value) {
  const auto [x, y, z] = value;
  if (IsValidCoordinate(x) && IsValidCoordinate(y) && IsValidCoordinate(z)) return {};
  return InvalidArgument("{} is {},{},{}; give three numbers within +-1e9", info.name, x, y, z);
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
  if (query.max_hits > kMaxHits)
    return InvalidArgument("max_hits is {}; give at most {}", query.max_hits, kMaxHits);
  const auto check = [&]<typename K>(const K& kind) {
    if (const auto error = KindTraits<K>::SeveralHitsError(kind);
        query.max_hits > 1 && !error.empty())
      return InvalidArgument("max_hits is {}, but {}", query.max_hits, error);
    constexpr std::string_view kError = KindTraits<K>::kSlopeFilterError;
    return slope && !kError.empty() ? InvalidArgument("{}", kError) : KindTraits<K>::Check(kind);
  };
  TRIHIT_RETURN_IF_ERROR(std::visit(check, query.kind));
  return ValidateDetails(InfoOf(KindOf(query)), RequestedColumns(query.details));
}

}  // namespace trihit
