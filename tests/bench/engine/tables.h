// The parts of bench_engine. Each prints Markdown.

#pragma once

#include <span>
#include <string_view>

#include "tests/bench/engine/workload.h"

namespace trihit::bench {

// Times each kind against its peer. Only the rows whose names contain `only` are run.
void PrintQueryTable(std::span<const Subject> subjects, std::string_view only);

// Does the same on input that is hard for an exact test or for an index.
void PrintHardInputTable(std::span<const Subject> subjects, std::string_view only);

// Times each query of a call, by how many the call has.
void PrintSizeTable(std::span<const Subject> subjects);

// Measures what filters cost. The last subject must be the terrain.
void PrintFilterTable(std::span<const Subject> subjects);

// Measures memory, build time and the gain from a second thread.
void PrintScaleTable();

// Times one point against one triangle, and counts the points that each 2D test loses.
void PrintTriangleTable();

}  // namespace trihit::bench
