#include "client/cli/output/cell.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "client/formats/text/encoding.h"
#include "client/formats/text/number_reader.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

template <typename Number, typename... Style>
void AppendNumber(std::string& line, Number number, Style... style) {
  std::array<char, 32> digits = {};
  line.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, style...).ptr);
}

void AppendFloat(float number, std::string& line) {
  // 100000 reads better than 1e+05, though it is longer.
  const float size = std::abs(number);
  if (size >= 1e-4F && size <= 1e9F) return AppendNumber(line, number, std::chars_format::fixed);
  AppendNumber(line, number);
}

// Text is the only value that differs between the formats.
template <typename AppendText>
void Append(const Cell& cell, std::string& line, std::string_view none, AppendText append_text) {
  if (const auto* number = std::get_if<float>(&cell)) return AppendFloat(*number, line);
  if (const auto* whole = std::get_if<int64_t>(&cell)) return AppendNumber(line, *whole);
  if (const auto* text = std::get_if<std::string_view>(&cell)) return append_text(*text, line);
  if (const auto* verbatim = std::get_if<Verbatim>(&cell)) {
    line += verbatim->text;
  } else if (const auto* truth = std::get_if<bool>(&cell)) {
    line += *truth ? "true" : "false";
  } else {
    line += none;
  }
}

bool IsOrdinary(char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; }

void AppendCsvText(std::string_view text, std::string& line) {
  // A spreadsheet would run a formula, so it gets a leading apostrophe. Semicolons are quoted
  // because they separate cells in many locales.
  const size_t first = text.find_first_not_of(" \t\r\n");
  const bool is_formula = first != std::string_view::npos &&
                          std::string_view("=+-@").find(text[first]) != std::string_view::npos &&
                          !formats::NumberReader::IsNumber(text);
  if (!is_formula && !text.starts_with(' ') && !text.ends_with(' ') &&
      std::ranges::all_of(text, [](char c) { return IsOrdinary(c) && c != ',' && c != ';'; })) {
    line += text;
    return;
  }
  line += is_formula ? "\"'" : "\"";
  while (!text.empty()) {
    const size_t special = std::min(text.find_first_of("\"\n\t"), text.size());
    line += Printable(text.substr(0, special));
    if (special == text.size()) break;
    line.append(text[special] == '"' ? 2 : 1, text[special]);
    text.remove_prefix(special + 1);
  }
  line += '"';
}

void AppendJsonText(std::string_view text, std::string& line) {
  // Most cells need no escape, and setting up a serializer for each would slow a large table.
  if (std::ranges::all_of(text, IsOrdinary)) {
    line.append("\"").append(text).append("\"");
    return;
  }
  line += nlohmann::json(formats::ToUtf8(text)).dump(-1, ' ', /*ensure_ascii=*/true);
}

}  // namespace

void AppendPlain(const Cell& cell, std::string& line) {
  if (const auto* truth = std::get_if<bool>(&cell)) {
    line += *truth ? "yes" : "no";
    return;
  }
  Append(cell, line, "-", [](std::string_view text, std::string& to) { to += Printable(text); });
}

void AppendCsv(const Cell& cell, std::string& line) { Append(cell, line, "", AppendCsvText); }

void AppendJson(const Cell& cell, std::string& line) {
  const auto* number = std::get_if<float>(&cell);
  Append(number != nullptr && !std::isfinite(*number) ? Cell() : cell, line, "null",
         AppendJsonText);
}

}  // namespace trihit::cli
