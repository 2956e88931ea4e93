#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"
#include "server/scheduling/query_pool.h"
#include "server/scheduling/resumable_task.h"

namespace trihit {

// Cuts a request's queries into numbered searches, which threads can share. Call Add, Seal, Answer,
// Deliver and Clear, in that order.
class Batch {
 public:
  void Add(PreparedQuery query, const ResultView& out);
  void Seal();

  // These two are valid after Seal.
  size_t search_count() const { return searches_.size(); }
  size_t entry_count() const;

  // The size of the pools' copies of items and answers.
  size_t pooled_bytes() const;

  // Spends the slice on searches [first, last), and returns the first that is not finished. Threads
  // may answer disjoint ranges at once.
  size_t Answer(size_t first, size_t last, Slice& slice);

  // Completes the queries' columns, once every item is answered.
  void Deliver() const;

  // Keeps its memory for the next request.
  void Clear();

 private:
  struct Part {
    PreparedQuery query;
    ResultView out;
  };

  // At most one of the engine's batches.
  struct Piece {
    const Part& part;
    size_t first;
    size_t last;
    ResumableTask task = {};
  };

  std::vector<Part> parts_;
  // A small query that fits none of these is answered on its own.
  std::array<QueryPool, 16> pools_;
  size_t pools_in_use_ = 0;
  // They refer to the parts and the pools.
  std::vector<Piece> searches_;
};

}  // namespace trihit
