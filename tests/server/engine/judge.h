#pragma once

#include <string>

#include "tests/server/engine/exact_scan.h"

namespace trihit::testing {

// What the contract does not allow in one entry of a result, or nothing.
std::string FaultIn(const Mesh& mesh, const ExactScan& scan, const Query& query,
                    const Result& result, size_t item);

// Every column's bytes.
std::string BitsOf(const Result& result);

}  // namespace trihit::testing
