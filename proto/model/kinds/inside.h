#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Inside> : DefaultKindTraits {
  static constexpr std::string_view kName = "inside";
  static constexpr std::string_view kSummary = "Which closed group holds a point?";
  static constexpr std::string_view kExample = "keep-triggers -12,1,-1";
  static constexpr auto kItems = &Inside::points;
  static constexpr std::tuple<> kParameters = {};
  static constexpr ColumnSet kFilled = 0;
  static constexpr ColumnSet kOnRequest = ColumnOf(&ResultView::groups);
  static constexpr std::string_view kSlopeFilterError =
      "Inside takes no slope limit, which would open its solids; filter by group";
};

}  // namespace trihit
