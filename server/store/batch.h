#ifndef TRIHIT_SERVER_STORE_BATCH_H_
#define TRIHIT_SERVER_STORE_BATCH_H_

#include <cstdint>
#include <vector>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"

namespace trihit {

// The queries of one request as a single run of items, so that it can be cut anywhere.
class Batch {
 public:
  void Add(PreparedQuery query, const ResultView& out);

  // Keeps its memory for the next request.
  void Clear() { parts_.clear(); }

  size_t item_count() const { return parts_.empty() ? 0 : parts_.back().end; }

  // As PreparedQuery::Answer: spends `work` on items [first, last), and returns the first that it
  // has not answered. Threads may answer disjoint ranges at once.
  size_t Answer(size_t first, size_t last, int64_t& work) const;

 private:
  struct Part {
    PreparedQuery query;
    ResultView out;
    size_t begin;
    size_t end;
  };

  std::vector<Part> parts_;
};

}  // namespace trihit

#endif  // TRIHIT_SERVER_STORE_BATCH_H_
