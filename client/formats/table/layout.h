// Works out a table's layout from its first lines. It never looks past the first row of data, so
// that a row typed alone can be answered.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/formats/table/header.h"
#include "client/formats/table/printed_row.h"
#include "client/formats/table/row.h"
#include "client/formats/text/number_reader.h"
#include "trihit/status.h"

namespace trihit::formats {

struct TableLayout {
  // This is 0 if the rows are printed vectors. `names` then has the roles that a title gives them.
  char delimiter = 0;
  // There is one for each column, which is empty if the column has no name.
  std::vector<std::string> names;
  std::vector<size_t> coordinates;
  // The other columns that have a name, or a value in the first row.
  std::vector<size_t> extras;
  // The remaining columns, such as the empty ones that a spreadsheet leaves beside a table.
  std::vector<size_t> spare;
};

class LayoutFinder {
 public:
  LayoutFinder(RowShape shape, WarningHandler warn)
      : shape_(std::move(shape)), warn_(std::move(warn)) {}

  // Takes the next line that is not blank. Returns the layout if that is the first row of data.
  StatusOr<std::optional<TableLayout>> Offer(std::string_view line, uint64_t line_number);

  // Called if the text ends with no row of data. Succeeds if it is empty or has a header.
  Status Finish() const;

  // A printed vector among other words may be a title, until more follow or the text ends. These
  // are such lines, by number, and are rows if the layout turns out to be printed.
  std::map<uint64_t, std::string>& held() { return held_; }
  TableLayout PrintedLayout() const;

  // The delimiter that the next line is likely to have, or 0 if nothing suggests one.
  char likely_delimiter() const;

  const RowShape& shape() const { return shape_; }

 private:
  // A line above the data.
  struct Heading {
    uint64_t line_number;
    std::string text;
    bool is_comment;
    // Set if it names the coordinates.
    std::optional<TableLayout> header;
  };

  Status AddHeading(std::string_view text, uint64_t line_number, bool is_comment);
  bool IsPrinted(std::string_view line, PrintedRow& printed);
  StatusOr<std::optional<TableLayout>> LayoutOfNumbers(char delimiter,
                                                       const std::vector<size_t>& chosen);
  TableLayout Complete(TableLayout layout, const Heading* used) const;
  bool IsBrokenRow(std::string_view line);

  RowShape shape_;
  WarningHandler warn_;
  // The likeliest header comes first.
  std::vector<Heading> headings_;
  std::map<uint64_t, std::string> held_;
  char declared_delimiter_ = 0;
  TableRow row_;
};

}  // namespace trihit::formats
