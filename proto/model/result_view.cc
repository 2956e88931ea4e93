#include "proto/model/result_view.h"

#include "proto/model/query_kind.h"

namespace trihit {
namespace {

[[gnu::noinline]] void Resize(auto& entries, size_t count) { entries.resize(count); }

}  // namespace

static_assert(sizeof(Outcome) == sizeof(int32_t), "outcomes are sent as they lie in memory");
static_assert(sizeof(Result) == sizeof(Result::mesh_version) +
                                    kResultColumnCount * sizeof(decltype(Result::outcomes)) &&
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

[[gnu::flatten]] ResultView ShapeResult(const Query& query, Result& result, bool asks_scene) {
  const ColumnSet filled = ColumnsOf(query, asks_scene);
  const size_t count = EntryCount(query);
  ResultView view;
  ForEachColumn(~filled, [&](const auto& column) { (result.*column.owner).clear(); });
  ForEachColumn(filled, [&](const auto& column) {
    auto& entries = result.*column.owner;
    if (entries.size() != count) Resize(entries, count);
    view.*column.view = entries.data();
  });
  return view;
}

}  // namespace trihit
