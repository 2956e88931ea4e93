#include "tests/server/queries/move_judge.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace trihit::testing {
namespace {

Xyz Lowest(const Xyz& a, const Xyz& b) {
  return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)};
}
Xyz Highest(const Xyz& a, const Xyz& b) { return Lowest(a * -1, b * -1) * -1; }

bool SameBits(const Vec3& a, const Vec3& b) {
  using Bits = std::array<uint32_t, 3>;
  return std::bit_cast<Bits>(a) == std::bit_cast<Bits>(b);
}

double PointToSegment(const Xyz& p, const Xyz& a, const Xyz& b) {
  const Xyz along = b - a;
  const double square = along.Dot(along);
  const double t = square > 0 ? std::clamp((p - a).Dot(along) / square, 0.0, 1.0) : 0;
  return (p - a - along * t).Length();
}

// Either an end is nearest, or the common perpendicular meets both segments.
double SegmentToSegment(const Xyz& p, const Xyz& q, const Xyz& a, const Xyz& b) {
  const double ends = std::min({PointToSegment(p, a, b), PointToSegment(q, a, b),
                                PointToSegment(a, p, q), PointToSegment(b, p, q)});
  const Xyz across = (q - p).Cross(b - a);
  const double square = across.Dot(across);
  if (square == 0) return ends;
  const double s = std::clamp((a - p).Cross(b - a).Dot(across) / square, 0.0, 1.0);
  return std::min(ends, PointToSegment(p + (q - p) * s, a, b));
}

}  // namespace

double Xyz::Length() const { return std::sqrt(Dot(*this)); }
double Xyz::Largest() const { return std::max({std::abs(x), std::abs(y), std::abs(z)}); }

Xyz FromYUp(const Xyz& p, UpAxis up) { return up == UpAxis::kY ? p : Xyz{p.z, p.x, p.y}; }
Xyz ToYUp(const Xyz& p, UpAxis up) { return up == UpAxis::kY ? p : Xyz{p.y, p.z, p.x}; }

template <typename Visit>
void MoveJudge::ForEachCell(const Xyz& low, const Xyz& high, const Visit& visit) const {
  const auto cell = [&](const Xyz& p, double Xyz::*axis) {
    const double extent = high_.*axis - low_.*axis;
    const double share = extent > 0 ? std::clamp((p.*axis - low_.*axis) / extent, 0.0, 1.0) : 0;
    return static_cast<size_t>(share * static_cast<double>(cells_a_side_ - 1));
  };
  for (size_t x = cell(low, &Xyz::x), last_x = cell(high, &Xyz::x); x <= last_x; ++x) {
    for (size_t z = cell(low, &Xyz::z), last_z = cell(high, &Xyz::z); z <= last_z; ++z) {
      visit(x * cells_a_side_ + z);
    }
  }
}

MoveJudge::MoveJudge(const Mesh& mesh, const Move& move, const Filter& filter)
    : mesh_(mesh),
      radius_(move.radius),
      height_(move.height),
      skin_(move.skin ? *move.skin : radius_ / 20),
      slope_(move.max_slope_degrees * std::numbers::pi / 180),
      low_(YUp(mesh.vertices[0])),
      high_(low_),
      cells_a_side_(1 + static_cast<size_t>(std::sqrt(mesh.triangles.size()) / 3)),
      cells_(cells_a_side_ * cells_a_side_) {
  for (const Vec3& vertex : mesh.vertices) {
    low_ = Lowest(low_, YUp(vertex));
    high_ = Highest(high_, YUp(vertex));
  }
  for (uint32_t id = 0; id < mesh.triangles.size(); ++id) {
    const auto corner = [&](int k) { return YUp(mesh.vertices[mesh.triangles[id][k]]); };
    const Xyz a = corner(0), b = corner(1), c = corner(2);
    const Xyz area = (b - a).Cross(c - a);
    const auto is_in = [&](const std::vector<std::string>& names) {
      return !mesh.groups.empty() && std::ranges::count(names, mesh.group_names[mesh.groups[id]]);
    };
    const Face face = {{a, b, c},
                       area * (1 / area.Length()),
                       Lowest(Lowest(a, b), c),
                       Highest(Highest(a, b), c),
                       area.Largest() > 0 && !is_in(filter.skip_groups) &&
                           (filter.only_groups.empty() || is_in(filter.only_groups))};
    faces_.push_back(face);
    if (face.visible) ForEachCell(face.low, face.high, [&](size_t i) { cells_[i].push_back(id); });
  }
}

// The least over the three edges, and over the axis's ends and crossing where they face the inside.
double MoveJudge::Distance(const Face& face, const Xyz& low, const Xyz& high) {
  const auto& [a, b, c] = face.corners;
  double least = std::min({SegmentToSegment(low, high, a, b), SegmentToSegment(low, high, b, c),
                           SegmentToSegment(low, high, c, a)});
  const double of_low = (low - a).Dot(face.normal);
  const double of_high = (high - a).Dot(face.normal);
  const double crossing = of_low * of_high < 0 ? of_low / (of_low - of_high) : 0;
  for (const double t : {0.0, crossing, 1.0}) {
    const Xyz p = low + (high - low) * t;
    const auto is_left = [&](const Xyz& m, const Xyz& n) {
      return (n - m).Cross(p - m).Dot(face.normal) >= 0;
    };
    if (is_left(a, b) && is_left(b, c) && is_left(c, a)) {
      least = std::min(least, std::abs((p - a).Dot(face.normal)));
    }
  }
  return least;
}

double MoveJudge::Gap(const Vec3& feet, double limit) const {
  const Xyz low = YUp(feet) + Xyz{0, radius_, 0};
  const Xyz high = YUp(feet) + Xyz{0, height_ - radius_, 0};
  double least = radius_ + limit;
  const Xyz pad = {least, least, least};
  ForEachCell(low - pad, high + pad, [&](size_t i) {
    for (const uint32_t id : cells_[i]) {
      const Face& face = faces_[id];
      const Xyz to_box = Highest(Highest(face.low - high, low - face.high), {});
      if (to_box.Dot(to_box) < least * least) least = std::min(least, Distance(face, low, high));
    }
  });
  return least - radius_;
}

std::string MoveJudge::FaultIn(const Segment& move, bool stood, const Result& result,
                               size_t i) const {
  const char* const promise = BrokenPromise(move, stood, result, i);
  if (promise == nullptr) return {};
  const auto text = [](const Vec3& v) { return fmt::format("({}, {}, {})", v.x, v.y, v.z); };
  return fmt::format("not true: {}. From {} toward {} it ended at {}, with contacts {} and gap {}",
                     promise, text(move.start), text(move.end), text(result.ends[i]),
                     result.contacts[i], Gap(result.ends[i], radius_));
}

const char* MoveJudge::BrokenPromise(const Segment& move, bool stood, const Result& result,
                                     size_t i) const {
  const Xyz start = YUp(move.start), wanted = YUp(move.end), end = YUp(result.ends[i]);
  const uint32_t contacts = result.contacts[i];
  if (!std::isfinite(end.Length()) || contacts >= 2 * kContactCutShort) return "it has an answer";
  const double rounding =
      1e-6 * std::max({start.Largest(), end.Largest(), low_.Largest(), high_.Largest(), radius_});
  const bool stands = result.outcomes[i].is_hit();
  const bool stayed = SameBits(result.ends[i], move.start);
  const uint32_t overlap = contacts & (kContactPushed | kContactStuck);
  const Xyz asked = wanted - start;
  const double across = Xyz{asked.x, 0, asked.z}.Length();
  const double open = 2 * skin_ + rounding;
  const double before = Gap(move.start, 2 * open + std::min(asked.Length(), radius_));
  const double after = Gap(result.ends[i], 2 * open);

  if (before > rounding && overlap != 0) return "a clear start is neither pushed nor stuck";
  if (before < -rounding && std::popcount(overlap) != 1) return "an overlap is pushed or stuck";
  if (overlap == kContactStuck) return stayed ? nullptr : "stuck, it ends where it started";
  if (after < -rounding) return "it ends clear";
  if (before - asked.Length() > open && (!SameBits(result.ends[i], move.end) || contacts != 0)) {
    return "with nothing in its way, it ends where it wants to";
  }
  if (stood && across == 0 && asked.y <= 0 && !(stayed && stands)) return "left standing, it stays";
  if (before > open && !stands &&
      end.y - std::max(start.y, wanted.y) > across * std::tan(slope_) + open) {
    return "in the air it gains height only as asked";
  }
  if (stands && after > open) return "it touches the ground that it stands on";
  return WrongGround(result, i, rounding);
}

const char* MoveJudge::WrongGround(const Result& result, size_t i, double rounding) const {
  const Xyz position = YUp(result.positions[i]), normal = YUp(result.normals[i]);
  const Vec3& weights = result.weights[i];
  if (!result.outcomes[i].is_hit()) {
    const bool is_empty = std::isnan(position.x) && std::isnan(normal.x) && std::isnan(weights.x) &&
                          result.groups[i] == -1 && result.outcomes[i] == Outcome::Miss();
    return is_empty ? nullptr : "in the air it has no ground";
  }
  const uint32_t id = result.outcomes[i].triangle();
  if (id >= faces_.size() || !faces_[id].visible) return "the ground is a visible triangle";
  const uint32_t group = mesh_.groups.empty() ? 0 : mesh_.groups[id];
  if (result.groups[i] != static_cast<int32_t>(group)) return "the group is the ground's";
  const Face& face = faces_[id];
  if (!((normal - face.normal).Largest() <= 1e-5)) return "the normal is the ground's";
  const auto& [a, b, c] = face.corners;
  if (!((a + (b - a) * weights.y + (c - a) * weights.z - position).Largest() <= 2 * rounding) ||
      std::min({weights.x, weights.y, weights.z}) < 0) {
    return "the weights lead to the position";
  }
  const Xyz to_ground = position - YUp(result.ends[i]) - Xyz{0, radius_, 0};
  if (to_ground.Length() > radius_ + 2 * skin_ + 2 * rounding || to_ground.y > rounding) {
    return "the position is under the capsule, within twice the skin";
  }
  return nullptr;
}

}  // namespace trihit::testing
