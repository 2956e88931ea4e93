#include "proto/model/query_validation.h"

#include <cctype>
#include <cmath>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"

namespace trihit {
namespace {

// The tests are apart from the messages, so that a valid query pays only for some comparisons.

bool IsInRange(ParameterRange range, float value) {
  switch (range) {
    case ParameterRange::kSize:
      return value > 0 && value <= kMaxCoordinate;
    case ParameterRange::kSlope:
      return value >= 0 && value < 90;
    case ParameterRange::kFiniteNotNegative:
      return value >= 0 && std::isfinite(value);
    case ParameterRange::kNotNegative:
      break;
  }
  return value >= 0;
}

bool IsInRange(ParameterRange, const Vec3& value) {
  return IsValidCoordinate(value.x) && IsValidCoordinate(value.y) && IsValidCoordinate(value.z);
}

bool IsInRange(ParameterRange range, const std::optional<float>& value) {
  return !value || IsInRange(range, *value);
}

bool IsInRange(ParameterRange, Algorithm value) {
  return value >= Algorithm::kDefault && value <= Algorithm::kParametric;
}

bool IsInRange(ParameterRange, bool) { return true; }

[[gnu::cold]] Status RangeError(const ParameterInfo& info, const std::optional<float>& given) {
  const float value = given.value_or(NAN);
  if (info.range == ParameterRange::kFiniteNotNegative && std::isinf(value))
    return InvalidArgument("{} is infinite; give a finite length, 0 or more", info.name);
  const std::string_view advice =
      info.range == ParameterRange::kSize    ? "more than 0 and at most 1e9"
      : info.range == ParameterRange::kSlope ? "0 or more, and less than 90"
                                             : "0 or more";
  if (std::isnan(value)) return InvalidArgument("{} is missing or NaN; give {}", info.name, advice);
  return InvalidArgument("{} is {}; give {}", info.name, value, advice);
}

[[gnu::cold]] Status RangeError(const ParameterInfo& info, const Vec3& value) {
  return InvalidArgument("{} is {},{},{}; give three numbers within +-1e9", info.name, value.x,
                         value.y, value.z);
}

[[gnu::cold]] Status RangeError(const ParameterInfo& info, Algorithm value) {
  return InvalidArgument("{} {} is unknown; use exact, barycentric, dot product or parametric",
                         info.name, static_cast<int>(value));
}

[[gnu::cold]] Status DetailsError(const KindInfo& kind, ColumnSet requested) {
  return InvalidArgument(
      "{:c}{} has no {}; ask only for {}", std::toupper(kind.name[0]), kind.name.substr(1),
      JoinWords(ColumnNames((requested | kSurfaceDetails) & ~kind.on_request), "or"),
      JoinWords(ColumnNames(kind.on_request), "and"));
}

// Checks the parameters from the one at kIndex on, and then the rest of the query.
template <typename K, size_t kIndex = 0>
Status ValidateKind(const Query& query, const K& kind) {
  using Traits = KindTraits<K>;
  if constexpr (kIndex < std::tuple_size_v<decltype(Traits::kParameters)>) {
    constexpr auto& kParameter = std::get<kIndex>(Traits::kParameters);
    const auto& value = kind.*kParameter.member;
    if (!IsInRange(kParameter.range, value)) return RangeError(kParameter, value);
    return ValidateKind<K, kIndex + 1>(query, kind);
  } else {
    if (query.max_hits > kMaxHits)
      return InvalidArgument("max_hits is {}; give at most {}", query.max_hits, kMaxHits);
    if (const auto error = Traits::SeveralHitsError(kind); query.max_hits > 1 && !error.empty())
      return InvalidArgument("max_hits is {}, but {}", query.max_hits, error);
    if (query.filter.max_slope_degrees && !Traits::kSlopeFilterError.empty())
      return InvalidArgument("{}", Traits::kSlopeFilterError);
    TRIHIT_RETURN_IF_ERROR(Traits::Check(kind));
    const ColumnSet requested = RequestedColumns(query.details);
    if ((requested & ~Traits::kOnRequest) != 0) return DetailsError(InfoOf(kKindOf<K>), requested);
    return {};
  }
}

}  // namespace

Status ValidateQuery(const Query& query) {
  const std::optional<float>& slope = query.filter.max_slope_degrees;
  if (!IsInRange(ParameterRange::kNotNegative, slope))
    return RangeError({.name = "max_slope_degrees"}, slope);
  return std::visit([&](const auto& kind) { return ValidateKind(query, kind); }, query.kind);
}

}  // namespace trihit
