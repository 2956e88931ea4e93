#include "client/formats/text/number_reader.h"

#include <fast_float/fast_float.h>

#include <bit>
#include <cmath>

#include "client/formats/text/words.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

// Returns the length of the number at the start of `text`, or 0 if there is none.
size_t ParsePrefix(std::string_view text, double& value) {
  const char* begin = text.data();
  const char* end = fast_float::from_chars(begin, begin + text.size(), value).ptr;
  // Rounding twice goes wrong only for a double halfway between two floats, which ends in 28 zeros.
  if (std::bit_cast<uint64_t>(value) << 36 == 0 && static_cast<float>(value) != value) {
    float rounded = 0;
    fast_float::from_chars(begin, end, rounded);
    if (rounded != static_cast<float>(value)) value = std::nextafter(value, double{rounded});
  }
  return end - begin;
}

std::optional<double> ParsePlain(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  if (!text.empty() && ParsePrefix(text, value) == text.size()) return value;
  return IsWindowsNan(text) ? std::optional<double>(NAN) : std::nullopt;
}

bool AllDigits(std::string_view text) { return std::ranges::all_of(text, IsDigit); }

// Returns the digits of a number such as 1,234,567, if `separator` comes before each group of
// three.
std::optional<std::string> Ungroup(std::string_view text, std::string_view separator) {
  const size_t first = text.find(separator);
  if (first == 0 || first > 3 || text[0] == '0') return std::nullopt;
  std::string digits(text.substr(0, first));
  for (text.remove_prefix(first); !text.empty(); text.remove_prefix(separator.size() + 3)) {
    if (!text.starts_with(separator) || text.size() < separator.size() + 3) return std::nullopt;
    digits += text.substr(separator.size(), 3);
  }
  return AllDigits(digits) ? std::optional(digits) : std::nullopt;
}

// Removes a sign, and returns whether it is negative. Word processors turn "-" into other dashes.
bool TakeSign(std::string_view& text) {
  for (const std::string_view sign : {"+", "-", "−", "–"}) {
    if (!text.starts_with(sign)) continue;
    text.remove_prefix(sign.size());
    return sign != "+";
  }
  return false;
}

struct LocalNumber {
  double value;
  char mark;  // The decimal mark, or 0.
};

// Parses a number as a spreadsheet shows it in any of the common locales.
std::optional<LocalNumber> ParseLocal(std::string_view text) {
  std::string plain = TakeSign(text) ? "-" : "";
  if (text.empty() || !IsDigit(text.back()) || (!IsDigit(text[0]) && text[0] != '.')) {
    return std::nullopt;
  }
  size_t at = text.find_last_of(".,");
  if (at != std::string_view::npos && text.find(text[at]) != at)
    at = std::string_view::npos;  // A repeated mark is not decimal.
  const std::string_view whole = text.substr(0, at);
  std::optional<std::string> digits;
  for (const std::string_view separator : {",", ".", "'", "’", " ", "\u00A0", "\u202F"}) {
    if (!digits) digits = Ungroup(whole, separator);
  }
  plain += digits ? *digits : whole;
  if (at != std::string_view::npos) plain.append(".").append(text.substr(at + 1));
  const std::optional<double> value = ParsePlain(plain);
  if (!value) return std::nullopt;
  if (at != std::string_view::npos) return LocalNumber{*value, text[at]};
  const size_t grouping = whole.find_first_of(".,");
  return LocalNumber{*value, grouping == std::string_view::npos ? '\0'
                             : whole[grouping] == '.'           ? ','
                                                                : '.'};
}

}  // namespace

std::optional<float> ParseFloat(std::string_view text) { return ParsePlain(text); }

bool IsWindowsNan(std::string_view text) {
  TakeSign(text);
  return text.size() > 3 && (text.starts_with("1.#") || text.starts_with("1,#")) &&
         std::string_view("IJQRS").find(text[3]) != std::string_view::npos &&
         text.find_first_not_of("ABDEFGIJNOQRSe+-0123456789", 3) == std::string_view::npos;
}

bool NumberReader::IsNumber(std::string_view text) { return ParsePlain(text) || ParseLocal(text); }

Status NumberReader::Read(std::string_view text, double& value) {
  if (const std::optional<double> plain = ParsePlain(text)) {
    value = *plain;
    const bool settled = point_.proven && !comma_.seen();
    return settled || text.find('.') == std::string_view::npos ? Status() : NoteMark('.', text);
  }
  const std::optional<LocalNumber> local = ParseLocal(text);
  if (!local) {
    return text.empty() ? InvalidArgument("a number is missing")
                        : InvalidArgument("{} is not a number", Quoted(text));
  }
  value = local->value;
  return local->mark == 0 ? Status() : NoteMark(local->mark, text);
}

Status NumberReader::Take(std::string_view& text, double& value) {
  SkipSpace(text);
  if (point_.proven && !comma_.seen()) {
    const size_t length = ParsePrefix(text, value);
    if (length > 0 && (length == text.size() || IsSpace(text[length]))) {
      text.remove_prefix(length);
      return {};
    }
  }
  return Read(TakeWord(text), value);
}

Status NumberReader::NoteMark(char mark, std::string_view text) {
  MarkUse& use = mark == '.' ? point_ : comma_;
  if (mark == ',' && !use.seen() && warn_) {
    warn_(fmt::format("reading commas as decimal marks, as in {}", Quoted(text)));
  }
  std::string_view magnitude = text;
  TakeSign(magnitude);
  if (!Ungroup(magnitude, {&mark, 1})) {
    use.proven = true;
  } else if (use.doubtful.empty()) {
    use.doubtful = text;
  }
  const std::string& doubtful = comma_.doubtful.empty() ? point_.doubtful : comma_.doubtful;
  if (!point_.seen() || !comma_.seen() || doubtful.empty()) return {};
  return InvalidArgument(
      "the numbers have both points and commas, so {} could be a fraction or thousands; save them "
      "with one decimal mark and no thousands separator",
      Quoted(doubtful));
}

}  // namespace trihit::formats
