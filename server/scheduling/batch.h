#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"
#include "server/scheduling/query_pool.h"

namespace trihit {

// Numbers the items of a request's queries as one range, which can then be split anywhere. Call
// Add, Seal, Answer, Deliver and Clear, in that order.
class Batch {
 public:
  void Add(PreparedQuery query, const ResultView& out);
  void Seal();

  size_t item_count() const { return parts_.empty() ? 0 : parts_.back().end; }

  // The size of the pools' copies of items and answers.
  size_t pooled_bytes() const;

  // As PreparedQuery::Answer: spends `work` on items [first, last), and returns the first that it
  // has not answered. Threads may answer disjoint ranges at once.
  size_t Answer(size_t first, size_t last, int64_t& work) const;

  // Completes the queries' columns, once every item is answered.
  void Deliver() const;

  // Keeps its memory for the next request.
  void Clear();

 private:
  struct Part {
    PreparedQuery query;
    ResultView out;
    size_t begin;
    size_t end;
  };

  void AddPart(PreparedQuery query, const ResultView& out);

  std::vector<Part> parts_;
  // A small query that fits none of these is answered on its own.
  std::array<QueryPool, 16> pools_;
  size_t pools_in_use_ = 0;
};

}  // namespace trihit
