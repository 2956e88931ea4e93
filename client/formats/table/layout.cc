#include "client/formats/table/layout.h"

#include <algorithm>
#include <array>
#include <set>

#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

constexpr size_t kMaxTitleLines = 100;
constexpr size_t kMaxHeldLines = 2;

// A title may hold numbers too, as "Level 3 run 2" does.
bool LooksLikeData(const TableRow& row, char delimiter, const RowShape& shape) {
  const size_t numbers = row.NumberColumns().size();
  return 2 * numbers > row.filled_count() || (delimiter != ' ' && shape.Takes(numbers));
}

// Whether a cell is a placeholder for a missing number. A row of units has none of these.
bool IsGap(std::string_view cell) {
  constexpr std::array kGaps = {"", "-", "?", "n/a", "na", "null", "none"};
  return cell.starts_with('#') ||
         std::ranges::any_of(kGaps, [cell](const char* gap) { return IsKeyword(cell, gap); });
}

}  // namespace

StatusOr<std::optional<TableLayout>> LayoutFinder::Offer(std::string_view line,
                                                         uint64_t line_number) {
  for (const Heading& heading : headings_) {
    if (!heading.header) continue;
    const TableLayout& header = *heading.header;
    // A header's first name may well be "#", and an id may be "#7".
    if (IsComment(line) && std::ranges::count(header.coordinates, 0) > 0) continue;
    row_.Split(line, header.delimiter);
    const auto is_number = [&](size_t column) { return NumberReader::IsNumber(row_[column]); };
    const auto is_gap = [&](size_t column) { return IsGap(row_[column]); };
    const bool lacks_numbers =
        !IsComment(line) && !heading.is_comment && header.delimiter != ' ' &&
        std::ranges::count(line, header.delimiter) + 1 >= std::ssize(header.names) &&
        std::ranges::all_of(header.coordinates, is_gap);
    if (lacks_numbers || (std::ranges::any_of(header.coordinates, is_number) &&
                          (header.delimiter != ' ' || row_.width() == header.names.size()))) {
      return std::optional(Complete(header, &heading));
    }
  }
  const std::string_view trimmed = Trim(line);
  const bool is_comment = IsComment(line);
  if (trimmed.size() == 5 && IsKeyword(trimmed.substr(0, 4), "sep=")) {  // Excel writes this.
    declared_delimiter_ = trimmed[4];
    return std::optional<TableLayout>();
  }
  const std::vector<size_t> numbered = shape_.NumberedColumns();
  for (const char delimiter : numbered.empty() || is_comment ? "" : kDelimiters) {
    row_.Split(line, delimiter);
    if (std::ranges::includes(row_.NumberColumns(), std::set(numbered.begin(), numbered.end())))
      return LayoutOfNumbers(delimiter, numbered);
  }
  if (PrintedRow printed; IsPrinted(line, printed)) {
    if (held_.size() == kMaxHeldLines ||
        (!is_comment && std::ranges::none_of(printed.rest, IsLetter)))
      return std::optional(PrintedLayout());
    held_[line_number] = line;
    return std::optional<TableLayout>();
  }
  if (!is_comment) {
    if (const char delimiter = row_.SplitNumbers(line);
        delimiter != 0 && LooksLikeData(row_, delimiter, shape_)) {
      return LayoutOfNumbers(delimiter, {});
    }
    if (IsBrokenRow(line)) {
      return InvalidArgument("a row needs {}, and this is {}", shape_.Describe(), Quoted(line));
    }
  }
  // NumPy writes its header as a comment: "# x y z".
  const bool is_marked = is_comment && trimmed.size() > 1 && trimmed[1] == ' ';
  TRIHIT_RETURN_IF_ERROR(AddHeading(is_marked ? trimmed.substr(2) : line, line_number, is_comment));
  return std::optional<TableLayout>();
}

bool LayoutFinder::IsPrinted(std::string_view line, PrintedRow& printed) {
  if (PrintedRow::IsCommentedOut(line)) return false;
  printed.Parse(line, shape_.corners);
  // With enough numbers of its own, it is a row that has a vector in a note.
  if (row_.SplitNumbers(printed.rest) != 0 &&
      row_.NumberColumns().size() >= shape_.corners * shape_.axes.back().size())
    return false;
  const StatusOr<std::vector<size_t>> named = FindColumns(printed.names, shape_);
  return printed.vectors > 0 || (named.ok() && !named->empty());
}

TableLayout LayoutFinder::PrintedLayout() const {
  PrintedRow header;
  if (!headings_.empty()) header.Parse(headings_[0].text, shape_.corners);
  TableLayout layout = Complete({}, nullptr);
  layout.names = header.roles;
  return layout;
}

bool LayoutFinder::IsBrokenRow(std::string_view line) {
  return std::ranges::any_of(kDelimiters, [&](char delimiter) {
    row_.Split(line, delimiter);
    return NumberReader::IsNumber(row_[0]) && row_.filled_count() <= (delimiter == ' ' ? 1 : 3);
  });
}

Status LayoutFinder::AddHeading(std::string_view text, uint64_t line_number, bool is_comment) {
  Heading heading = {line_number, std::string(text), is_comment};
  // Spaces are tried last, because names such as "Position X" contain them.
  for (const char delimiter : {declared_delimiter_, '\t', ';', '|', ',', ' '}) {
    row_.Split(text, delimiter);
    const StatusOr<std::vector<size_t>> columns = FindColumns(row_.Texts(), shape_);
    if (is_comment && warn_ && !columns.ok() && HasAxesOutOfOrder(row_.Texts())) {
      warn_(fmt::format("line {} is a comment, but {}", line_number, columns.status().message()));
      break;
    }
    if (!columns.ok() || columns->empty()) continue;
    heading.header = {.delimiter = delimiter, .names = row_.Texts(), .coordinates = *columns};
    break;
  }
  // What was held above a header was its title.
  for (auto& [number, title] :
       heading.header && !is_comment ? std::exchange(held_, {}) : decltype(held_)())
    headings_.insert(headings_.begin(), {number, std::move(title), false});
  if (is_comment && (!heading.header || headings_.size() >= kMaxTitleLines)) return {};
  if (headings_.size() >= kMaxTitleLines) {
    return InvalidArgument("none of the first {} lines is a row of {}", kMaxTitleLines,
                           shape_.Describe());
  }
  const auto place =
      is_comment ? std::ranges::find(headings_, true, &Heading::is_comment) : headings_.begin();
  headings_.insert(place, std::move(heading));
  return {};
}

// Called when `row_` holds numbers but matches none of the headers that were found.
StatusOr<std::optional<TableLayout>> LayoutFinder::LayoutOfNumbers(
    char delimiter, const std::vector<size_t>& chosen) {
  TableLayout layout = {.delimiter = delimiter,
                        .coordinates = chosen.empty() ? row_.NumberColumns() : chosen};
  const Heading* unknown_names = nullptr;
  TableRow names;
  for (const Heading& heading : headings_) {
    names.Split(heading.text, heading.header ? heading.header->delimiter : delimiter);
    const bool fits = names.width() == row_.width();
    if (heading.header && fits) {
      layout.names = heading.header->names;
      layout.coordinates = heading.header->coordinates;
      return std::optional(Complete(layout, &heading));
    }
    if (heading.is_comment) continue;
    if (heading.header && (heading.header->delimiter != ' ' || delimiter == ' ')) {
      return InvalidArgument("the row has {} cells, and the header has {}", row_.width(),
                             names.width());
    }
    if (fits || (delimiter != ' ' && names.width() > 1)) {
      TRIHIT_RETURN_IF_ERROR(FindColumns(names.Texts(), shape_).status());
    }
    if (fits && unknown_names == nullptr && (delimiter != ' ' || !chosen.empty())) {
      unknown_names = &heading;
      layout.names = names.Texts();
    }
  }
  if (chosen.empty() && !shape_.columns.empty())
    return InvalidArgument("this row has no numbers in the columns that --columns gives");
  const size_t numbers = layout.coordinates.size();
  if (!shape_.Takes(numbers)) {
    const bool too_many = numbers > shape_.corners * shape_.axes.back().size();
    return InvalidArgument(
        "a row needs {}, and this has {}{}", shape_.Describe(), numbers,
        too_many ? "; add a header line with those names, or pick them with --columns" : "");
  }
  if (unknown_names != nullptr && chosen.empty() && warn_) {
    warn_(fmt::format(
        "line {} names no axes, so each row is read in order as {}; --columns changes that",
        unknown_names->line_number, shape_.Describe()));
  }
  return std::optional(Complete(layout, unknown_names));
}

TableLayout LayoutFinder::Complete(TableLayout layout, const Heading* used) const {
  if (layout.names.empty() && layout.delimiter != 0) layout.names.resize(row_.cells().size());
  for (size_t column = 0; column < layout.names.size(); ++column) {
    if (std::ranges::count(layout.coordinates, column) > 0) continue;
    const bool is_spare = layout.names[column].empty() && row_[column].empty();
    (is_spare ? layout.spare : layout.extras).push_back(column);
  }
  std::map<uint64_t, std::string> titles;
  if (layout.delimiter != 0) titles = held_;
  for (const Heading& heading : headings_) {
    if (&heading != used && !heading.is_comment) titles[heading.line_number] = heading.text;
  }
  for (const auto& [number, text] : titles) {
    if (warn_) warn_(fmt::format("line {} is skipped as a title: {}", number, Quoted(text)));
  }
  return layout;
}

char LayoutFinder::likely_delimiter() const {
  return !headings_.empty() && headings_[0].header ? headings_[0].header->delimiter : '\0';
}

Status LayoutFinder::Finish() const {
  for (const Heading& heading : headings_) {
    // A line such as "x 1 y 2 z 3" names the axes, but is no header.
    if (headings_[0].header &&
        (!heading.header || std::ranges::none_of(heading.header->names, NumberReader::IsNumber)))
      continue;
    return InvalidArgument("no line is a row of {}; line {} is {}; --columns picks a row's numbers",
                           shape_.Describe(), heading.line_number, Quoted(heading.text));
  }
  Complete({}, headings_.data());
  return {};
}

}  // namespace trihit::formats
