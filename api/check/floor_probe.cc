#include "api/check/floor_probe.h"

namespace trihit::check {

std::optional<uint32_t> FloorProbe::Ask(const Query& query) {
  if (!engine_.Run(query, result_).ok() || !result_.outcomes[0].is_hit()) return std::nullopt;
  return result_.outcomes[0].triangle();
}

std::optional<uint32_t> FloorProbe::FloorAt(const Point& point) {
  const Vec3 at = ToVec3(point);
  return Ask({Ground{{&at, 1}, step(), step()}});
}

FloorProbe::Beyond FloorProbe::LookBeyond(const Point& start, const Point& outward, double ulp) {
  // Rounding moves a point by less than an ulp, so each of these lies outside the edge.
  Beyond beyond = {FloorAt(start + outward * ulp)};
  if (beyond.triangle) return beyond;
  beyond = {FloorAt(start + outward * max_gap_), start + outward * max_gap_};
  if (!beyond.triangle) return beyond;
  double miss = ulp;
  for (double hit = max_gap_; hit > 2 * miss;) {
    const double middle = std::sqrt(miss * hit);
    const std::optional<uint32_t> found = FloorAt(start + outward * middle);
    (found ? hit : miss) = middle;
    if (found) beyond.triangle = found;
  }
  beyond.miss = start + outward * miss;
  return beyond;
}

std::optional<FloorProbe::Wall> FloorProbe::FindWall(const Point& start, const Point& outward,
                                                     const Point& miss) {
  // This clears the steepest floor.
  const Point lift = {0, 0, 3 * max_gap_};
  const Segment segment = {ToVec3(start - outward * max_gap_ + lift), ToVec3(miss + lift)};
  const std::optional<uint32_t> triangle = Ask({Raycast{{&segment, 1}}});
  if (!triangle) return std::nullopt;
  return Wall{*triangle, result_.distances[0] - Dot(start - ToPoint(segment.start), outward)};
}

float FloorProbe::DropAt(const Point& point) {
  const Vec3 at = ToVec3(point);
  return Ask({Ground{{&at, 1}, step()}}) ? at.z - result_.heights[0] : kUnlimited;
}

}  // namespace trihit::check
