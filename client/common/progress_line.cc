#include "client/common/progress_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "proto/base/text.h"

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kFirstDelay = std::chrono::milliseconds(300);
constexpr auto kRedrawInterval = std::chrono::milliseconds(100);
constexpr int kBarCells = 16;
constexpr std::string_view kEraseToEnd = "\x1b[K";

bool CanRewriteLines(int descriptor) {
  const char* terminal = std::getenv("TERM");
  return isatty(descriptor) == 1 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

size_t Columns(int descriptor) {
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool Rewrite(int descriptor, std::string_view text) {
  const std::string line = fmt::format("\r{}{}", text, kEraseToEnd);
  return write(descriptor, line.data(), line.size()) > 0;
}

}  // namespace

ProgressLine::ProgressLine(int descriptor)
    : descriptor_(descriptor),
      on_terminal_(CanRewriteLines(descriptor)),
      next_draw_(Clock::now() + kFirstDelay) {}

bool ProgressLine::due() const { return on_terminal_ && Clock::now() >= next_draw_; }

void ProgressLine::Show(std::string_view text) {
  if (!due()) return;
  // No character takes more columns than bytes, and a line that wrapped could not be erased.
  visible_ = Rewrite(descriptor_, TruncateUtf8(Printable(text), Columns(descriptor_) - 1));
  next_draw_ = Clock::now() + kRedrawInterval;
}

void ProgressLine::Show(double fraction, std::string_view text) {
  if (!due()) return;
  const double done = fraction > 0 ? std::min(fraction, 1.0) : 0;
  const std::string bar(static_cast<size_t>(done * kBarCells), '#');
  Show(fmt::format("[{:<{}}] {:3}%  {}", bar, kBarCells, static_cast<int>(done * 100), text));
}

void ProgressLine::Clear() {
  if (visible_) Rewrite(descriptor_, "");
  visible_ = false;
}

}  // namespace trihit
