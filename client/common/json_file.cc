#include "client/common/json_file.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "client/formats/text/line_reader.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

constexpr size_t kMaxJsonDepth = 16;

// Finds what FloatJson::parse would let through or report without a place: a repeated key, of
// which it keeps the last, deep nesting, and a number that no float holds.
class SyntaxChecker : public FloatJson::json_sax_t {
 public:
  explicit SyntaxChecker(const std::string& text) : text_(text), stream_(text) {}

  Status Check() {
    FloatJson::sax_parse(stream_, this);
    return status_;
  }

  bool null() override { return true; }
  bool boolean(bool /*value*/) override { return true; }
  bool number_integer(int64_t /*value*/) override { return true; }
  bool number_unsigned(uint64_t /*value*/) override { return true; }
  bool number_float(float /*value*/, const std::string& /*text*/) override { return true; }
  bool string(std::string& /*value*/) override { return true; }
  bool binary(binary_t& /*value*/) override { return true; }
  bool start_object(size_t /*size*/) override { return Enter(); }
  bool start_array(size_t /*size*/) override { return Enter(); }
  bool end_object() override { return Leave(); }
  bool end_array() override { return Leave(); }

  bool key(std::string& name) override {
    return keys_.back().insert(name).second ||
           Fail(stream_.tellg(), fmt::format("{} is there twice; keep one", Quoted(name)));
  }

  // `end` is just past the character that was refused.
  bool parse_error(size_t end, const std::string& /*token*/,
                   const FloatJson::exception& error) override {
    const std::string_view read = text_.substr(0, end);
    if (read.ends_with('/')) return Fail(end, "JSON has no comments; remove this one");
    if (end <= text_.size() && (read.ends_with(']') || read.ends_with('}'))) {
      const size_t before = read.substr(0, end - 1).find_last_not_of(" \t\n");
      if (before != std::string_view::npos && read[before] == ',') {
        return Fail(before + 1,
                    fmt::format("JSON allows no comma before '{}'; remove it", read.back()));
      }
    }
    // The library's message starts with its code and, for most errors, a place.
    std::string_view cause = error.what();
    const size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find(']') + 2);
    return Fail(end, "this is not valid JSON: " + Printable(TruncateUtf8(cause, 200)));
  }

 private:
  bool Enter() {
    keys_.emplace_back();
    return keys_.size() <= kMaxJsonDepth ||
           Fail(stream_.tellg(), fmt::format("brackets may nest at most {} deep", kMaxJsonDepth));
  }

  bool Leave() {
    keys_.pop_back();
    return true;
  }

  // Blames the line of the character before `end`.
  bool Fail(size_t end, std::string_view message) {
    const std::string_view before = text_.substr(0, std::min(end, text_.size()) - 1);
    status_ = formats::LineReader::AtLine(1 + std::ranges::count(before, '\n'),
                                          InvalidArgument("{}", message));
    return false;
  }

  std::string_view text_;
  std::istringstream stream_;
  // The keys so far of each object or array that is open.
  std::vector<std::set<std::string>> keys_;
  Status status_;
};

}  // namespace

Status ReadJson(formats::Input& input, FloatJson& json) {
  formats::LineReader lines(input);
  std::string text;
  for (std::string_view line; lines.Next(line);) {
    // The parser would take a NUL for the end, and ignore the rest.
    if (line.find('\0') != std::string_view::npos)
      return lines.Here(InvalidArgument("this is not text; give a JSON file"));
    text.append(line).push_back('\n');
    if (text.size() > kMaxJsonBytes) {
      return MakeError(StatusCode::kResourceExhausted,
                       "the file may have at most {}; write it without indentation",
                       FormatBytes(kMaxJsonBytes));
    }
  }
  TRIHIT_RETURN_IF_ERROR(lines.status());
  if (text.empty()) return InvalidArgument("the file is empty");
  TRIHIT_RETURN_IF_ERROR(SyntaxChecker(text).Check());
  json = FloatJson::parse(text);
  return {};
}

}  // namespace trihit
