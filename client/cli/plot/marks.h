// The hits and misses that a plot shows.

#pragma once

#include <random>
#include <vector>

#include "client/cli/commands/query_pipeline.h"
#include "proto/model/query_kind.h"

namespace trihit::cli {

// One point or segment, seen from above.
struct Mark {
  // A segment's start, or the point that Nearest was asked about. Otherwise the same as `at`.
  Vec2 from;
  // Where it hit; for a miss, the point or the segment's end.
  Vec2 at;
};

// Counts any number of marks, and keeps an even sample of them.
class MarkSample {
 public:
  static constexpr size_t kMaxKept = 20'000;

  void Add(const Mark& mark);

  int64_t count() const { return count_; }
  const std::vector<Mark>& kept() const { return kept_; }

 private:
  int64_t count_ = 0;
  std::vector<Mark> kept_;
  std::mt19937_64 random_;
};

// Hits and misses are sampled apart, so that one miss among millions is still drawn.
struct Marks {
  MarkSample hits;
  MarkSample misses;
  int64_t invalid = 0;
};

class MarkCollector : public AnswerSink {
 public:
  MarkCollector(Kind kind, UpAxis up_axis, Marks& marks)
      : kind_(kind), up_axis_(up_axis), marks_(marks) {}

  // Whether the query has to ask for Details::positions.
  bool needs_positions() const { return kind_ == Kind::kNearest || kind_ == Kind::kRaycast; }

  void Start(std::vector<std::string> /*extra_names*/) override {}
  Status Take(const Batch& batch, std::span<const StatusOr<Result>> results,
              const MeshInfo& info) override;

 private:
  Kind kind_;
  UpAxis up_axis_;
  Marks& marks_;
};

}  // namespace trihit::cli
