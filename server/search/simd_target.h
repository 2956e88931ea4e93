// Chooses the vector instructions that the kernels use. The answers are the same bits with each.

#pragma once

#include <optional>
#include <string_view>

namespace trihit {

enum class SimdLevel { kScalar, kSse4, kAvx2, kAvx512 };

// Takes "scalar", "sse4", "avx2", "avx512", or "auto" for no limit.
std::optional<SimdLevel> ParseSimdLevel(std::string_view name);

// Sets the most that this process may use. Call it while no query runs.
void LimitSimd(SimdLevel most);

// Names the instructions in use, such as "AVX2".
std::string_view SimdTargetName();

}  // namespace trihit
