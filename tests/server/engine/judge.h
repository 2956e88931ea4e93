#pragma once

#include <span>
#include <string>

#include "tests/server/engine/exact_scan.h"

namespace trihit::testing {

// Says what the contract does not allow in one entry of a result. Returns "" if all is well.
std::string FaultIn(const Mesh& mesh, const ExactScan& scan, const Query& query,
                    const Result& result, size_t item);

// Does the same for the group, normal, position and weights of a hit whose true position is known.
std::string FaultInDetails(const Mesh& mesh, const ExactScan& scan, const Details& details,
                           const Result& result, size_t item, const std::array<double, 3>& position,
                           double tolerance);

// These return the bytes of every column, for all entries or for some.
std::string BitsOf(const Result& result);
std::string BitsOfEntries(const Result& result, size_t first, size_t count);

// Adds the bytes to an FNV-1a hash.
void Digest(std::span<const std::byte> bytes, uint64_t& digest);

}  // namespace trihit::testing
