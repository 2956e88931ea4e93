#include <fmt/format.h>

#include <algorithm>

#include "client/load/report/report.h"
#include "client/load/report/summary.h"

namespace trihit::load {
namespace {

std::string Paragraph(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

std::string Columns(const Table& table) {
  std::vector<Table::Row> rows = table.rows;
  if (!table.header.empty()) rows.insert(rows.begin(), table.header);
  std::vector<size_t> widths(rows.front().size());
  for (const Table::Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::vector<std::string> lines;
  for (const Table::Row& row : rows) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      line += table.IsNumeric(i) ? fmt::format("{:>{}}  ", row[i], widths[i])
                                 : fmt::format("{:<{}}  ", row[i], widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  if (!table.note.empty()) lines.push_back(table.note);
  return Paragraph(lines);
}

}  // namespace

std::string RenderText(const Report& report) {
  const Summary summary = Summarize(report);
  std::string text = summary.alerts.empty() ? "" : Paragraph(summary.alerts) + '\n';
  text += Paragraph(summary.headline) + '\n';
  text += Columns({.rows = summary.setup, .first_text_column = 1});
  for (const Table& table : summary.tables) text += '\n' + Columns(table);
  return text;
}

}  // namespace trihit::load
