#include "proto/model/result_view.h"

#include "proto/model/query_kind.h"

namespace trihit {

static_assert(sizeof(Outcome) == sizeof(int32_t), "outcomes are sent as they lie in memory");

ResultView ShapeResult(const Query& query, Result& result) {
  const auto shape = [count = ItemCount(query)](auto& column, bool filled) {
    column.resize(filled ? count : 0);
    return filled ? column.data() : nullptr;
  };
  return {.outcomes = shape(result.outcomes, true),
          .distances = shape(result.distances, HasDistances(KindOf(query))),
          .heights = shape(result.heights, HasHeights(KindOf(query))),
          .positions = shape(result.positions, query.details.positions),
          .normals = shape(result.normals, query.details.normals),
          .weights = shape(result.weights, query.details.weights),
          .groups = shape(result.groups, query.details.groups)};
}

}  // namespace trihit
