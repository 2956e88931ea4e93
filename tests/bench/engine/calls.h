#pragma once

#include <algorithm>
#include <variant>

#include "proto/model/query_kind.h"
#include "trihit/engine.h"

namespace trihit::bench {

// Asks for all of the query's items, so many in each call. The result is that of the last call.
inline void RunInCalls(const Engine& engine, Query query, size_t items_a_call, Result& result) {
  const auto run = [&]<typename K>(K& kind) {
    const auto all = ItemsOf(kind);
    for (size_t first = 0; first < all.size(); first += items_a_call) {
      kind.*KindTraits<K>::kItems = all.subspan(first, std::min(items_a_call, all.size() - first));
      engine.Run(query, result).CheckOk();
    }
  };
  std::visit(run, query.kind);
}

}  // namespace trihit::bench
