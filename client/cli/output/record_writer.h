#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/output/cell.h"
#include "client/cli/output/output.h"

namespace trihit::cli {

// Returns {"name": value, ...}, for a Verbatim cell or on its own.
std::string JsonObject(std::span<const std::string> names, std::span<const Cell> cells);

// Writes rows with named columns as an aligned table, CSV with a header, or a JSON array of
// objects. Every row ends its line, so a reader can act on it at once.
class RecordWriter {
 public:
  RecordWriter(Format format, std::vector<std::string> names, Output& out);

  // Takes a cell for each column. A table holds rows back until Flush, to find its widths.
  void Add(std::span<const Cell> cells);
  void Flush();

  // Do not call this after a failure, so that incomplete JSON does not parse.
  void Finish();

 private:
  void WriteTableRow(std::span<const std::string> texts);

  Format format_;
  std::vector<std::string> names_;
  Output& out_;
  bool started_ = false;
  std::string line_;

  // Only a table uses these. Its columns never get narrower.
  std::vector<std::string> held_;
  std::vector<size_t> widths_;
  std::vector<bool> is_numeric_;
};

// Writes the whole output of a command that has one thing to report. A table shows `sentence`.
void WriteOneRecord(Format format, std::string_view sentence, const std::vector<std::string>& names,
                    std::span<const Cell> cells, Output& out);

}  // namespace trihit::cli
