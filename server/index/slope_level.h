#pragma once

#include <algorithm>
#include <cmath>

namespace trihit {

// Grows with the slope of a unit normal, from 0 for a floor to under 119 for a ceiling. The root
// keeps it nearly even in the angle, so that gentle slopes are told apart.
inline double UnroundedSlopeLevel(double normal_z) {
  return 84 * std::sqrt(std::max(1 - normal_z, 0.0));
}

// Quantizes a slope to seven bits.
inline int SlopeLevel(double normal_z) { return static_cast<int>(UnroundedSlopeLevel(normal_z)); }

}  // namespace trihit
