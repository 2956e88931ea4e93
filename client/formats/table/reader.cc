#include "client/formats/table/reader.h"

#include <algorithm>

#include "client/formats/text/encoding.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

constexpr size_t kMaxRowBytes = size_t{256} << 10;
constexpr int kMaxRowLines = 100;

}  // namespace

TableReader::TableReader(Input& input, RowShape shape, WarningHandler warn)
    : lines_(input), warn_(std::move(warn)), numbers_(warn_), finder_(std::move(shape), warn_) {}

StatusOr<bool> TableReader::Next() {
  const RowShape& shape = finder_.shape();
  if (!layout_ && !shape.columns.empty() && !shape.Takes(shape.columns.size()))
    return InvalidArgument("--columns gives {}, and a row needs {}", shape.columns.size(),
                           shape.Describe());
  auto& held = finder_.held();
  for (std::string_view line; !layout_ || layout_->delimiter != 0 || held.empty();) {
    if (!lines_.Next(line)) {
      TRIHIT_RETURN_IF_ERROR(lines_.status());
      if (layout_) return false;
      if (held.empty()) {
        TRIHIT_RETURN_IF_ERROR(finder_.Finish());
        return false;
      }
      layout_ = finder_.PrintedLayout();
      break;
    }
    const StatusOr<bool> is_row = ReadLine(line);
    if (!is_row.ok()) return input_failed() ? lines_.status() : Here(is_row.status());
    if (*is_row) return true;
  }
  const auto row = held.extract(held.begin());
  TRIHIT_RETURN_IF_ERROR(LineReader::AtLine(row.key(), ReadPrintedRow(row.mapped())));
  return true;
}

StatusOr<bool> TableReader::ReadLine(std::string_view line) {
  if (IsBlankRow(line)) return false;
  if (line.find('\0') != std::string_view::npos) {
    return InvalidArgument("this is not text; save a spreadsheet as CSV");
  }
  if (line.size() > kMaxRowBytes) {
    return InvalidArgument("a row may have at most {} KiB", kMaxRowBytes >> 10);
  }
  const bool is_comment = IsComment(line);
  const char delimiter = layout_ ? layout_->delimiter : finder_.likely_delimiter();
  if (delimiter != 0 && !is_comment) TRIHIT_RETURN_IF_ERROR(JoinQuotedLines(line, delimiter));
  if (!layout_) {
    TRIHIT_ASSIGN_OR_RETURN(layout_, finder_.Offer(line, lines_.number()));
    if (!layout_) return false;
    coordinates_.resize(layout_->coordinates.size());
  }
  if (layout_->delimiter == 0) {
    if (!PrintedRow::IsCommentedOut(line)) finder_.held()[lines_.number()] = line;
    return false;
  }
  row_.Split(line, layout_->delimiter);
  const Status status = ReadRow();
  if (status.ok()) return true;
  if (is_comment && !StartsWithId()) {
    row_.Split(Trim(line).substr(1), layout_->delimiter);
    const StatusOr<std::vector<size_t>> named = FindColumns(row_.Texts(), finder_.shape());
    if (named.ok() && !named->empty() && *named != layout_->coordinates && warn_)
      warn_(
          fmt::format("line {} names other columns, but is skipped as a comment", lines_.number()));
    return false;
  }
  if (RepeatsHeader()) return false;
  if (ReadBareNumbers(line)) return true;
  return status;
}

Status TableReader::JoinQuotedLines(std::string_view& line, char delimiter) {
  if (line.find('"') == std::string_view::npos) return {};
  joined_ = line;
  const uint64_t first = lines_.number();
  for (row_.Split(joined_, delimiter); row_.quote_is_open(); row_.Split(joined_, delimiter)) {
    if (lines_.number() - first == kMaxRowLines || joined_.size() > kMaxRowBytes ||
        !lines_.Next(line)) {
      return InvalidArgument("the quote that opens on line {} is not closed", first);
    }
    joined_.append("\n").append(line);
  }
  line = joined_;
  return {};
}

Status TableReader::ReadRow() {
  const TableLayout& layout = *layout_;
  const size_t width = row_.width();
  // Between spaces, a missing cell would shift the others.
  if (width > layout.names.size() || (layout.delimiter == ' ' && width < layout.names.size())) {
    return InvalidArgument("the row has {} cells, and the table has {} columns{}", width,
                           layout.names.size(),
                           layout.delimiter == ',' ? "; with decimal commas, use ; between" : "");
  }
  for (size_t i = 0; i < coordinates_.size(); ++i) {
    const size_t column = layout.coordinates[i];
    if (const Status read = numbers_.Read(row_[column], coordinates_[i]); !read.ok()) {
      return WithContext(fmt::format("column {}", column + 1), read);
    }
  }
  if (!layout.extras.empty()) WarnOfSums();
  if (layout.delimiter == ',' && !numbers_.unproven_comma().empty()) {
    return InvalidArgument("{} could be a fraction or thousands; save numbers with a decimal point",
                           Quoted(numbers_.unproven_comma()));
  }
  for (const size_t column : layout.spare) {
    if (column >= width) break;
    if (row_[column].empty()) continue;
    if (NumberReader::IsNumber(row_[column])) {
      return InvalidArgument("column {} has a number but no name; give it one", column + 1);
    }
    if (!std::exchange(warned_of_spare_, true) && warn_) {
      warn_(fmt::format("line {}: column {} has no name, so its notes are left out",
                        lines_.number(), column + 1));
    }
  }
  return {};
}

Status TableReader::ReadPrintedRow(std::string_view line) {
  const RowShape& shape = finder_.shape();
  printed_.Parse(line, shape.corners, layout_->names);
  if (printed_.names.empty() && shape.Takes(coordinates_.size())) {
    printed_.Parse(fmt::format("({})", line), shape.corners);
    if (printed_.numbers.size() != coordinates_.size()) printed_ = {};
  }
  // If the position were missing from a row, another of its vectors would be taken for it.
  if (printed_.vectors < most_vectors_)
    return InvalidArgument("earlier rows have {} vectors, and {} has {}", most_vectors_,
                           Quoted(line), printed_.vectors);
  if (printed_.names != printed_names_) {
    const StatusOr<std::vector<size_t>> found = FindColumns(printed_.names, shape);
    printed_columns_ = found.ok() && !found->empty() ? *found : shape.NumberedColumns();
    printed_names_ = printed_.names;
  }
  if (printed_columns_.empty() || std::ranges::max(printed_columns_) >= printed_.numbers.size()) {
    return InvalidArgument(
        "a row needs {}, and {} has {}; pick them with --columns", shape.Describe(), Quoted(line),
        printed_.names.empty()
            ? "no vector"
            : Printable(TruncateUtf8(fmt::format("{}", fmt::join(printed_.names, ",")), 200)));
  }
  if (printed_.vectors > shape.corners) most_vectors_ = printed_.vectors;
  coordinates_.resize(printed_columns_.size());
  for (size_t i = 0; i < coordinates_.size(); ++i)
    TRIHIT_RETURN_IF_ERROR(numbers_.Read(printed_.numbers[printed_columns_[i]], coordinates_[i]));
  return {};
}

void TableReader::WarnOfSums() const {
  std::string_view label = row_[layout_->extras[0]];
  if (label.ends_with(':')) label.remove_suffix(1);
  for (const char* word : {"total", "totals", "subtotal", "grand total", "sum", "average", "mean",
                           "summe", "gesamt"}) {
    if (!IsKeyword(label, word) || !warn_) continue;
    warn_(fmt::format("line {}: {} looks like a summary, and is read like any row", lines_.number(),
                      Quoted(label)));
  }
}

// People who type bare coordinates change between commas, spaces and tabs as they go.
bool TableReader::ReadBareNumbers(std::string_view line) {
  if (!layout_->extras.empty() || !std::ranges::is_sorted(layout_->coordinates) ||
      layout_->delimiter == ';' || numbers_.has_decimal_commas()) {
    return false;
  }
  return std::ranges::any_of(std::string_view(" ,"), [&](char delimiter) {
    row_.Split(line, delimiter);
    if (row_.width() != coordinates_.size()) return false;
    for (size_t i = 0; i < coordinates_.size(); ++i) {
      if (!ParseFloat(row_[i]) || !numbers_.Read(row_[i], coordinates_[i]).ok()) return false;
    }
    return true;
  });
}

// An id such as #8 does not make its row a comment.
bool TableReader::StartsWithId() const {
  const auto is_number = [&](size_t column) { return NumberReader::IsNumber(row_[column]); };
  return std::ranges::count(layout_->coordinates, 0) == 0 && row_[0] != "#" &&
         std::ranges::any_of(layout_->coordinates, is_number);
}

// Files that were concatenated repeat their header.
bool TableReader::RepeatsHeader() const {
  return std::ranges::all_of(layout_->coordinates, [&](size_t column) {
    return !row_[column].empty() && row_[column] == layout_->names[column];
  });
}

std::vector<std::string> TableReader::ExtraNames() const {
  std::vector<std::string> names;
  for (const size_t column : layout_->extras) {
    const std::string& name = layout_->names[column];
    names.push_back(name.empty() ? fmt::format("column_{}", column + 1) : name);
  }
  return names;
}

std::string TableReader::Extra(size_t index) const { return ToUtf8(row_[layout_->extras[index]]); }

}  // namespace trihit::formats
