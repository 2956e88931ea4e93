#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "client/formats/input.h"
#include "trihit/status.h"

namespace trihit::formats {

// This is enough for a face with a million corners.
inline constexpr size_t kMaxLineBytes = size_t{32} << 20;

// Reads the lines of a text in any Unicode encoding, with any line ending. It never waits for input
// past the end of the line that it returns.
class LineReader {
 public:
  explicit LineReader(Input& input) : raw_(input) {}
  LineReader(const LineReader&) = delete;
  LineReader& operator=(const LineReader&) = delete;

  // Returns false at the end or on failure. `line` is valid until the next call.
  bool Next(std::string_view& line);

  // Leaves the input at the first byte after the last line's ending, for binary data.
  void FinishLine();

  // The number of the last line read, counted from 1.
  uint64_t number() const { return number_; }
  // Whether the last line had no line ending, as in a file that is cut off.
  bool is_unfinished() const { return is_unfinished_; }
  const Status& status() const { return status_; }

  // Returns `problem` with the last line's number in front.
  Status Here(const Status& problem) const { return AtLine(number_, problem); }
  static Status AtLine(uint64_t number, const Status& problem);

 private:
  Input& text() { return decoded_ ? *decoded_ : raw_; }

  Input& raw_;
  std::optional<Input> decoded_;
  uint64_t number_ = 0;
  bool after_carriage_return_ = false;
  bool is_unfinished_ = false;
  Status status_;
};

}  // namespace trihit::formats
