// Small queries of one request that differ only in their items, answered as one. The engine hides
// its waits for memory only within a query.

#ifndef TRIHIT_SERVER_SCHEDULING_QUERY_POOL_H_
#define TRIHIT_SERVER_SCHEDULING_QUERY_POOL_H_

#include <optional>
#include <vector>

#include "proto/model/result_view.h"
#include "server/engine/prepared_query.h"

namespace trihit {

// Add, Seal, answer query(), Deliver, Clear. It keeps its memory for the next request.
class QueryPool {
 public:
  // A larger query gains too little to pay for the copying.
  static constexpr size_t kMaxItemsOfMember = 64;
  static constexpr size_t kMaxItems = 1024;

  // Whether it took the query. An empty pool takes any that is small.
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
    size_t item_count;
  };

  std::optional<PreparedQuery> query_;
  std::vector<Member> members_;
  std::vector<float> coordinates_;
  size_t item_count_ = 0;
  Result result_;
  ResultView answers_;
};

}  // namespace trihit

#endif  // TRIHIT_SERVER_SCHEDULING_QUERY_POOL_H_
