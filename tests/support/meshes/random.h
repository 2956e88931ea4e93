#pragma once

#include <cstdint>
#include <random>

#include "trihit/mesh.h"

namespace trihit::testing {

// The same numbers from a seed with every standard library, which the std distributions do not
// give.
class Random {
 public:
  explicit Random(uint64_t seed) : bits_(seed) {}

  uint32_t Below(size_t limit) { return static_cast<uint32_t>(bits_() % limit); }
  double Between(double low, double high) {
    return low + (high - low) * (static_cast<double>(bits_() >> 11) * 0x1p-53);
  }
  float Within(double reach) { return static_cast<float>(Between(-reach, reach)); }
  // Up to `reach` from `centre` on each axis.
  Vec3 Around(const Vec3& centre, double reach) {
    return {centre.x + Within(reach), centre.y + Within(reach), centre.z + Within(reach)};
  }

 private:
  std::mt19937_64 bits_;
};

}  // namespace trihit::testing
