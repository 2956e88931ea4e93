// Merges the small queries of one request that differ only in their items, and answers them as one.
// The engine hides memory latency by interleaving the items of a query, so it needs many at once.

#pragma once

#include <optional>
#include <vector>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"

namespace trihit {

// Call Add for each query and then Seal, answer query(), and call Deliver and Clear. The pool keeps
// its memory for the next request.
class QueryPool {
 public:
  // A larger query gains too little to pay for the copying.
  static constexpr size_t kMaxEntriesOfMember = 64;
  static constexpr size_t kMaxEntries = 1024;

  static bool IsSmall(const Query& query) { return EntryCount(query) <= kMaxEntriesOfMember; }
  // What one item of the query takes in a pool, with its answers.
  static size_t BytesPerItem(const Query& query, bool asks_scene);

  // Returns whether the pool took the query. An empty pool takes any query that is small.
  bool Add(const PreparedQuery& query, const ResultView& out);

  // Returns where query()'s answers go.
  const ResultView& Seal();
  const PreparedQuery& query() const { return *query_; }
  size_t bytes() const;

  // Copies each member's answers to its own columns.
  void Deliver() const;

  void Clear();

 private:
  struct Member {
    ResultView out;
    size_t entry_count;
  };

  std::optional<PreparedQuery> query_;
  std::vector<Member> members_;
  std::vector<float> coordinates_;
  size_t entry_count_ = 0;
  Result result_;
  ResultView answers_;
};

}  // namespace trihit
