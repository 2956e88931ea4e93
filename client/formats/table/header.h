// Finds a table's coordinates by the names of their columns.

#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "proto/model/query_kind.h"
#include "trihit/status.h"

namespace trihit::formats {

// What each row of a table holds.
struct RowShape {
  // 1 for a point, 2 for a segment, 3 for a triangle.
  size_t corners = 1;
  // The axes that a corner may have, with the preferred set first.
  std::vector<std::string_view> axes = {"xyz"};
  // The user's choice of columns, all by name or all by number.
  std::vector<std::string> columns = {};

  // Returns `columns` counted from 0, or none unless they are numbers.
  std::vector<size_t> NumberedColumns() const;

  // Returns names such as x, y, z or start_x ... end_z.
  std::vector<std::string> ColumnNames() const;
  bool Takes(size_t numbers) const;
  // Returns a phrase such as "3 numbers (x,y,z)".
  std::string Describe() const;
};

// Returns the shape of a query's points or segments. A 2D point on a Y-up mesh may also be named
// x,y.
RowShape ShapeOf(Kind kind, UpAxis up_axis);

// Whether names such as "Northing" and "Easting" show that reading in order would swap two axes.
bool HasAxesOutOfOrder(std::span<const std::string> names);

// Returns the column of each coordinate, corner by corner. It knows names such as "X", "pos.x", "X
// (m)", "x1" and "StartX". The result is empty if no name is an axis, and an error if some are
// missing or several fit.
StatusOr<std::vector<size_t>> FindColumns(std::span<const std::string> names,
                                          const RowShape& shape);

}  // namespace trihit::formats
