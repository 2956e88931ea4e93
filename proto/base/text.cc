#include "proto/base/text.h"

#include <fmt/format.h>
#include <utf8.h>

#include <cstdint>

namespace trihit {
namespace {

// This is long enough for any name of a mesh or a group.
constexpr size_t kMaxQuotedBytes = 128;

bool IsContinuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

// True for control characters, line separators and the marks that change the writing direction.
bool SteersDisplay(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool IsValidUtf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string_view TruncateUtf8(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && IsContinuation(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string Printable(std::string_view text) {
  std::string shown;
  const char* const end = text.data() + text.size();
  const char* invalid = text.data();
  for (const char* next = text.data(); next != end;) {
    if (invalid <= next) invalid = utf8::find_invalid(next, end);
    const char* const first = next;
    const bool escaped = first == invalid || SteersDisplay(utf8::unchecked::next(next));
    if (first == invalid) ++next;
    if (!escaped) {
      shown.append(first, next);
      continue;
    }
    for (const uint8_t byte : std::string_view(first, next))
      shown += fmt::format("\\x{:02x}", byte);
  }
  return shown;
}

std::string Quoted(std::string_view text) {
  const std::string shown = Printable(text.substr(0, kMaxQuotedBytes + 4));
  return fmt::format("\"{}{}\"", TruncateUtf8(shown, kMaxQuotedBytes),
                     shown.size() > kMaxQuotedBytes ? "..." : "");
}

std::string FormatBytes(uint64_t bytes) {
  auto amount = static_cast<double>(bytes);
  for (const std::string_view unit : {"B", "KiB", "MiB"}) {
    if (amount < 999.5) return fmt::format("{:.3g} {}", amount, unit);
    amount /= 1024;
  }
  return fmt::format("{:.1f} GiB", amount);
}

}  // namespace trihit
