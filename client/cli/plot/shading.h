// A mesh from above, in colour.

#ifndef TRIHIT_CLIENT_CLI_PLOT_SHADING_H_
#define TRIHIT_CLIENT_CLI_PLOT_SHADING_H_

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
  // The lowest and highest that are seen. Absent if nothing is, or if colour shows groups.
  std::optional<std::array<float, 2>> heights;
  // The largest that are seen, if colour shows groups. The others repeat their colours.
  std::vector<GroupColour> groups;
  size_t other_groups = 0;
  bool is_empty = false;
};

// `share` is 0 for the lowest height and 1 for the highest.
Colour HeightColour(double share);

StatusOr<ShadedMap> ShadeMap(const Mesh& mesh, const Frame& frame, const Filter& filter,
                             const PlotOptions& options);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_PLOT_SHADING_H_
