#include "server/queries/move/controller.h"

#include <limits>

namespace trihit::character {
namespace {

// A walk follows the ground in strides of at most this many radii, so that it feels every step and
// hole that could hold the capsule. After kMaxStrides it slides the rest of the way in one.
constexpr double kStrideRadii = 0.7;
constexpr int kMaxStrides = 256;

// A move is cut short after this many sweeps. Touching many triangles at once counts as more.
constexpr int64_t kMaxSweeps = 4096;
constexpr size_t kTouchesPerSweep = 256;

// The most triangles that a capsule is pushed out of, one after the other.
constexpr size_t kMaxPushes = 16;

constexpr double kNoStep = -std::numeric_limits<double>::infinity();

// The nearest position from which the next move can start.
Vec3 ToFeet(const Point& p) {
  const auto round = [](double value) {
    return std::clamp(static_cast<float>(value), -kMaxCoordinate, kMaxCoordinate);
  };
  return {round(p.x), round(p.y), round(p.z)};
}

HalfSpace LevelPlane(double height) { return {Up(1), height}; }

}  // namespace

Progress Controller::Run(const Segment& move) {
  sweeps_left_ = kMaxSweeps;
  Point wanted = ToPoint(move.end);
  const Point motion = wanted - ToPoint(move.start);
  GatherAround(ToPoint(move.start), motion);
  Progress now;
  collider_.Probe(move.start, now);
  if (!IsClear(now)) {
    now.contacts = PushOut(now) ? kContactPushed : kContactStuck;
    if (now.contacts == kContactStuck) return now;
    wanted = ToPoint(now.feet) + motion;
  }
  if (motion.z <= 0 && now.stands()) {
    Walk(now, wanted);
  } else {
    Fly(now, wanted);
  }
  return now;
}

// A slide ends within the circle that has the move as its diameter. The region has room for that
// and for a step either way. A long move gathers the rest as it gets there.
void Controller::GatherAround(const Point& start, const Point& motion) {
  const double longest = 4 * body_.radius;
  const double size = MaxNorm(motion);
  const Point first = size > longest ? motion * (longest / size) : motion;
  const double across = Length(Horizontal(first));
  const double reach = body_.contact_distance() + body_.skin;
  const double side = across / 2 + reach;
  const Point centre = start + Horizontal(first) * 0.5;
  const double down = std::max(-first.z, std::min(std::max(body_.step_down, across), longest));
  const double up = std::max(first.z, std::min(std::max(body_.step_up, across), longest));
  nearby_.Load({centre + Point{-side, -side, body_.radius - reach - down},
                centre + Point{side, side, body_.height - body_.radius + reach + up}});
}

bool Controller::IsClear(const Stance& stance) const {
  return stance.distance >= body_.ClearDistance(ToPoint(stance.feet));
}

// Adds the plane of the deepest overlap, goes to the nearest point that the planes allow, and looks
// again. The shallower overlaps may be internal edges, which would push sideways.
bool Controller::PushOut(Progress& now) {
  const Point start = ToPoint(now.feet);
  for (const double skin : {body_.skin, body_.skin / 4, 0.0}) {
    FixedVector<HalfSpace, kMaxPushes> spaces;
    for (Progress tried = now; !spaces.full();) {
      const Touch& deepest = tried.touches[0];
      spaces.push_back({deepest.normal, Dot(deepest.normal, ToPoint(tried.feet) - start) +
                                            (body_.radius + skin - deepest.distance)});
      const std::optional<Point> push = NearestPointIn(spaces, {}, body_.Rounding(start) / 4);
      if (!push || Length(*push) > body_.height + skin) break;
      collider_.Probe(ToFeet(start + *push), tried);
      if (!IsClear(tried)) continue;
      if (collider_.CentreCrosses(now.feet, tried.feet)) break;
      now = tried;
      return true;
    }
  }
  return false;
}

// While the capsule stands, the downward part of the move is left out.
void Controller::Walk(Progress& now, const Point& wanted) {
  const Point motion = wanted - ToPoint(now.feet);
  const Point across = Horizontal(motion);
  const double strides = std::ceil(Length(across) / (kStrideRadii * body_.radius));
  // Where the walk will end if nothing more turns it.
  Point end = wanted;
  for (int done = 1; done <= strides; ++done) {
    const double share_left = (strides - done) / strides;
    const Point before = ToPoint(now.feet);
    if (Stride(now, end - across * share_left)) {
      const Point after = ToPoint(now.feet);
      if (MaxNorm(after - before) <= body_.Slop(before) / 4) return;
      end = after + across * share_left;
    }
    if (!now.stands() || (done == kMaxStrides && share_left > 0)) {
      return Fly(now, Horizontal(end) + Up(now.feet.z + motion.z * (share_left + 1 / strides)));
    }
  }
}

// Returns whether the stride was turned.
bool Controller::Stride(Progress& now, const Point& wanted) {
  const Progress start = now;
  // A step is measured between points of contact: the feet are lower than an edge that carries.
  double ground_height = std::numeric_limits<double>::infinity();
  for (const Touch& touch : start.touches) {
    if (touch.carries) ground_height = std::min(ground_height, touch.point.z);
  }
  const double max_height = ground_height + body_.step_up + body_.Rounding(ToPoint(start.feet));
  Slide slide = SlideHorizontally(now, wanted, GroundPlane(start, wanted), max_height);
  if (slide.step_top) StepUp(start, wanted, max_height, slide, now);
  // What a stride gains on a ramp must not launch the capsule off the crest.
  if (!now.stands()) StickToGround(now, body_.step_down + std::max(now.feet.z - start.feet.z, 0.F));
  return slide.turned;
}

// The plane in which the feet of a standing capsule go on: the highest of those that carry it, at
// the whole skin. It is level on the edge of a step, and where the ground drops by more than a
// step.
HalfSpace Controller::GroundPlane(const Stance& stance, const Point& wanted) const {
  const Point feet = ToPoint(stance.feet);
  const Point motion = Horizontal(wanted - feet);
  HalfSpace plane = LevelPlane(feet.z);
  double highest = -body_.step_down - 2 * body_.skin;
  for (const Touch& touch : stance.touches) {
    if (!touch.carries || !(stance.wedge_normal || body_.IsGentle(touch.normal))) continue;
    const Point normal = stance.wedge_normal.value_or(touch.normal);
    const double lift = std::clamp((body_.rest_distance() - touch.distance) / touch.normal.z,
                                   -body_.skin, body_.skin);
    if (const double rise = lift - Dot(normal, motion) / normal.z; rise > highest) {
      highest = rise;
      plane = {normal, Dot(normal, feet + Up(lift))};
    }
  }
  return plane;
}

// Goes up, across and down, and replaces `best` and `slide` if that gets further. The first try
// lifts only to the top of the wall, so that the head passes under a lintel.
void Controller::StepUp(const Progress& start, const Point& wanted, double max_height, Slide& slide,
                        Progress& best) {
  const Point from = ToPoint(start.feet);
  const Point motion = Horizontal(wanted - from);
  const double least_gain = body_.Slop(from) * Length(motion);
  const Point normal = slide.step_normal;
  double top = std::min(*slide.step_top, max_height);
  while (true) {
    Progress tried = start;
    const bool met_ceiling = Advance(tried, Horizontal(from) + Up(top + body_.skin)).has_value();
    const Slide raised = SlideHorizontally(tried, wanted, LevelPlane(tried.feet.z), max_height);
    if (Dot(ToPoint(tried.feet) - ToPoint(best.feet), motion) > least_gain &&
        LandOnStep(tried, from.z - body_.step_down, max_height, normal)) {
      best = tried;
      slide.turned = raised.turned || MaxNorm(Horizontal(ToPoint(best.feet) - wanted)) > body_.skin;
    }
    if (!raised.step_top || met_ceiling || top == max_height) return;
    top = max_height;
  }
}

// Lowers a raised capsule, and says whether it lands on something that carries it and is no higher
// than `max_height`. A bevel or a thin board carries only further in, against the wall's `normal`.
bool Controller::LandOnStep(Progress& now, double lowest, double max_height, const Point& normal) {
  const Point inward = Horizontal(normal) * (-body_.rest_distance() / Length(Horizontal(normal)));
  Progress above = now;
  // Each try is further in than the last, by these shares of the rest distance.
  for (const double further : {0.25, 0.25, 0.5, 0.0}) {
    const std::optional<Touch> hit = Advance(now, Horizontal(ToPoint(now.feet)) + Up(lowest));
    if (!hit || hit->point.z > max_height) return false;
    // Ground that is merely near does not make a steep slope a step.
    if (std::ranges::any_of(now.touches, [&](const Touch& touch) {
          return touch.carries && Dot(touch.normal, hit->normal) > 0.999;
        })) {
      return true;
    }
    if (further == 0 || hit->surface_top > max_height ||
        Advance(above, ToPoint(above.feet) + inward * further)) {
      break;
    }
    now = above;
  }
  return false;
}

// Lowers the capsule by up to `depth`, but only if it then stands.
void Controller::StickToGround(Progress& now, double depth) {
  Progress tried = now;
  SlideVertically(tried, -depth);
  if (!tried.stands()) return;
  tried.contacts = now.contacts;
  now = tried;
}

// Goes straight as far as it can, and then takes the rest of the move in two parts, so that sliding
// along a steep slope turns no horizontal speed into height.
void Controller::Fly(Progress& now, const Point& wanted) {
  const Point start = ToPoint(now.feet);
  const Point motion = wanted - start;
  const double slop = body_.Slop(start);
  // Sweeps that each sink in by less than the slop would wear the gap away, so such a move slides.
  const bool is_blocked = std::ranges::any_of(now.touches, [&](const Touch& touch) {
    const double approach = -Dot(touch.normal, motion);
    return approach > 0 && touch.distance <= body_.rest_distance() + slop &&
           touch.distance - approach < body_.rest_distance() - slop;
  });
  if (!is_blocked && !Advance(now, wanted)) return;
  const Point rest = wanted - ToPoint(now.feet);
  if (motion.z > 0) SlideVertically(now, rest.z);
  const Point end = ToPoint(now.feet) + rest;
  for (int strides = 1; motion.x != 0 || motion.y != 0; ++strides) {
    if (!SlideHorizontally(now, end, LevelPlane(now.feet.z), kNoStep).paused) break;
    if (strides == kMaxStrides) {
      now.contacts |= kContactCutShort;
      break;
    }
  }
  if (motion.z < 0) SlideVertically(now, rest.z);
}

// A wall may be a step if the capsule touches it no higher than `max_step_height`.
Controller::Slide Controller::SlideHorizontally(Progress& now, const Point& wanted,
                                                const HalfSpace& base, double max_step_height) {
  const Point start = ToPoint(now.feet);
  const Point motion = Horizontal(wanted - start);
  const double stride = kStrideRadii * body_.radius;
  Slide slide;
  SlidePlanes planes(body_, now);
  for (size_t sweeps = 1;; ++sweeps) {
    const Point feet = ToPoint(now.feet);
    Point goal = planes.HorizontalGoal(feet, wanted, base);
    // A ramp's plane goes on where the ramp ends, and would launch a long slide into the air.
    const double squared = SquaredLength(Horizontal(goal - feet));
    const bool pauses = std::abs(goal.z - feet.z) > 2 * body_.skin &&
                        std::min(squared, SquaredLength(motion)) > Square(2 * stride);
    if (pauses) goal = feet + (goal - feet) * (stride / std::sqrt(squared));
    const std::optional<Touch> hit = Advance(now, goal);
    if (!hit && pauses) return {.paused = true};
    if (!hit) break;
    planes.Add(*hit, ToPoint(now.feet));
    if (sweeps == kMaxSlideSweeps) {
      now.contacts |= kContactCutShort;
      break;
    }
  }
  const Point lost = Horizontal(wanted - ToPoint(now.feet));
  slide.turned = MaxNorm(lost) > std::max(body_.Slop(start), body_.Rounding(wanted));
  // A capsule that is only set back to its skin, as it leaves a wall, has not met that wall.
  if (!slide.turned || Dot(lost, motion) <= 0) return slide;
  for (const SlidePlanes::Plane& plane : planes.planes()) {
    const Point& normal = plane.open.normal;
    if (normal.z >= body_.min_ground_z) continue;
    now.contacts |= kContactWall;
    if (!body_.IsGentle(normal) && Dot(normal, lost) < 0 && plane.contact_top <= max_step_height &&
        (!slide.step_top || plane.surface_top < *slide.step_top)) {
      slide.step_top = plane.surface_top;
      slide.step_normal = normal;
    }
  }
  return slide;
}

// Slides along steep surfaces, and stops on ground or under a gentle ceiling.
void Controller::SlideVertically(Progress& now, double rise) {
  const Point start = ToPoint(now.feet);
  const Point wanted = start + Up(rise);
  SlidePlanes planes(body_, now);
  const auto is_ceiling = [&](const SlidePlanes::Plane& plane) {
    return plane.open.normal.z <= -body_.min_ground_z;
  };
  bool stopped = false;
  for (size_t sweeps = 0;; ++sweeps) {
    stopped = rise > 0 ? std::ranges::any_of(planes.planes(), is_ceiling) : now.stands();
    if (stopped || (wanted.z - now.feet.z) * rise <= 0) break;
    if (sweeps == kMaxSlideSweeps) {
      now.contacts |= kContactCutShort;
      break;
    }
    const std::optional<Touch> hit = Advance(now, planes.VerticalGoal(ToPoint(now.feet), wanted));
    if (!hit) break;
    planes.Add(*hit, ToPoint(now.feet));
  }
  const Point lost = wanted - ToPoint(now.feet);
  const double tolerance = std::max(body_.Slop(start), body_.Rounding(ToPoint(now.feet)));
  if (MaxNorm(Horizontal(lost)) > tolerance) now.contacts |= kContactWall;
  // An overhang that takes less than half of the rise is only a wall.
  const auto is_overhead = [](const SlidePlanes::Plane& plane) { return plane.open.normal.z < 0; };
  if (rise > 0 && (stopped || lost.z > std::max(rise / 2, tolerance)) &&
      std::ranges::any_of(planes.planes(), is_overhead)) {
    now.contacts |= kContactCeiling;
  }
}

// The only way in which a clear capsule moves: straight toward `goal`, until something blocks it.
// It stops at a float position that has been found clear. Returns the contact that blocked it.
std::optional<Touch> Controller::Advance(Progress& now, const Point& goal) {
  const Point from = ToPoint(now.feet);
  Vec3 end = ToFeet(goal);
  if (end == now.feet) {
    // The sign of a zero may differ.
    now.feet = end;
    return std::nullopt;
  }
  const auto cut_short = [&] {
    now.contacts |= kContactCutShort;
    return std::nullopt;
  };
  if (--sweeps_left_ < 0) return cut_short();
  std::optional<Touch> touch;
  if (const std::optional<Hit> hit = collider_.Sweep(now, end)) {
    const Point stop = from + (ToPoint(end) - from) * hit->t;
    end = ToFeet(stop);
    const Point rounding = ToPoint(end) - stop;
    // Where floats are coarser than the capsule, rounding could take it through a triangle.
    if (MaxNorm(rounding) > body_.radius / 4) return cut_short();
    touch = hit->touch;
    touch->distance += Dot(touch->normal, rounding);
    if (end == now.feet) return touch;
  }
  const Vec3 before = now.feet;
  sweeps_left_ -= static_cast<int64_t>(collider_.Probe(end, now) / kTouchesPerSweep);
  if (IsClear(now)) return touch;
  collider_.Probe(before, now);
  return cut_short();
}

}  // namespace trihit::character
