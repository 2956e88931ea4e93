#include "client/cli/plot/marks.h"

#include <cmath>

#include "client/cli/plot/frame.h"

namespace trihit::cli {
namespace {

// Returns the point of a segment that is `distance` from its start.
Vec3 PointAlong(const Vec3& start, const Vec3& end, double distance) {
  const double length =
      std::hypot(double{end.x} - start.x, double{end.y} - start.y, double{end.z} - start.z);
  const double t = distance < length ? distance / length : 1;
  const auto mix = [t](double a, double b) { return static_cast<float>(std::lerp(a, b, t)); };
  return {mix(start.x, end.x), mix(start.y, end.y), mix(start.z, end.z)};
}

}  // namespace

// Reservoir sampling (Vitter, 1985). The seed is fixed, so the same points give the same picture.
void MarkSample::Add(const Mark& mark) {
  ++count_;
  if (kept_.size() < kMaxKept) return kept_.push_back(mark);
  if (const uint64_t slot = random_() % count_; slot < kMaxKept) kept_[slot] = mark;
}

std::string_view OutcomeWord(Kind kind, bool is_hit) {
  if (kind == Kind::kMove) return is_hit ? "standing" : "airborne";
  return is_hit ? "hit" : "missed";
}

MarkCollector::MarkCollector(const Query& query, UpAxis up_axis, Marks& marks)
    : kind_(KindOf(query)),
      max_hits_(EntriesPerItem(query.max_hits)),
      up_axis_(up_axis),
      marks_(marks) {
  if (const auto* sweep = std::get_if<Sweep>(&query.kind)) {
    marks.footprint = {sweep->radius, FromAbove(sweep->half_axis, up_axis)};
  } else if (const auto* move = std::get_if<Move>(&query.kind)) {
    marks.footprint = Footprint{move->radius};
  }
}

Mark MarkCollector::MarkOf(std::span<const float> item, const Result& result, size_t entry) const {
  if (Takes2dPoints(kind_)) return {{item[0], item[1]}, {item[0], item[1]}};
  const auto flat = [this](const Vec3& point) { return FromAbove(point, up_axis_); };
  // A point is its own start and end.
  const Vec3 start = {item[0], item[1], item[2]};
  const Vec3 end = {item.last(3)[0], item.last(3)[1], item.back()};
  if (kind_ == Kind::kMove) {
    return {flat(start), flat(result.ends[entry]), flat(end), std::nullopt, result.contacts[entry]};
  }
  if (!result.outcomes[entry].is_hit() || !needs_positions()) return {flat(start), flat(end)};
  const Vec2 position = flat(result.positions[entry]);
  if (kind_ != Kind::kSweep) return {flat(start), position};
  return {flat(start), flat(PointAlong(start, end, result.distances[entry])), flat(end), position};
}

void MarkCollector::Add(const Mark& mark, bool is_hit) {
  (is_hit ? marks_.hits : marks_.misses).Add(mark);
  if (mark.contacts == 0) ++marks_.without_contact;
  for (size_t i = 0; i < kContactNames.size(); ++i) {
    if ((mark.contacts & kContactNames[i].first) != 0) ++marks_.contact_counts[i];
  }
}

Status MarkCollector::Take(const Batch& batch, std::span<const StatusOr<Result>> results,
                           std::span<const MeshInfo* const> /*meshes*/) {
  const Result& result = *results[0];
  const size_t width = FloatsPerItem(kind_);
  for (size_t row = 0; row < batch.rows; ++row) {
    const Outcome outcome = result.outcomes[row * max_hits_];
    if (outcome.is_invalid()) {
      ++marks_.invalid;
      continue;
    }
    const auto item = std::span(batch.coordinates).subspan(row * width, width);
    const size_t shown = ShownEntries(result, row, max_hits_);
    // The farthest hit is added first, so that its line does not cover the nearer ones' symbols.
    for (size_t rank = shown; rank-- > 0;) {
      Mark mark = MarkOf(item, result, row * max_hits_ + rank);
      // Only the farthest gets a dashed line, since several would merge into a solid one.
      if (rank + 1 < shown) mark.wanted = mark.at;
      Add(mark, outcome.is_hit());
    }
  }
  return {};
}

}  // namespace trihit::cli
