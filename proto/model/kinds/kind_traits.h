// Each kind of query is described once, by a specialization of KindTraits in this folder.
// Validation, pooling, flags, help, output columns and load reports all follow from it.

#pragma once

#include "proto/model/result_view.h"
#include "trihit/status.h"

namespace trihit {

// The values that a float parameter may have.
enum class ParameterRange {
  kNotNegative,  // Infinity is allowed.
  kFiniteNotNegative,
  kSize,   // Above 0 and at most kMaxCoordinate.
  kSlope,  // In degrees, from 0 to below 90.
};

struct ParameterInfo {
  // The name in the contract. The flag has the same name, with dashes and without a unit.
  std::string_view name;
  std::string_view help;
  ParameterRange range = ParameterRange::kNotNegative;
  // A required parameter is NaN by default. This text tells a user who left it out what to give.
  std::string_view if_missing = {};
};

template <typename K, typename Value>
struct Parameter : ParameterInfo {
  constexpr Parameter(Value K::*value, ParameterInfo info) : ParameterInfo(info), member(value) {}

  Value K::*member;
};

// The primary template is undefined, so a kind without a description does not compile. A
// specialization derives from DefaultKindTraits and has:
//   kName, kSummary   Its name in flags, reports and metrics, and the question that it answers.
//   kExample          The arguments of a `trihit` command that asks it of the sample level.
//   kItems            The member that holds its points or segments.
//   kParameters       A tuple with a Parameter for each other member, in their order.
//   kFilled           The columns that it always fills, beside the outcomes.
template <typename K>
struct KindTraits;

inline constexpr ColumnSet kSurfaceDetails =
    RequestedColumns({.positions = true, .normals = true, .weights = true, .groups = true});

struct DefaultKindTraits {
  // The columns that Query::details may ask for.
  static constexpr ColumnSet kOnRequest = kSurfaceDetails;
  // How many times each item counts toward kMaxItemsPerRequest.
  static constexpr size_t kWeight = 1;
  // If this is not empty, Filter::max_slope_degrees is refused with it.
  static constexpr std::string_view kSlopeFilterError = {};
  // Checks the rules that join several parameters, each of which is already in its range.
  static Status Check(const auto& /*kind*/) { return {}; }
  // If this is not empty, a Query::max_hits above 1 is refused with it.
  static constexpr std::string_view SeveralHitsError(const auto& /*kind*/) { return {}; }
};

}  // namespace trihit
