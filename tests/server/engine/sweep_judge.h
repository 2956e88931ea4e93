#pragma once

#include <string>

#include "tests/server/engine/exact_scan.h"

namespace trihit::testing {

// Does the work of FaultIn() for a Sweep.
std::string FaultInSweep(const Mesh& mesh, const ExactScan& scan, const Query& query,
                         const Result& result, size_t item);

}  // namespace trihit::testing
