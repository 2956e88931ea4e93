#include "server/service/counters.h"

#include <algorithm>

namespace trihit {

void TimeHistogram::Add(std::chrono::nanoseconds time) {
  const int64_t micros = std::chrono::ceil<std::chrono::microseconds>(time).count();
  buckets[std::ranges::lower_bound(kBounds, micros) - kBounds.begin()].Add(1);
  nanoseconds.Add(time.count());
}

void Counters::CountRequest(StatusCode code, std::chrono::nanoseconds time) {
  requests[static_cast<size_t>(code)].Add(1);
  latencies.Add(time);
}

void Counters::CountQuery(size_t kind, StatusCode code, std::span<const int32_t> triangles,
                          size_t entries_per_item) {
  OfKind& counts = kinds[kind];
  counts.queries[static_cast<size_t>(code)].Add(1);
  counts.points.Add(triangles.size() / entries_per_item);
  uint32_t hits = 0;
  uint32_t invalid = 0;
  const auto count = [&](auto block) {
    for (const int32_t triangle : block) {
      hits += triangle >= 0 ? 1 : 0;
      invalid += triangle < Outcome::Miss().triangle() ? 1 : 0;
    }
  };
  // At -O2, only a loop of a known length is vectorized.
  constexpr size_t kBlock = 64;
  for (; entries_per_item == 1 && triangles.size() >= kBlock;
       triangles = triangles.subspan(kBlock)) {
    count(triangles.first<kBlock>());
  }
  for (; !triangles.empty(); triangles = triangles.subspan(entries_per_item)) {
    count(triangles.first<1>());
  }
  counts.hits.Add(hits);
  counts.invalid_points.Add(invalid);
}

}  // namespace trihit
