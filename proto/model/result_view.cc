#include "proto/model/result_view.h"

#include "proto/model/query_kind.h"

namespace trihit {

static_assert(sizeof(Outcome) == sizeof(int32_t), "outcomes are sent as they lie in memory");
static_assert(sizeof(Result) == sizeof(Result::mesh_version) +
                                    kResultColumnCount * sizeof(Result::outcomes) &&
                  sizeof(ResultView) == kResultColumnCount * sizeof(void*) &&
                  sizeof(Details) == std::popcount(kAllDetails),
              "each member of Result, ResultView and Details needs a row in kResultColumns");

Details DetailsFor(ColumnSet set) {
  Details details;
  ForEachColumn(set, [&](const auto& column) {
    if (column.detail != nullptr) details.*column.detail = true;
  });
  return details;
}

std::vector<std::string_view> ColumnNames(ColumnSet set) {
  std::vector<std::string_view> names;
  ForEachColumn(set, [&](const auto& column) { names.push_back(column.name); });
  return names;
}

ResultView ShapeResult(const Query& query, Result& result, bool asks_scene) {
  const ColumnSet filled = ColumnsOf(query, asks_scene);
  const size_t count = EntryCount(query);
  ResultView view;
  ForEachColumn(~filled, [&](const auto& column) { (result.*column.owner).clear(); });
  ForEachColumn(filled, [&](const auto& column) {
    (result.*column.owner).resize(count);
    view.*column.view = (result.*column.owner).data();
  });
  return view;
}

}  // namespace trihit
