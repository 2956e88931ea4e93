#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Thick> : DefaultKindTraits {
  static constexpr std::string_view kName = "thick";
  static constexpr std::string_view kSummary =
      "Is a point in a triangle that is given a thickness?";
  static constexpr std::string_view kExample = "keep --half-thickness 0.25 3,0,4";
  static constexpr auto kItems = &Thick::points;
  static constexpr std::tuple kParameters = {
      Parameter(&Thick::half_thickness,
                {.name = "half_thickness",
                 .help = "How far the slab reaches on each side of a triangle",
                 .range = ParameterRange::kFiniteNotNegative,
                 .if_missing = "how far the slab reaches on each side of a triangle"})};
  static constexpr ColumnSet kFilled = ColumnOf(&ResultView::distances);
};

}  // namespace trihit
