// Colours the top view of a mesh.

#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/plot/frame.h"

namespace trihit::cli {

struct GroupColour {
  std::string name;
  Colour colour;
};

struct ShadedMap {
  Image image;
  // The range of visible heights. It is absent if nothing is visible or if colour shows groups.
  std::optional<std::array<float, 2>> heights;
  // The largest visible groups, if colour shows groups. The other groups reuse their colours.
  std::vector<GroupColour> groups;
  size_t other_groups = 0;
  bool is_empty = false;
};

// `fraction` is 0 for the lowest height and 1 for the highest.
Colour HeightColour(double fraction);

StatusOr<ShadedMap> ShadeMap(const Mesh& mesh, const Frame& frame, const Filter& filter,
                             const PlotOptions& options);

}  // namespace trihit::cli
