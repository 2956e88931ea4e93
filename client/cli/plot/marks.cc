#include "client/cli/plot/marks.h"

#include "client/cli/plot/frame.h"

namespace trihit::cli {

// Reservoir sampling (Vitter, 1985). The seed is fixed, so the same points give the same picture.
void MarkSample::Add(const Mark& mark) {
  ++count_;
  if (kept_.size() < kMaxKept) return kept_.push_back(mark);
  if (const uint64_t slot = random_() % count_; slot < kMaxKept) kept_[slot] = mark;
}

Status MarkCollector::Take(const Batch& batch, std::span<const StatusOr<Result>> results,
                           const MeshInfo& /*info*/) {
  const Result& result = *results[0];
  const size_t width = FloatsPerItem(kind_);
  const auto place = [this](std::span<const float> at) {
    return kind_ == Kind::kLocate ? Vec2{at[0], at[1]} : FromAbove({at[0], at[1], at[2]}, up_axis_);
  };
  for (size_t row = 0; row < batch.rows; ++row) {
    const auto item = std::span(batch.coordinates).subspan(row * width, width);
    const Vec2 from = place(item);
    if (result.outcomes[row].is_hit()) {
      marks_.hits.Add(
          {from, needs_positions() ? FromAbove(result.positions[row], up_axis_) : from});
    } else if (result.outcomes[row].is_miss()) {
      marks_.misses.Add({from, kind_ == Kind::kRaycast ? place(item.last(3)) : from});
    } else {
      ++marks_.invalid;
    }
  }
  return {};
}

}  // namespace trihit::cli
