// Makes a Query from the values of flags.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "proto/model/query_kind.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

struct QueryFlags {
  KindVariant& Of(Kind kind) { return kinds[static_cast<size_t>(kind)]; }
  const KindVariant& Of(Kind kind) const { return kinds[static_cast<size_t>(kind)]; }
  Algorithm algorithm() const { return std::get<Locate>(Of(Kind::kLocate)).algorithm; }

  // The parameters of every kind. A flag sets its parameter in each kind that has it.
  std::array<KindVariant, kAllKinds.size()> kinds = kKindDefaults;
  // With --algorithm all, the caller asks once with each of kAllAlgorithms.
  bool all_algorithms = false;
  Filter filter;
  Details details;
  // Output has a rank for each hit whenever this is given, even as 1.
  std::optional<uint32_t> max_hits;
  // If this is not empty, its scene is asked in place of a mesh.
  std::string scene_file;
};

// Visits the parameters of type float. One that is required but was left out is NaN.
void ForEachFloatParameter(KindVariant& kind, const auto& visit) {
  ForEachParameter(kind, [&]<typename Value>(const ParameterInfo& parameter, Value& value) {
    if constexpr (std::is_same_v<Value, float>) visit(parameter, value);
  });
}

// The flag of a parameter, such as "--step-up".
std::string FlagOf(const ParameterInfo& parameter);

// The names by which --details asks for these columns.
std::vector<std::string> DetailNames(ColumnSet columns);

// Reads "all", or a list such as "normals,groups" of details that are among those `offered`.
StatusOr<Details> ParseDetails(std::string_view text, ColumnSet offered = kAllDetails);

// Makes a query with no items yet; see SetCoordinates. A kind is not given the slope limit or the
// details that it cannot have, so that one set of flags serves a mix of kinds. A failure is wrong
// usage.
StatusOr<Query> MakeQuery(Kind kind, const QueryFlags& flags);

}  // namespace trihit
