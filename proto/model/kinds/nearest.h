#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Nearest> : DefaultKindTraits {
  static constexpr std::string_view kName = "nearest";
  static constexpr std::string_view kSummary = "Which point of the mesh is nearest?";
  static constexpr std::string_view kExample = "keep 3,5,4 --details=positions";
  static constexpr auto kItems = &Nearest::points;
  static constexpr std::tuple kParameters = {Parameter(
      &Nearest::max_distance,
      {.name = "max_distance", .help = "Anything farther is a miss (default: no limit)"})};
  static constexpr ColumnSet kFilled = ColumnOf(&ResultView::distances);
};

}  // namespace trihit
