#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Locate> : DefaultKindTraits {
  static constexpr std::string_view kName = "locate";
  static constexpr std::string_view kSummary = "Which triangle holds a 2D point, seen from above?";
  static constexpr std::string_view kExample = "keep 3,4 -1,2 --algorithm all";
  static constexpr auto kItems = &Locate::points;
  static constexpr std::tuple kParameters = {Parameter(
      &Locate::algorithm,
      {.name = "algorithm",
       .help = "exact, barycentric, dot-product, parametric or all (default: the server's)"})};
  static constexpr ColumnSet kFilled = 0;
};

}  // namespace trihit
