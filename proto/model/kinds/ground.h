#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Ground> : DefaultKindTraits {
  static constexpr std::string_view kName = "ground";
  static constexpr std::string_view kSummary = "Which surface does a point stand on?";
  static constexpr std::string_view kExample =
      "keep --step-up 0.5 --max-slope 45 --points spawns.csv --format csv";
  static constexpr auto kItems = &Ground::points;
  static constexpr std::tuple kParameters = {
      Parameter(&Ground::step_up,
                {.name = "step_up",
                 .help = "How far above the point a floor may be; inf for the topmost",
                 .if_missing = "the agent's step height, or inf for the topmost surface"}),
      Parameter(&Ground::max_drop,
                {.name = "max_drop",
                 .help = "How far below the point a floor may be (default: no limit)"})};
  static constexpr ColumnSet kFilled = ColumnOf(&ResultView::heights);
};

}  // namespace trihit
