#include "server/geometry/sweep.h"

#include <array>

namespace trihit {

// Each feature proposes a point of the triangle, and the one that is really nearest wins. So a
// badly conditioned proposal, as on a sliver, does no harm.
SweepContact ContactAt(const Corners& t, const Segment& segment, const Capsule& shape,
                       double fraction) {
  using sweep::Inverse;
  using Vector = sweep::Vector;
  // The shape's centre is the origin.
  const Vector moved = Between(segment.start, segment.end) * fraction;
  const std::array corners = {Between(segment.start, t.a) - moved,
                              Between(segment.start, t.b) - moved,
                              Between(segment.start, t.c) - moved};
  const std::array edges = {Between(t.a, t.b), Between(t.b, t.c), Between(t.c, t.a)};
  const Vector half_axis = Between({}, shape.half_axis);
  const Vector axis_gradient = half_axis * Inverse(Dot(half_axis, half_axis));
  const auto on_axis = [&](const Vector& p) {
    return half_axis * std::clamp(Dot(p, axis_gradient), -1.0, 1.0);
  };

  std::array<double, 3> best = {};
  Vector best_gap = {INFINITY, 0, 0};
  const auto propose = [&](const std::array<double, 3>& weights) {
    const Vector p = corners[0] + edges[0] * weights[1] - edges[2] * weights[2];
    const Vector gap = on_axis(p) - p;
    if (Dot(gap, gap) < Dot(best_gap, best_gap)) {
      best = weights;
      best_gap = gap;
    }
  };

  const Vector normal = sweep::UnitCross(sweep::Normalized(edges[0]), sweep::Normalized(edges[1]));
  const Vector lead = sweep::NearestToPlane(half_axis, normal, corners[0]);
  const auto weight = [&](int edge) {
    return std::max(Dot(normal, Cross(edges[edge], lead - corners[edge])), 0.0);
  };
  const Vector areas = {weight(1), weight(2), weight(0)};
  if (const double sum = SumOfSizes(areas); sum > 0)
    propose({areas.x / sum, areas.y / sum, areas.z / sum});

  for (int i = 0; i < 3; ++i) {
    // This goes from the closest point of the two lines to the axis, and back to the edge.
    const Vector &start = corners[i], &edge = edges[i];
    const Vector across = Cross(half_axis, edge);
    const double on_line = Dot(Cross(start, half_axis), across) * Inverse(Dot(across, across));
    const Vector q = on_axis(start + edge * std::clamp(on_line, 0.0, 1.0));
    const double along = std::clamp(Dot(q - start, edge) / Dot(edge, edge), 0.0, 1.0);
    std::array<double, 3> weights = {};
    weights[i] = 1 - along;
    weights[(i + 1) % 3] = along;
    propose(weights);
  }

  // Clearing what is only rounding gives a level floor an upright normal, and a pierced triangle
  // none.
  const double noise = kSweepTolerance * sweep::Scale(t, Between(segment.start, t.a), shape);
  const auto cleared = [&](double value) { return std::abs(value) > noise ? value : 0; };
  return {{Moved(t.a, edges[0] * best[1] - edges[2] * best[2], 1), {best[0], best[1], best[2]}},
          sweep::Normalized({cleared(best_gap.x), cleared(best_gap.y), cleared(best_gap.z)})};
}

}  // namespace trihit
