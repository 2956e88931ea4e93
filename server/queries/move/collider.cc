#include "server/queries/move/collider.h"

#include <tuple>

#include "server/queries/move/half_spaces.h"

namespace trihit::character {
namespace {

// This many of the nearest triangles are sorted into surfaces at a time.
constexpr size_t kMaxTouchedTriangles = 48;

// An edge carries only if its contact normal rises at least this much. Rounding alone tilts the
// normal at the seams of a vertical wall by up to 0.025.
constexpr double kMinEdgeNormalZ = 0.05;

// A crease that is level to within 2 degrees holds the capsule. A steeper one would be a ladder.
constexpr double kMaxCreaseSine = 0.035;

// A contact on or behind the plane of a nearer one is an internal edge of the same surface. Its
// normal leans, and would make a finely cut steep slope or a brick wall something to stand on.
bool Hides(const Touch& nearer, const Separation& other, double slop) {
  return Dot(nearer.normal, other.point - nearer.point) <= slop;
}

// Keeps the nearest contacts that the `known` surfaces do not hide.
class TouchCollector final : public CandidateVisitor {
 public:
  TouchCollector(const Body& body, const AxisPath& axis, std::span<const Touch> known, double slop)
      : body_(body), axis_(axis), known_(known), slop_(slop) {}

  void Visit(const Candidates& candidates) override {
    std::array<Separation, Candidates::kCapacity> found;
    for (const Separation& s :
         FindSeparations(candidates, axis_, body_.contact_distance(), found.data())) {
      if (std::ranges::any_of(known_, [&](const Touch& t) { return Hides(t, s, slop_); })) continue;
      ++count;
      Insert({s, Carries(s), s.point.z});
    }
  }

  size_t count = 0;
  // In order of distance.
  FixedVector<Touch, kMaxTouchedTriangles> nearest;

 private:
  bool Carries(const Separation& s) const {
    // The round bottom meets the edge of a step with a steep normal, and must rest there to climb.
    const bool on_low_edge = s.normal.z > kMinEdgeNormalZ &&
                             std::abs(s.face_normal_z) >= body_.min_ground_z &&
                             s.point.z - (axis_.from.z - body_.radius) <= body_.step_up;
    return s.distance > 0 && (s.normal.z >= body_.min_ground_z || on_low_edge);
  }

  void Insert(const Touch& touch) {
    const auto precedes = [&](const Touch& other) {
      return std::tie(touch.distance, touch.triangle) < std::tie(other.distance, other.triangle);
    };
    if (!nearest.full()) {
      nearest.push_back(touch);
    } else if (!precedes(nearest.end()[-1])) {
      return;
    }
    Touch* place = nearest.end() - 1;
    for (; place != nearest.begin() && precedes(place[-1]); --place) *place = place[-1];
    *place = touch;
  }

  const Body& body_;
  const AxisPath& axis_;
  const std::span<const Touch> known_;
  const double slop_;
};

class ImpactCollector final : public CandidateVisitor {
 public:
  ImpactCollector(const AxisPath& path, double distance, double tolerance)
      : path_(path), distance_(distance), tolerance_(tolerance) {}

  void Visit(const Candidates& candidates) override {
    FindFirstImpact(candidates, path_, distance_, tolerance_, first);
    if (first) max_t = first->t;
  }

  std::optional<Impact> first;

 private:
  const AxisPath& path_;
  const double distance_;
  const double tolerance_;
};

void MergeIntoSurfaces(const Touch& touch, double slop, Stance& stance) {
  for (Touch& nearer : stance.touches) {
    if (!Hides(nearer, touch, slop)) continue;
    nearer.contact_top = std::max(nearer.contact_top, touch.contact_top);
    nearer.surface_top = std::max(nearer.surface_top, touch.surface_top);
    // A tread and its riser meet the capsule at one point, and it is the tread that carries.
    if (touch.carries && !nearer.carries && MaxNorm(touch.point - nearer.point) <= 2 * slop) {
      nearer.carries = true;
      nearer.triangle = touch.triangle;
    }
    return;
  }
  if (!stance.touches.full()) {
    stance.touches.push_back(touch);
  } else if (touch.carries && !stance.stands()) {
    stance.touches[kMaxTouches - 1] = touch;
  }
}

// Steep surfaces carry the capsule if together they leave it no way down.
void FindWedge(double lower_centre, Stance& stance) {
  FixedVector<HalfSpace, kMaxTouches> free;
  for (const Touch& touch : stance.touches) free.push_back({touch.normal, 0});
  const std::optional<Point> slide = NearestPointIn(free, Up(-1), 0x1p-30);
  if (!slide || SquaredLength(*slide) > Square(kMaxCreaseSine)) return;
  const Point reaction = *slide + Up(1);
  stance.wedge_normal = reaction * (1 / Length(reaction));
  for (Touch& touch : stance.touches) {
    touch.carries = touch.distance > 0 && touch.point.z < lower_centre;
  }
}

}  // namespace

size_t Collider::Probe(const Vec3& feet, Stance& stance) {
  const Point at = ToPoint(feet);
  const AxisPath axis = {at + Up(body_.radius), {}, body_.axis_length};
  const double slop = body_.Slop(at);
  stance.feet = feet;
  stance.touches.clear();
  stance.wedge_normal.reset();
  size_t count = 0;
  // The many triangles of a finely cut wall must not crowd out the floor, so it looks again.
  for (bool looks = true; looks;) {
    TouchCollector collector(body_, axis, stance.touches, slop);
    nearby_.ForEach(axis, body_.contact_distance(), collector);
    for (const Touch& touch : collector.nearest) MergeIntoSurfaces(touch, slop, stance);
    count += collector.count;
    looks = collector.count > kMaxTouchedTriangles && !stance.touches.full();
  }
  stance.distance = count == 0 ? body_.contact_distance() : stance.touches[0].distance;
  if (stance.touches.size() > 1 && !stance.stands()) FindWedge(axis.from.z, stance);
  return count;
}

std::optional<Hit> Collider::Sweep(const Stance& from, const Vec3& to) {
  const Point feet = ToPoint(from.feet);
  const AxisPath path = {feet + Up(body_.radius), ToPoint(to) - feet, body_.axis_length};
  const double slop = body_.Slop(feet);
  const double distance =
      std::max(std::min(from.distance, body_.rest_distance()) - slop, body_.ClearDistance(feet));
  const double tolerance = slop / 64;
  ImpactCollector collector(path, distance, tolerance);
  nearby_.ForEach(path, distance + tolerance, collector);
  if (!collector.first) return std::nullopt;
  // Going back along the tangent leaves at least the distance that the tangent shows.
  auto& [t, at] = *collector.first;
  const double closing = -Dot(at.normal, path.motion);
  const double lack = std::max(body_.rest_distance() - at.distance, 0.0);
  const double back = lack < closing * t ? lack / closing : t;
  at.distance += closing * back;
  return Hit{t - back, {at, false, at.point.z}};
}

bool Collider::CentreCrosses(const Vec3& from, const Vec3& to) {
  const AxisPath path = {ToPoint(from) + Up(body_.height / 2), ToPoint(to) - ToPoint(from), 0};
  ImpactCollector collector(path, 0, 0);
  nearby_.ForEach(path, body_.skin, collector);
  return collector.first.has_value();
}

}  // namespace trihit::character
