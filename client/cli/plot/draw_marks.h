#pragma once

#include "client/cli/plot/frame.h"
#include "client/cli/plot/legend.h"
#include "client/cli/plot/marks.h"

namespace trihit::cli {

// With more sweeps or moves in view than this, outlines and cut-off parts would hide the map, so
// they are left out.
inline constexpr size_t kMaxDetailedPaths = 2000;

// Draws `marks` on the map whose top left is at `corner`, and explains them in `legend`.
void DrawMarks(Kind kind, const Marks& marks, const Frame& frame, Point2 corner, Legend& legend,
               Picture& picture);

void DrawPins(std::span<const Pin> pins, const Frame& frame, Point2 corner, Legend& legend,
              Picture& picture);

}  // namespace trihit::cli
