// The parts of bench_service. Each starts its own trihitd and prints a table.

#pragma once

#include <span>

#include "tests/bench/engine/workload.h"

namespace trihit::bench {

inline constexpr size_t kTickPoints = 256;

void PrintRoundTrips(const Subject& subject);
void PrintAgainstEmbree(std::span<const Subject> subjects);
void PrintMemory(std::span<const Subject> subjects);
void PrintTwoThreads(const Subject& subject);
void PrintManyStreams(const Subject& subject);

}  // namespace trihit::bench
