// The columns of a result. They are described once, in kResultColumns, and all code that sizes,
// copies or prints a result loops over that table.

#pragma once

#include <bit>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "trihit/query.h"

namespace trihit {

// The NaN that stands where there is no hit. Its bits are fixed so that all machines agree.
inline constexpr float kNoValue = std::bit_cast<float>(0x7FC00000U);
inline constexpr Vec3 kNoVector = {kNoValue, kNoValue, kNoValue};

// Where answers are written: the columns of a Result, or of a response on its way out. Each has
// room for all of the query's entries, or is null if the query does not fill it.
struct ResultView {
  Outcome* outcomes = nullptr;
  float* distances = nullptr;
  float* heights = nullptr;
  Vec3* positions = nullptr;
  Vec3* normals = nullptr;
  Vec3* weights = nullptr;
  int32_t* groups = nullptr;
  Vec3* contact_normals = nullptr;
  Vec3* ends = nullptr;
  uint32_t* contacts = nullptr;
  int32_t* instances = nullptr;
};

template <typename Entry>
struct Column {
  std::string_view name;
  std::vector<Entry> Result::*owner;
  Entry* ResultView::*view;
  Entry no_hit;
  // The heading of the column in a table, in which a Vec3 adds a letter for each of its parts.
  std::string_view heading;
  // The member that asks for the column, or null if the kind of query decides.
  bool Details::*detail = nullptr;
  std::string_view letters = "xyz";
};

inline constexpr std::tuple kResultColumns = {
    Column<Outcome>{"outcomes", &Result::outcomes, &ResultView::outcomes, Outcome::Miss(),
                    "triangle"},
    Column<float>{"distances", &Result::distances, &ResultView::distances, kNoValue, "distance"},
    Column<float>{"heights", &Result::heights, &ResultView::heights, kNoValue, "height"},
    Column<Vec3>{"positions", &Result::positions, &ResultView::positions, kNoVector, "position",
                 &Details::positions},
    Column<Vec3>{"normals", &Result::normals, &ResultView::normals, kNoVector, "normal",
                 &Details::normals},
    Column<Vec3>{"weights", &Result::weights, &ResultView::weights, kNoVector, "weight",
                 &Details::weights, "abc"},
    Column<int32_t>{"groups", &Result::groups, &ResultView::groups, -1, "group", &Details::groups},
    Column<Vec3>{"contact_normals", &Result::contact_normals, &ResultView::contact_normals,
                 kNoVector, "contact_normal", &Details::contact_normals},
    // A table already calls the wanted position end_x, end_y and end_z.
    Column<Vec3>{"ends", &Result::ends, &ResultView::ends, kNoVector, "arrival"},
    Column<uint32_t>{"contacts", &Result::contacts, &ResultView::contacts, 0, "contacts"},
    Column<int32_t>{"instances", &Result::instances, &ResultView::instances, -1, "instance"}};

// A set of columns has one bit for each row of kResultColumns.
using ColumnSet = uint32_t;
inline constexpr size_t kResultColumnCount = std::tuple_size_v<decltype(kResultColumns)>;
inline constexpr ColumnSet kAllColumns = (1U << kResultColumnCount) - 1;

// Calls `visit` with each Column in the set, in the table's order.
constexpr void ForEachColumn(ColumnSet set, const auto& visit) {
  std::apply(
      [&](const auto&... column) { (((set & 1) != 0 ? visit(column) : void(), set >>= 1), ...); },
      kResultColumns);
}

// The set of the columns for which `predicate` holds.
constexpr ColumnSet ColumnsWhere(const auto& predicate) {
  ColumnSet set = 0;
  int row = 0;
  ForEachColumn(kAllColumns,
                [&](const auto& column) { set |= (predicate(column) ? 1U : 0U) << row++; });
  return set;
}

// The set that holds one column.
template <typename Entry>
constexpr ColumnSet ColumnOf(Entry* ResultView::*view) {
  return ColumnsWhere([&]<typename Other>(const Column<Other>& column) {
    if constexpr (std::is_same_v<Other, Entry>) return column.view == view;
    return false;
  });
}

inline constexpr ColumnSet kAllDetails =
    ColumnsWhere([](const auto& column) { return column.detail != nullptr; });

[[gnu::flatten]] constexpr ColumnSet RequestedColumns(const Details& details) {
  return ColumnsWhere(
      [&](const auto& column) { return column.detail != nullptr && details.*column.detail; });
}

// The details that ask for the optional columns in the set.
Details DetailsFor(ColumnSet set);

std::vector<std::string_view> ColumnNames(ColumnSet set);

// The same columns, from entry `entries` on.
inline ResultView Advance(ResultView view, size_t entries) {
  ForEachColumn(kAllColumns, [&](const auto& column) {
    if (view.*column.view != nullptr) view.*column.view += entries;
  });
  return view;
}

// Writes `outcome`, which is a miss or invalid, and the values that go with it into every column.
inline void WriteNoHit(const ResultView& out, size_t entry, Outcome outcome) {
  ForEachColumn(kAllColumns, [&](const auto& column) {
    if (out.*column.view != nullptr) (out.*column.view)[entry] = column.no_hit;
  });
  out.outcomes[entry] = outcome;
}

// Sizes the columns of `result` for `query`, and keeps their memory.
ResultView ShapeResult(const Query& query, Result& result, bool asks_scene = false);

}  // namespace trihit
