// Lays out a map with its title, scales, marks and legend.

#pragma once

#include "client/cli/arguments.h"
#include "client/cli/plot/marks.h"
#include "client/cli/plot/picture.h"

namespace trihit::cli {

struct Chart {
  Picture picture;
  // Whether the options leave nothing of the mesh to see.
  bool is_empty = false;
};

// Hits and misses are drawn only if arguments.kind is set.
StatusOr<Chart> DrawChart(const Arguments& arguments, const Mesh& mesh, const Marks& marks);

// Writes an SVG file if the name ends in .svg, and else a PNG.
Status WritePicture(const std::filesystem::path& path, const Picture& picture);

}  // namespace trihit::cli
