#pragma once

#include "proto/model/kinds/kind_traits.h"

namespace trihit {

template <>
struct KindTraits<Sweep> : DefaultKindTraits {
  static constexpr std::string_view kName = "sweep";
  static constexpr std::string_view kSummary = "What does a moving sphere or capsule touch first?";
  static constexpr std::string_view kExample =
      "keep --radius 0.25 -12,1,1 -12,1,-5 --details=contact-normals";
  static constexpr auto kItems = &Sweep::segments;
  static constexpr std::tuple kParameters = {
      Parameter(&Sweep::radius, {.name = "radius",
                                 .help = "The radius of the shape",
                                 .range = ParameterRange::kSize,
                                 .if_missing = "the radius of the sphere or capsule"}),
      Parameter(&Sweep::half_axis,
                {.name = "half_axis",
                 .help = "From a capsule's centre to an end of its axis (default: a sphere)"})};
  static constexpr ColumnSet kFilled = ColumnOf(&ResultView::distances);
  static constexpr ColumnSet kOnRequest = kSurfaceDetails | ColumnOf(&ResultView::contact_normals);
  static constexpr size_t kWeight = 2;
};

}  // namespace trihit
