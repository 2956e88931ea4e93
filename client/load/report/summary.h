// A report in words and tables, which the text and the page each lay out in their own way.

#pragma once

#include <string>
#include <vector>

#include "client/load/report/report.h"

namespace trihit::load {

struct Table {
  using Row = std::vector<std::string>;

  Row header;
  std::vector<Row> rows;
  // Columns from this one on hold words, and so does the first. The others hold numbers.
  size_t first_text_column = SIZE_MAX;
  std::string note;

  bool IsNumeric(size_t column) const { return column > 0 && column < first_text_column; }
};

// Control characters in all these strings are already escaped.
struct Summary {
  // Warnings that a reader must see before trusting the figures.
  std::vector<std::string> alerts;
  std::vector<std::string> headline;
  // Pairs of a name and what was asked.
  std::vector<Table::Row> setup;
  std::vector<Table> tables;
};

Summary Summarize(const Report& report);

// Makes the tables for Summarize.
std::vector<Table> Tabulate(const Report& report);

}  // namespace trihit::load
