#include "server/geometry/pose.h"

#include "server/geometry/evaluate.h"

namespace trihit {

bool Mirrors(const Transform& transform) {
  const auto determinant = [&](const auto& number) {
    const auto row = [&](size_t i) {
      return Vector{number(transform.rows[i]), number(transform.rows[i + 1]),
                    number(transform.rows[i + 2])};
    };
    return Dot(row(0), Cross(row(4), row(8)));
  };
  // Sign() would not do, since the entries are not bounded as coordinates are. Five limbs hold any
  // float.
  const auto estimate =
      determinant([](float value) { return EstimateDifference<PackedPair>(value, 0); });
  if (estimate.error() <= std::abs(estimate.value())) return estimate.value() < 0;
  return determinant(arithmetic::InSmallestUnits<5>).negative();
}

}  // namespace trihit
