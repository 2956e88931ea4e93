#ifndef TRIHIT_CLIENT_CLI_OUTPUT_RECORD_WRITER_H_
#define TRIHIT_CLIENT_CLI_OUTPUT_RECORD_WRITER_H_

#include <span>
#include <string>
#include <vector>

#include "client/cli/arguments.h"
#include "client/cli/output/cell.h"
#include "client/cli/output/output.h"

namespace trihit::cli {

// {"name": value, ...}, for a Verbatim cell or on its own.
std::string JsonObject(std::span<const std::string> names, std::span<const Cell> cells);

// Rows with named columns, as an aligned table, CSV with a header, or a JSON array of objects.
// Every row ends its line, so a reader can act on it at once.
class RecordWriter {
 public:
  RecordWriter(Format format, std::vector<std::string> names, Output& out);

  // A cell for each column. A table holds rows back until Flush, to find its widths.
  void Add(std::span<const Cell> cells);
  void Flush();

  // Left out after a failure, so that JSON that is cut short does not parse.
  void Finish();

 private:
  void WriteTableRow(std::span<const std::string> texts);

  Format format_;
  std::vector<std::string> names_;
  Output& out_;
  bool started_ = false;
  std::string line_;

  // Only for a table. Its widths never shrink.
  std::vector<std::string> held_;
  std::vector<size_t> widths_;
  std::vector<bool> is_numeric_;
};

// The whole output of a command that has one thing to report; `sentence` is its table form.
void WriteOneRecord(Format format, std::string_view sentence, const std::vector<std::string>& names,
                    std::span<const Cell> cells, Output& out);

}  // namespace trihit::cli

#endif  // TRIHIT_CLIENT_CLI_OUTPUT_RECORD_WRITER_H_
