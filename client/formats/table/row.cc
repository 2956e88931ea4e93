#include "client/formats/table/row.h"

#include <algorithm>

#include "client/formats/text/encoding.h"
#include "client/formats/text/number_reader.h"
#include "client/formats/text/words.h"

namespace trihit::formats {
namespace {

constexpr std::string_view kNoBreakSpace = "\u00A0";

std::string_view TrimCell(std::string_view cell) {
  cell = Trim(cell);
  while (cell.starts_with(kNoBreakSpace)) cell = Trim(cell.substr(kNoBreakSpace.size()));
  while (cell.ends_with(kNoBreakSpace)) {
    cell = Trim(cell.substr(0, cell.size() - kNoBreakSpace.size()));
  }
  return cell;
}

// Game engines print a point as (1, 2, 3) or [1, 2, 3].
std::string_view Unbracket(std::string_view text) {
  std::string_view inner = Trim(text);
  if (inner.ends_with(',')) inner.remove_suffix(1);
  const bool bracketed = (inner.starts_with('(') && inner.find(')') == inner.size() - 1) ||
                         (inner.starts_with('[') && inner.find(']') == inner.size() - 1);
  return bracketed ? inner.substr(1, inner.size() - 2) : text;
}

}  // namespace

// Removes everything up to the closing quote from `text`.
std::string_view TableRow::TakeQuoted(std::string_view& text) {
  const size_t start = unquoted_.size();
  size_t at = 1;
  for (; at < text.size(); ++at) {
    if (text[at] == '"' && (++at == text.size() || text[at] != '"')) {
      text.remove_prefix(at);
      return std::string_view{unquoted_}.substr(start);
    }
    unquoted_ += text[at];
  }
  quote_is_open_ = true;
  return std::exchange(text, {});
}

void TableRow::Split(std::string_view text, char delimiter) {
  cells_.clear();
  unquoted_.clear();
  unquoted_.reserve(text.size());  // Cells point into it, so it must never grow.
  quote_is_open_ = false;
  const bool by_space = delimiter == ' ';
  text = Unbracket(text);
  if (by_space) text = Trim(text);
  for (bool more = true; more;) {
    while (!text.empty() && IsSpace(text[0]) && (by_space || text[0] != delimiter)) {
      text.remove_prefix(1);
    }
    const std::string_view whole = text;
    const std::string_view quoted = text.starts_with('"') ? TakeQuoted(text) : std::string_view();
    const size_t end = by_space ? text.find_first_of(" \t") : text.find(delimiter);
    const std::string_view tail = text.substr(0, end);
    // Quotes around only part of a cell, as in "big" tree, belong to its text.
    const bool is_quoted = whole.size() != text.size() && Trim(tail).empty();
    cells_.push_back(
        TrimCell(is_quoted ? quoted : whole.substr(0, whole.size() - text.size() + tail.size())));
    more = end != std::string_view::npos;
    if (more) text.remove_prefix(end + 1);
  }
}

char TableRow::SplitNumbers(std::string_view text) {
  for (const char delimiter : kDelimiters) {
    Split(text, delimiter);
    // A comma at a word's edge separates cells, as in "1, 2, 3".
    const bool commas_separate = delimiter == ' ' && std::ranges::any_of(cells_, [](auto cell) {
                                   return cell.starts_with(',') || cell.ends_with(',');
                                 });
    if (!commas_separate && NumberColumns().size() >= 2) return delimiter;
  }
  return 0;
}

std::vector<std::string> TableRow::Texts() const {
  std::vector<std::string> texts;
  texts.reserve(cells_.size());
  for (const std::string_view cell : cells_) texts.push_back(ToUtf8(cell));
  return texts;
}

size_t TableRow::width() const {
  size_t width = cells_.size();
  while (width > 0 && cells_[width - 1].empty()) --width;
  return width;
}

size_t TableRow::filled_count() const {
  return cells_.size() - std::ranges::count(cells_, std::string_view());
}

std::vector<size_t> TableRow::NumberColumns() const {
  std::vector<size_t> columns;
  for (size_t i = 0; i < cells_.size(); ++i) {
    if (NumberReader::IsNumber(cells_[i])) columns.push_back(i);
  }
  return columns;
}

bool IsBlankRow(std::string_view line) {
  if (std::ranges::any_of(line, IsDigit)) return false;
  if (line.starts_with("```")) return true;
  const bool is_rule =
      line.find("---") != std::string_view::npos || line.find("===") != std::string_view::npos;
  return TrimCell(line).find_first_not_of(is_rule ? " \t;|,-=+:" : " \t;|,\"[]") ==
         std::string_view::npos;
}

bool IsComment(std::string_view line) {
  line = Trim(line);
  if (!line.starts_with('#')) return false;
  // A spreadsheet's error values differ between languages, but all are in capitals.
  const std::string_view word = line.substr(1, line.find_first_of(kDelimiters) - 1);
  const size_t next = line.find_first_not_of(kDelimiters, 1 + word.size());
  return word.empty() || NumberReader::IsNumber(word) || next == std::string_view::npos ||
         IsLetter(line[next]) ||
         std::ranges::any_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
}

}  // namespace trihit::formats
