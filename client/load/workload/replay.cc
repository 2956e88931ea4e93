#include "client/load/workload/replay.h"

#include <unistd.h>

#include "client/common/exit_status.h"
#include "client/common/quantities.h"
#include "client/formats/table/reader.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::load {
namespace {

Segment ToSegment(std::span<const float> row, UpAxis up_axis) {
  if (row.size() == 6) return {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}};
  if (row.size() == 3) return {{row[0], row[1], row[2]}};
  return {up_axis == UpAxis::kY ? Vec3{row[0], 0, row[1]} : Vec3{row[0], row[1], 0}};
}

Status ReadRows(const std::string& path, const std::vector<std::string>& columns, Kind kind,
                UpAxis up_axis, std::vector<Segment>& rows) {
  StatusOr<formats::Input> input =
      path == "-" ? formats::Input::FromDescriptor(STDIN_FILENO) : formats::Input::Open(path);
  TRIHIT_RETURN_IF_ERROR(input.status());
  formats::RowShape shape = formats::ShapeOf(kind, up_axis);
  shape.columns = columns;
  formats::TableReader table(*input, shape, [&](std::string_view warning) {
    ReportWarning(fmt::format("{}: {}", Printable(path), warning));
  });
  StatusOr<bool> more = table.Next();
  for (; more.ok() && *more; more = table.Next()) {
    if (rows.size() == kMaxReplayRows) {
      return MakeError(StatusCode::kResourceExhausted, "has more than {} rows; replay a part of it",
                       FormatCount(kMaxReplayRows));
    }
    const std::vector<float> numbers(table.coordinates().begin(), table.coordinates().end());
    rows.push_back(ToSegment(numbers, up_axis));
  }
  if (more.ok() && rows.empty()) return InvalidArgument("has no row of {}", shape.Describe());
  return more.status();
}

}  // namespace

StatusOr<std::vector<Segment>> ReadReplay(const std::string& path,
                                          const std::vector<std::string>& columns, Kind kind,
                                          UpAxis up_axis) {
  std::vector<Segment> rows;
  TRIHIT_RETURN_IF_ERROR(
      WithContext(Printable(path), ReadRows(path, columns, kind, up_axis, rows)));
  return rows;
}

}  // namespace trihit::load
