// A name is an axis letter and a stem: "pos_x" is x of "pos". The names of one corner share a stem.

#include "client/formats/table/header.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

constexpr size_t kMaxNameLength = 64;

// The columns named for x, y and z.
using Corner = std::array<std::vector<size_t>, 3>;
using Corners = std::map<std::string, Corner>;
using Stems = std::vector<std::string>;

// Returns the x of a name such as "Position (X)", or else 0.
char AxisInBrackets(std::string_view name) {
  const size_t at = name.find_first_of("([");
  if (at > name.size() || at + 2 >= name.size() || (name[at + 2] != ')' && name[at + 2] != ']'))
    return 0;
  const char axis = ToLower(name[at + 1]);
  return at > 0 && axis >= 'x' && axis <= 'z' ? axis : '\0';
}

// Keeps only letters and digits, in lower case, and drops a unit in brackets.
std::string Simplify(std::string_view name) {
  const size_t bracket = name.find_first_of("([");
  std::string simple;
  for (const char c : name.substr(0, bracket == 0 ? name.size() : bracket)) {
    if (IsLetter(c) || IsDigit(c)) simple += ToLower(c);
  }
  return AxisInBrackets(name) != 0 ? simple + AxisInBrackets(name) : simple;
}

// Surveys and maps put north before east, so reading them in order would swap two axes.
char LikelyAxis(std::string_view name) {
  const std::string simple = Simplify(name);
  if (simple.starts_with("north") || simple == "lat" || simple == "latitude" || simple == "n")
    return 'y';
  if (simple.starts_with("east") || simple == "lon" || simple == "lng" ||
      simple.starts_with("longi") || simple == "e")
    return 'x';
  return AxisInBrackets(name);
}

Corners FindCorners(std::span<const std::string> names) {
  Corners corners;
  for (size_t column = 0; column < names.size(); ++column) {
    if (names[column].size() > kMaxNameLength) continue;
    const std::string name = Simplify(names[column]);
    for (size_t i = 0; i < name.size(); ++i) {
      if (name[i] < 'x') continue;
      corners[name.substr(0, i) + name.substr(i + 1)][name[i] - 'x'].push_back(column);
    }
  }
  return corners;
}

// Chooses each corner's stem from those that have every axis. Returns none if that is ambiguous.
Stems ChooseStems(const Stems& stems, size_t wanted) {
  static const std::vector<Stems> kKnown = {{""},
                                            {"pos"},
                                            {"position"},
                                            {"location"},
                                            {"loc"},
                                            {"point"},
                                            {"start", "end"},
                                            {"begin", "end"},
                                            {"from", "to"},
                                            {"s", "e"},
                                            {"src", "dst"},
                                            {"source", "target"},
                                            {"", "end"},
                                            {"", "target"},
                                            {"origin", "target"},
                                            {"eye", "target"},
                                            {"", "2"},
                                            {"origin", "end"},
                                            {"", "to"}};
  for (const Stems& known : kKnown) {
    const auto present = [&](const std::string& stem) { return std::ranges::count(stems, stem); };
    if (known.size() == wanted && std::ranges::all_of(known, present)) return known;
  }
  if (stems.size() != wanted) return {};
  // Otherwise they must count up, as a, b, c or v0, v1, v2 do. Thus dx, dy, dz is never an end.
  Stems expected = {stems[0]};
  while (expected.size() < wanted && !stems[0].empty()) {
    expected.push_back(expected.back());
    const size_t digit = stems[0].find_last_of("0123456789");
    ++(digit == std::string::npos ? expected.back().back() : expected.back()[digit]);
  }
  return stems == expected ? stems : Stems();
}

Status Unclear(std::string_view problem, const RowShape& shape) {
  return InvalidArgument("the header {}; name the coordinates {}, or pick them with --columns",
                         problem, fmt::join(shape.ColumnNames(), ","));
}

StatusOr<std::vector<size_t>> FindChosenColumns(std::span<const std::string> names,
                                                const RowShape& shape) {
  std::vector<size_t> columns;
  for (const std::string& wanted : shape.columns) {
    const auto matches = [lower = ToLower(wanted)](const std::string& name) {
      return IsKeyword(name, lower);
    };
    if (const auto count = std::ranges::count_if(names, matches); count != 1)
      return InvalidArgument("{} columns are named {}; --columns also takes numbers", count,
                             Quoted(wanted));
    columns.push_back(std::ranges::find_if(names, matches) - names.begin());
  }
  return columns;
}

}  // namespace

std::vector<std::string> RowShape::ColumnNames() const {
  std::vector<std::string> names;
  for (size_t corner = 0; corner < corners; ++corner) {
    for (const char axis : axes[0]) {
      names.push_back(corners == 1   ? std::string(1, axis)
                      : corners == 2 ? fmt::format("{}_{}", corner == 0 ? "start" : "end", axis)
                                     : fmt::format("{}{}", axis, corner + 1));
    }
  }
  return names;
}

std::vector<size_t> RowShape::NumberedColumns() const {
  std::vector<size_t> numbers;
  for (const std::string& column : columns) {
    if (ParseInteger(column).value_or(0) < 1) return {};
    numbers.push_back(*ParseInteger(column) - 1);
  }
  return numbers;
}

bool RowShape::Takes(size_t numbers) const {
  return std::ranges::any_of(axes, [&](auto set) { return corners * set.size() == numbers; });
}

std::string RowShape::Describe() const {
  const size_t most = corners * axes.front().size();
  const size_t least = corners * axes.back().size();
  return fmt::format("{}{} numbers ({})", least == most ? "" : fmt::format("{} or ", least), most,
                     fmt::join(ColumnNames(), ","));
}

bool HasAxesOutOfOrder(std::span<const std::string> names) {
  char last = 0;
  return std::ranges::any_of(names, [&](const std::string& name) {
    const char axis = LikelyAxis(name);
    return axis != 0 && std::exchange(last, axis) > axis;
  });
}

StatusOr<std::vector<size_t>> FindColumns(std::span<const std::string> names,
                                          const RowShape& shape) {
  if (!shape.NumberedColumns().empty()) return std::vector<size_t>();
  if (!shape.columns.empty()) return FindChosenColumns(names, shape);
  const Corners corners = FindCorners(names);
  for (const std::string_view axes : shape.axes) {
    Stems complete;
    for (const auto& entry : corners) {
      const auto named = [&](char axis) { return !entry.second[axis - 'x'].empty(); };
      if (std::ranges::all_of(axes, named)) complete.push_back(entry.first);
    }
    if (complete.size() < shape.corners) continue;
    const Stems chosen = ChooseStems(complete, shape.corners);
    if (chosen.empty()) return Unclear("leaves open which columns are meant", shape);
    std::vector<size_t> columns;
    for (const std::string& stem : chosen) {
      for (const char axis : axes) {
        const std::vector<size_t>& named = corners.at(stem)[axis - 'x'];
        if (named.size() > 1) return Unclear(fmt::format("names {} twice", axis), shape);
        columns.push_back(named[0]);
      }
    }
    return columns;
  }
  for (const auto& [stem, corner] : corners) {
    const auto axes = std::ranges::count_if(corner, [](auto& columns) { return !columns.empty(); });
    if (stem.empty() || axes >= 2) return Unclear("lacks a coordinate", shape);
  }
  if (shape.corners == 1 && HasAxesOutOfOrder(names))
    return Unclear("has its axes out of order, as when northing comes before easting", shape);
  return std::vector<size_t>();
}

RowShape ShapeOf(Kind kind, UpAxis up_axis) {
  if (!Takes2dPoints(kind)) return {.corners = TakesSegments(kind) ? size_t{2} : 1};
  if (up_axis == UpAxis::kY) return {.axes = {"xz", "xy"}};
  return {.axes = {"xy"}};
}

}  // namespace trihit::formats
