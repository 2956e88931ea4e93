#pragma once

#include "proto/base/errors.h"
#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Move> : DefaultKindTraits {
  static constexpr std::string_view kName = "move";
  static constexpr std::string_view kSummary =
      "Where does a character end up, sliding along walls and up steps?";
  static constexpr std::string_view kExample =
      "keep --radius 0.4 --height 1.8 --step-up 0.5 -12,0,1 -11,0,-5";
  static constexpr auto kItems = &Move::segments;
  static constexpr std::tuple kParameters = {
      Parameter(&Move::radius,
                {.name = "radius",
                 .help = "The radius of the shape",
                 .range = ParameterRange::kSize,
                 .if_missing = "the radius of the character's capsule, such as 0.4"}),
      Parameter(&Move::height, {.name = "height",
                                .help = "The character's whole height, at least twice its radius",
                                .range = ParameterRange::kSize,
                                .if_missing = "the height of the whole capsule, such as 1.8"}),
      Parameter(&Move::step_up,
                {.name = "step_up",
                 .help = "The tallest step that the character climbs",
                 .range = ParameterRange::kFiniteNotNegative,
                 .if_missing = "the tallest step that the character climbs, such as 0.5"}),
      Parameter(&Move::step_down,
                {.name = "step_down",
                 .help = "How far it is lowered to stay on the ground (default: --step-up)",
                 .range = ParameterRange::kFiniteNotNegative}),
      Parameter(&Move::max_slope_degrees,
                {.name = "max_slope_degrees",
                 .help = "The steepest ground on which the character stands (default: 45)",
                 .range = ParameterRange::kSlope}),
      Parameter(&Move::skin,
                {.name = "skin",
                 .help = "The gap that it keeps to what it meets (default: radius / 20)",
                 .range = ParameterRange::kSize})};
  static constexpr ColumnSet kFilled =
      ColumnOf(&ResultView::ends) | ColumnOf(&ResultView::contacts);
  static constexpr size_t kWeight = 2;

  static constexpr std::string_view SeveralHitsError(const Move& /*move*/) {
    return "a move has one end; leave out max_hits";
  }
  static constexpr std::string_view kSlopeFilterError =
      "Move takes no slope limit in its filter, which would hide the walls; set the Move's own "
      "max_slope_degrees";

  static Status Check(const Move& move) {
    if (move.height < 2 * move.radius) {
      return InvalidArgument("height is {}; give at least twice the radius of {}", move.height,
                             move.radius);
    }
    if (move.skin > move.radius) {
      return InvalidArgument("skin is {}; give at most the radius of {}", *move.skin, move.radius);
    }
    return {};
  }
};

}  // namespace trihit
