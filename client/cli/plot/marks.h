// The hits and misses that a plot shows.

#pragma once

#include <array>
#include <optional>
#include <random>
#include <vector>

#include "client/cli/commands/query_pipeline.h"
#include "client/cli/output/contact_names.h"
#include "proto/model/query_kind.h"

namespace trihit::cli {

// One point or segment, seen from above.
struct Mark {
  // A segment's start, or the point that Nearest was asked about. Otherwise the same as `at`.
  Vec2 from;
  // Where it hit, or where a sweep or a move stopped. For any other miss, it is the point or the
  // segment's end.
  Vec2 at;
  // The end that a sweep or a move was asked to reach. Otherwise the same as `at`.
  Vec2 wanted = at;
  // Where a swept shape touches the mesh.
  std::optional<Vec2> touch = {};
  // A move's Contact bits.
  uint32_t contacts = 0;
};

// The sphere or capsule of a sweep or a move, seen from above.
struct Footprint {
  float radius = 0;
  Vec2 half_axis = {};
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

// A finding of `trihit check`. Pins are numbered from 1, in their order.
struct Pin {
  Vec2 at;
  std::string_view kind;
  bool is_fault;
};

// Hits and misses are sampled apart, so that one miss among millions is still drawn.
struct Marks {
  MarkSample hits;
  MarkSample misses;
  int64_t invalid = 0;
  // Only a sweep or a move has one.
  std::optional<Footprint> footprint;
  // How many moves met each of kContactNames, and how many met nothing.
  std::array<int64_t, kContactNames.size()> contact_counts = {};
  int64_t without_contact = 0;
  std::vector<Pin> pins;
};

// What a plot calls the hits or the misses of a kind, after their count.
std::string_view OutcomeWord(Kind kind, bool is_hit);

class MarkCollector : public AnswerSink {
 public:
  MarkCollector(const Query& query, UpAxis up_axis, Marks& marks);

  // Whether the query has to ask for Details::positions.
  bool needs_positions() const {
    return kind_ == Kind::kNearest || kind_ == Kind::kRaycast || kind_ == Kind::kSweep;
  }

  void Start(std::vector<std::string> /*extra_names*/) override {}
  Status Take(const Batch& batch, std::span<const StatusOr<Result>> results,
              std::span<const MeshInfo* const> meshes) override;

 private:
  Mark MarkOf(std::span<const float> item, const Result& result, size_t entry) const;
  void Add(const Mark& mark, bool is_hit);

  Kind kind_;
  size_t max_hits_;
  UpAxis up_axis_;
  Marks& marks_;
};

}  // namespace trihit::cli
