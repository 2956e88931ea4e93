#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Raycast> : DefaultKindTraits {
  static constexpr std::string_view kName = "raycast";
  static constexpr std::string_view kSummary = "What does a segment hit first?";
  static constexpr std::string_view kExample = "keep -12,1,1 -12,1,-5 --skip-group door";
  static constexpr auto kItems = &Raycast::segments;
  static constexpr std::tuple kParameters = {Parameter(
      &Raycast::any_hit, {.name = "any_hit", .help = "Any hit will do, as for a line of sight"})};
  static constexpr ColumnSet kFilled = ColumnOf(&ResultView::distances);

  static constexpr std::string_view SeveralHitsError(const Raycast& raycast) {
    return raycast.any_hit ? "any_hit stops at one hit; leave out any_hit or max_hits" : "";
  }
};

}  // namespace trihit
