#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "trihit/status.h"

namespace trihit::formats {

using WarningHandler = std::function<void(std::string_view)>;

// Parses all of `text` as a number in C's syntax, and rounds it correctly.
std::optional<float> ParseFloat(std::string_view text);

// Whether `text` is a NaN or an infinity as old Windows programs print them, such as -1.#IND00.
bool IsWindowsNan(std::string_view text);

// Reads the numbers of one file, which may be written as 1234.5, 1234,5, 1,234.5 or 1.234,5.
// Alone, 1,234 has a decimal comma and 1.234 a decimal point. In a file that uses the other mark
// too, either could be a thousand, and is refused.
class NumberReader {
 public:
  explicit NumberReader(WarningHandler warn) : warn_(std::move(warn)) {}

  static bool IsNumber(std::string_view text);

  // NaN and infinity count as numbers. Converting `value` to float rounds the text correctly.
  Status Read(std::string_view text, double& value);

  // Removes the first word from `text` and reads it. This is quicker than TakeWord and Read.
  Status Take(std::string_view& text, double& value);

  bool has_decimal_commas() const { return comma_.seen(); }

  // Returns an ambiguous number such as 1,234, unless another has shown that commas are decimal
  // here.
  std::string_view unproven_comma() const {
    return comma_.proven ? std::string_view() : comma_.doubtful;
  }

 private:
  // How a file has used '.' or ',' as its decimal mark.
  struct MarkUse {
    bool proven = false;
    // The first number in which the mark could also separate thousands.
    std::string doubtful;

    bool seen() const { return proven || !doubtful.empty(); }
  };

  Status NoteMark(char mark, std::string_view text);

  WarningHandler warn_;
  MarkUse point_;
  MarkUse comma_;
};

}  // namespace trihit::formats
