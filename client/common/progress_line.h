#pragma once

#include <unistd.h>

#include <chrono>
#include <string_view>

namespace trihit {

// A line that rewrites itself on a terminal, and writes nothing to a pipe or a file. It appears
// only after a short delay, so that quick work does not flicker. It is not thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(int descriptor = STDERR_FILENO);
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Clear(); }

  // Whether Show would draw now, which is at most ten times a second.
  bool due() const;

  // The text is made printable, and cut to the terminal's width.
  void Show(std::string_view text);
  // Shows the text after a bar that is filled to `fraction`, from 0 to 1.
  void Show(double fraction, std::string_view text);

  // Call before writing anything else to the terminal.
  void Clear();

 private:
  int descriptor_;
  bool on_terminal_;
  bool visible_ = false;
  std::chrono::steady_clock::time_point next_draw_;
};

}  // namespace trihit
