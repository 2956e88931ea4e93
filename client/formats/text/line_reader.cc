#include "client/formats/text/line_reader.h"

#include <algorithm>

#include "client/formats/text/encoding.h"
#include "proto/base/errors.h"

namespace trihit::formats {
namespace {

// Searches a short stretch at a time, so that a file with no \n is not scanned to its end for each
// line.
size_t FindLineEnd(std::string_view text, size_t from) {
  constexpr size_t kStretch = 256;
  for (; from < text.size(); from += kStretch) {
    const std::string_view stretch = text.substr(from, kStretch);
    const size_t feed = stretch.find('\n');
    const size_t end = std::min(feed, stretch.substr(0, feed).find('\r'));
    if (end != std::string_view::npos) return from + end;
  }
  return std::string_view::npos;
}

}  // namespace

bool LineReader::Next(std::string_view& line) {
  if (number_ == 0 && !decoded_) decoded_ = DecodeWideText(raw_);
  FinishLine();
  Input& input = text();
  size_t searched = 0;
  size_t end = std::string_view::npos;
  while ((end = FindLineEnd(input.window(), searched)) == std::string_view::npos) {
    searched = input.window().size();
    if (searched > kMaxLineBytes || !input.ReadMore()) break;
  }
  line = input.window().substr(0, end);
  if (line.size() > kMaxLineBytes) {
    status_ = AtLine(number_ + 1, MakeError(StatusCode::kResourceExhausted,
                                            "a line may have at most {} MiB; is this a text file?",
                                            kMaxLineBytes >> 20));
    return false;
  }
  if (end == std::string_view::npos) {
    status_ = input.status();
    if (line.empty() || !status_.ok()) return false;
  } else {
    after_carriage_return_ = input.window()[end] == '\r';
  }
  input.Skip(line.size() + (end == std::string_view::npos ? 0 : 1));
  ++number_;
  is_unfinished_ = end == std::string_view::npos;
  // Any line may start with a byte-order mark, because files get concatenated. Control-Z ends a
  // file written by DOS tools.
  while (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  if (line.ends_with('\x1A')) line.remove_suffix(1);
  return true;
}

void LineReader::FinishLine() {
  if (std::exchange(after_carriage_return_, false) && text().Peek(1) == "\n") text().Skip(1);
}

Status LineReader::AtLine(uint64_t number, const Status& problem) {
  return problem.ok() ? problem : WithContext(fmt::format("line {}", number), problem);
}

}  // namespace trihit::formats
