#pragma once

#include <memory>

#include "server/engine/prepared_query.h"
#include "server/scheduling/slice.h"

namespace trihit {

// Answers some items of a query, in as many slices as they need. A search that outlasts its slice
// is suspended wherever it is, and any thread may resume it.
class ResumableSearch {
 public:
  // It refers to the query and to the columns.
  ResumableSearch(const PreparedQuery& query, const ResultView& out, size_t first, size_t last);
  ResumableSearch(ResumableSearch&&) noexcept;
  // Makes a suspended search give up.
  ~ResumableSearch();

  // Returns true once the items are answered. Throws std::bad_alloc.
  bool Advance(Slice& slice);

 private:
  struct Runner;

  const PreparedQuery& query_;
  const ResultView& out_;
  size_t first_;
  size_t last_;
  // Set while the search is suspended.
  std::unique_ptr<Runner> runner_;
};

}  // namespace trihit
