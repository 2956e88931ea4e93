// The parts of bench_engine. Each prints Markdown.

#ifndef TRIHIT_TESTS_BENCH_ENGINE_TABLES_H_
#define TRIHIT_TESTS_BENCH_ENGINE_TABLES_H_

#include <span>
#include <string_view>

#include "tests/bench/engine/workload.h"

namespace trihit::bench {

// Each kind against its peer, for the rows whose name contains `only`.
void PrintQueryTable(std::span<const Subject> subjects, std::string_view only);

// The same on input that is hard for an exact test or for an index.
void PrintHardInputTable(std::span<const Subject> subjects, std::string_view only);

// Memory, build time and threads.
void PrintScaleTable();

// One point against one triangle, and the points that each 2D test loses.
void PrintTriangleTable();

}  // namespace trihit::bench

#endif  // TRIHIT_TESTS_BENCH_ENGINE_TABLES_H_
