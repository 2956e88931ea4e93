#include "server/daemon/flag_values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "proto/base/ascii.h"
#include "proto/base/duration.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

bool StartsComment(char c) { return c == '#' || c == ';'; }

StatusOr<std::string_view> ParseValue(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) {
    const size_t close = text.find(text[0], 1);
    if (close == std::string_view::npos) return InvalidArgument("the quote is never closed");
    const std::string_view rest = Trim(text.substr(close + 1));
    if (rest.empty() || StartsComment(rest[0])) return text.substr(1, close - 1);
    return InvalidArgument("text follows the closing quote; start a comment with #");
  }
  // Within a word, as in a path, nothing starts a comment.
  for (size_t i = 0; i < text.size(); ++i) {
    const bool starts_word = i == 0 || text[i - 1] == ' ' || text[i - 1] == '\t';
    if (starts_word && StartsComment(text[i])) text = Trim(text.substr(0, i));
  }
  for (const std::string_view curly : {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019"}) {
    if (text.starts_with(curly)) return InvalidArgument("the quotes are curly; use \" or none");
  }
  return text;
}

StatusOr<ConfigLine> ParseLine(std::string_view line, int number) {
  // The line is not quoted: this may be a token file, given by mistake.
  const size_t equals = line.find('=');
  if (line.find_first_not_of('=', equals) == std::string_view::npos) {
    return InvalidArgument("expected `name = value`, such as `threads = 4`");
  }
  std::string name = ToLower(Trim(line.substr(0, equals)));
  std::replace(name.begin(), name.end(), '_', '-');
  if (name.starts_with("--")) name.erase(0, 2);
  TRIHIT_ASSIGN_OR_RETURN(const std::string_view value, ParseValue(Trim(line.substr(equals + 1))));
  return ConfigLine{number, std::move(name), std::string(value)};
}

}  // namespace

StatusOr<bool> ParseSwitch(std::string_view text) {
  const std::string word = ToLower(text);
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return InvalidArgument("{} is neither true nor false", Quoted(text));
}

StatusOr<size_t> ParseCount(std::string_view text, size_t most) {
  const size_t count = ParseInteger<size_t>(text).value_or(0);
  if (count >= 1 && count <= most) return count;
  return InvalidArgument("{} is not a whole number from 1 to {}", Quoted(text), most);
}

StatusOr<uint64_t> ParseSize(std::string_view text) {
  // A bare M or G is left out: Docker reads it in powers of two, and Kubernetes in powers of ten.
  const std::map<std::string_view, double> units = {
      {"", 1},        {"b", 1},        {"kb", 1e3},     {"mb", 1e6},     {"gb", 1e9},
      {"tb", 1e12},   {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30}, {"tib", 0x1p40},
      {"ki", 0x1p10}, {"mi", 0x1p20},  {"gi", 0x1p30},  {"ti", 0x1p40}};
  double number = 0;  // It stays 0 if the text does not start with a number.
  const char* end = text.data() + text.size();
  const char* rest = std::from_chars(text.data(), end, number, std::chars_format::fixed).ptr;
  const auto unit = units.find(ToLower(Trim({rest, end})));
  const double bytes = unit == units.end() ? 0 : std::round(number * unit->second);
  if (bytes >= 1 && bytes <= 0x1p60) return static_cast<uint64_t>(bytes);
  return InvalidArgument("{} is not a size such as 512MiB, 2GiB or 1.5GB", Quoted(text));
}

StatusOr<std::chrono::microseconds> ParseTimeSpan(std::string_view text,
                                                  std::chrono::microseconds least,
                                                  std::chrono::microseconds most) {
  if (const StatusOr<std::chrono::nanoseconds> duration = ParseDuration(text); duration.ok()) {
    const auto span = std::chrono::round<std::chrono::microseconds>(*duration);
    if (span >= least && span <= most) return span;
  }
  using Seconds = std::chrono::duration<double>;
  return InvalidArgument("{} is not a time from {:g}s to {:g}s, with a unit: us, ms, s, m or h",
                         Quoted(text), Seconds(least).count(), Seconds(most).count());
}

StatusOr<std::vector<ConfigLine>> ParseConfig(std::string_view text) {
  std::vector<ConfigLine> lines;
  for (int number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view line = Trim(text.substr(0, end));
    text.remove_prefix(end);
    if (line.empty() || StartsComment(line[0])) continue;
    StatusOr<ConfigLine> parsed = ParseLine(line, number);
    TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("line {}", number), parsed.status()));
    for (const ConfigLine& earlier : lines) {
      if (earlier.name != parsed->name) continue;
      return InvalidArgument("lines {} and {} both set {}; keep one", earlier.number, number,
                             Quoted(earlier.name));
    }
    lines.push_back(std::move(*parsed));
  }
  return lines;
}

}  // namespace trihit
