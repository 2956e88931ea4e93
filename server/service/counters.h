#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <span>

#include "proto/model/query_kind.h"
#include "trihit/status.h"

namespace trihit {

inline constexpr size_t kStatusCodeCount = static_cast<size_t>(StatusCode::kUnauthenticated) + 1;

// One thread adds and any may read, so it needs no locked instruction.
class Counter {
 public:
  void Add(uint64_t amount) { value_.store(value() + amount, std::memory_order_relaxed); }
  uint64_t value() const { return value_.load(std::memory_order_relaxed); }

 private:
  std::atomic<uint64_t> value_ = 0;
};

struct TimeHistogram {
  // Upper bounds in microseconds; one more bucket holds the rest.
  static constexpr std::array<int64_t, 16> kBounds = {
      10,    25,     50,     100,    250,    500,     1'000,   2'500,
      5'000, 10'000, 16'000, 25'000, 50'000, 100'000, 250'000, 1'000'000};

  void Add(std::chrono::nanoseconds time);

  std::array<Counter, kBounds.size() + 1> buckets;
  Counter nanoseconds;
};

// What one query thread has answered. A scrape adds up all threads'.
struct Counters {
  // The index that counts queries without a kind.
  static constexpr size_t kUnknownKind = kAllKinds.size();

  struct OfKind {
    std::array<Counter, kStatusCodeCount> queries;
    Counter points;
    Counter hits;
    Counter invalid_points;
  };

  void CountRequest(StatusCode code, std::chrono::nanoseconds time);
  // Only the first of each item's entries is counted.
  void CountQuery(size_t kind, StatusCode code, std::span<const int32_t> triangles,
                  size_t entries_per_item);

  std::array<Counter, kStatusCodeCount> requests;
  Counter shed_requests;
  TimeHistogram latencies;
  TimeHistogram waits;
  std::array<OfKind, kUnknownKind + 1> kinds;
};

}  // namespace trihit
