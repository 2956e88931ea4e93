#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trihit::formats {

// Delimiters are tried in this order, because a comma may be part of a number and a space may
// follow any other delimiter. A space stands for any run of spaces and tabs.
inline constexpr std::string_view kDelimiters = "\t;| ,";

// The cells of one row, without their quotes and padding. They refer to the text that was split.
class TableRow {
 public:
  TableRow() = default;
  TableRow(const TableRow&) = delete;
  TableRow& operator=(const TableRow&) = delete;

  void Split(std::string_view text, char delimiter);

  // Splits at the first delimiter that gives at least two numbers, and returns it, or else 0.
  char SplitNumbers(std::string_view text);

  // A cell past the end of the row is empty.
  std::string_view operator[](size_t column) const {
    return column < cells_.size() ? cells_[column] : std::string_view();
  }
  std::span<const std::string_view> cells() const { return cells_; }
  // Returns the cells in UTF-8.
  std::vector<std::string> Texts() const;
  // The number of cells up to the last one that is not empty.
  size_t width() const;
  size_t filled_count() const;
  std::vector<size_t> NumberColumns() const;

  // Whether the last cell continues on the next line.
  bool quote_is_open() const { return quote_is_open_; }

 private:
  std::string_view TakeQuoted(std::string_view& text);

  std::vector<std::string_view> cells_;
  std::string unquoted_;
  bool quote_is_open_ = false;
};

// Whether a line holds only delimiters, or is a rule such as ---+--- or a Markdown fence.
bool IsBlankRow(std::string_view line);

// Whether a line starts with #, and is not a row that starts with an error such as #DIV/0!.
bool IsComment(std::string_view line);

}  // namespace trihit::formats
