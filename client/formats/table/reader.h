#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/formats/input.h"
#include "client/formats/table/layout.h"
#include "client/formats/table/printed_row.h"
#include "client/formats/text/line_reader.h"
#include "client/formats/text/number_reader.h"
#include "trihit/status.h"

namespace trihit::formats {

// Reads points, segments or triangles from a table as people save or type it, a row at a time and
// in constant memory. It never waits for input past the row that it returns. docs/files.md lists
// the forms that it reads.
class TableReader {
 public:
  TableReader(Input& input, RowShape shape, WarningHandler warn);

  // Moves to the next row, and returns false at the end. An error names its line. Unless
  // input_failed(), reading may go on with the next line.
  StatusOr<bool> Next();
  bool input_failed() const { return !lines_.status().ok(); }

  // The functions below describe the current row. Coordinates may be NaN or infinite, and round
  // correctly to float.
  std::span<const double> coordinates() const { return coordinates_; }
  // The columns that are not coordinates, in UTF-8.
  std::vector<std::string> ExtraNames() const;
  size_t extra_count() const { return layout_->extras.size(); }
  std::string Extra(size_t index) const;
  Status Here(const Status& problem) const { return lines_.Here(problem); }

 private:
  // Returns whether `line` was a row of data.
  StatusOr<bool> ReadLine(std::string_view line);
  Status JoinQuotedLines(std::string_view& line, char delimiter);
  Status ReadRow();
  Status ReadPrintedRow(std::string_view line);
  void WarnOfSums() const;
  bool ReadBareNumbers(std::string_view line);
  bool StartsWithId() const;
  bool RepeatsHeader() const;

  LineReader lines_;
  WarningHandler warn_;
  NumberReader numbers_;
  LayoutFinder finder_;
  std::optional<TableLayout> layout_;
  TableRow row_;
  PrintedRow printed_;
  // The names of the last printed row, and where its coordinates were.
  std::vector<std::string> printed_names_;
  std::vector<size_t> printed_columns_;
  size_t most_vectors_ = 0;
  std::string joined_;
  std::vector<double> coordinates_;
  bool warned_of_spare_ = false;
};

}  // namespace trihit::formats
