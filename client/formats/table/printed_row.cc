#include "client/formats/table/printed_row.h"

#include <fmt/format.h>

#include <array>

#include "client/formats/table/row.h"
#include "client/formats/text/number_reader.h"
#include "client/formats/text/words.h"

namespace trihit::formats {
namespace {

constexpr std::string_view kBrackets = "([{<)]}>";

// These vectors are no places, so they are never taken for one.
bool IsNoPlace(std::string_view word) {
  constexpr std::array kWords = {"rot",     "rotation", "euler",    "angles", "scale",
                                 "size",    "vel",      "velocity", "dir",    "direction",
                                 "forward", "normal",   "color",    "colour", "extents"};
  return std::ranges::count(kWords, word) > 0;
}

// Outranks a later word, as "end" does in "End pos:".
bool IsRole(std::string_view word) {
  constexpr std::array kWords = {"start",  "begin", "from", "source",
                                 "origin", "end",   "to",   "target"};
  return IsNoPlace(word) || std::ranges::count(kWords, word) > 0;
}

// C# and C++ write a float as 1.5f.
std::string_view WithoutSuffix(std::string_view number) {
  const bool has_suffix =
      number.size() > 1 && ToLower(number.back()) == 'f' && !IsLetter(number.end()[-2]);
  return number.substr(0, number.size() - (has_suffix ? 1 : 0));
}

// Returns the cells of `text` if all are numbers.
std::vector<std::string> NumbersIn(std::string_view text, size_t corners) {
  TableRow row;
  for (const char delimiter : kDelimiters) {
    row.Split(text, delimiter);
    std::vector<std::string> numbers;
    for (std::string_view cell : row.cells()) {
      // With decimal commas, Unity prints (1,5, 2,0, 3,0).
      if (corners < 3 && cell.ends_with(',') && std::ranges::count(cell, ',') == 2)
        cell.remove_suffix(1);
      if (NumberReader::IsNumber(WithoutSuffix(cell))) numbers.emplace_back(WithoutSuffix(cell));
    }
    if (numbers.size() > 1 && numbers.size() == row.cells().size()) return numbers;
  }
  return {};
}

// Removes `: 1.5` or `=1.5` from `text`, and returns the number.
std::string_view TakeValue(std::string_view& text) {
  const size_t sign = text.find_first_not_of("\"' ");
  if (sign == std::string_view::npos || (text[sign] != ':' && text[sign] != '=')) return {};
  const size_t start = std::min(text.find_first_not_of("\"' \t", sign + 1), text.size());
  std::string_view value = text.substr(start, text.find_first_of(" \t;|\"':=)]}>", start) - start);
  const size_t comma = value.rfind(',');
  if (comma != std::string_view::npos && (comma + 1 == value.size() || !IsDigit(value[comma + 1])))
    value = value.substr(0, comma);
  if (!NumberReader::IsNumber(WithoutSuffix(value))) return {};
  text.remove_prefix(start + value.size());
  return WithoutSuffix(value);
}

}  // namespace

bool PrintedRow::IsCommentedOut(std::string_view line) {
  line = Trim(line);
  return line.starts_with("//") ||
         (line.starts_with('#') && (line.size() == 1 || !IsDigit(line[1])));
}

void PrintedRow::Parse(std::string_view line, size_t corners, std::span<const std::string> header) {
  *this = {};
  // For each vector, the word before it and its first number.
  std::vector<std::pair<std::string, size_t>> starts;
  std::string word;
  // The labels of the vector that is being read.
  std::string axes;
  const auto add_tuple = [&](std::string_view text, size_t least) {
    const std::vector<std::string> tuple = NumbersIn(text, corners);
    const size_t width = tuple.size() == 2 ? 2 : 3;
    if (tuple.size() < least || (tuple.size() != width && tuple.size() != 3 * corners))
      return false;
    for (size_t i = 0; i < tuple.size(); ++i) {
      if (i % width == 0) starts.emplace_back(std::exchange(word, {}), names.size());
      names.emplace_back(1, "xyz"[i % width]);
      numbers.push_back(tuple[i]);
    }
    return true;
  };
  for (std::string_view text = line; !text.empty();) {
    const size_t close = kBrackets.find(text[0]) < 4 ? text.find_first_of(kBrackets, 1) : 0;
    size_t length = 0;
    while (length < text.size() && (IsLetter(text[length]) || IsDigit(text[length]) ||
                                    text[length] == '_' || text[length] == '.'))
      ++length;
    const std::string token = ToLower(text.substr(0, length));
    if (close != 0 && close < text.size() && add_tuple(text.substr(1, close - 1), 2)) {
      text.remove_prefix(close + 1);
      axes.clear();
      continue;
    }
    // A segment as the command line takes it: 1,2,3 4,5,6.
    const bool starts_word =
        corners > 1 && (text.data() == line.data() || IsSpace(text.data()[-1]));
    if (std::string_view after = text; starts_word && rest.size() < 64 && Trim(rest).empty()) {
      const std::string_view tuple = TakeWord(after);
      if (std::ranges::count(tuple, ',') == 2 && add_tuple(tuple, 3)) {
        text = after;
        continue;
      }
    }
    const std::string_view taken = text.substr(0, std::max<size_t>(length, 1));
    text.remove_prefix(taken.size());
    const std::string_view value = length > 0 && IsLetter(token[0]) ? TakeValue(text) : "";
    const bool is_axis = !value.empty() && length == 1 && token[0] >= 'x';
    if (is_axis && (axes.empty() || axes.find(token) != std::string::npos)) {
      starts.emplace_back(std::exchange(word, {}), names.size());
      axes.clear();
    }
    if (is_axis) axes += token;
    if (!is_axis && length > 0) axes.clear();
    if (!value.empty()) {
      names.push_back(token);
      if (!is_axis) word.clear();
      numbers.emplace_back(value);
    } else if (token != "new" && !(text.starts_with('(') && token.find("vec") < 2)) {
      rest += taken;
      if (IsRole(token) || token == "position") roles.push_back(token);
      if (length > 0 && (IsRole(token) || !IsRole(word))) word = token;
    }
  }
  vectors = starts.size();
  for (size_t i = 0; roles.empty() && header.size() == vectors && i < vectors; ++i)
    starts[i].first = header[i];
  // A vector goes by the word before it if the second has a word of its own, and else by its
  // number.
  const bool has_words =
      vectors > 1 && !starts[1].first.empty() && starts[1].first != starts[0].first;
  for (size_t i = 0, vector = 0; vectors > 0 && i < names.size(); ++i) {
    if (vector + 1 < vectors && starts[vector + 1].second == i) ++vector;
    if (names[i].size() != 1 || names[i][0] < 'x') continue;
    const std::string& label = starts[vector].first;
    if (IsNoPlace(label)) {
      names[i] = fmt::format("other{}", i + 1);
    } else if (has_words && (corners == 2 || !label.empty())) {
      names[i] = fmt::format("{}_{}", label, names[i]);
    } else if (vectors > 1) {
      names[i] += std::to_string(vector + 1);
    }
  }
}

}  // namespace trihit::formats
