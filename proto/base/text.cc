#include "proto/base/text.h"

#include <fmt/format.h>

#include <array>
#include <cstdint>

namespace trihit {
namespace {

// Enough for the longest name of a mesh or a group.
constexpr size_t kMaxQuotedBytes = 128;

struct Character {
  char32_t code = 0;
  size_t bytes = 0;  // 0 for broken UTF-8.
};

bool IsContinuation(char byte) { return (static_cast<uint8_t>(byte) & 0xC0) == 0x80; }

Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const size_t bytes = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < bytes) return {};
  char32_t code = lead & (0x7F >> bytes);
  for (size_t i = 1; i < bytes; ++i) {
    if (!IsContinuation(text[i])) return {};
    code = code << 6 | (text[i] & 0x3F);
  }
  static constexpr std::array<char32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  if (code < kSmallest[bytes] || code > 0x10FFFF || surrogate) return {};
  return {code, bytes};
}

bool SteersDisplay(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

bool IsValidUtf8(std::string_view text) {
  while (!text.empty()) {
    const size_t bytes = FirstCharacter(text).bytes;
    if (bytes == 0) return false;
    text.remove_prefix(bytes);
  }
  return true;
}

std::string_view TruncateUtf8(std::string_view text, size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  while (max_bytes > 0 && IsContinuation(text[max_bytes])) --max_bytes;
  return text.substr(0, max_bytes);
}

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character first = FirstCharacter(text);
    const bool escaped = first.bytes == 0 || SteersDisplay(first.code);
    const size_t bytes = escaped ? 1 : first.bytes;
    if (escaped) {
      shown += fmt::format("\\x{:02x}", static_cast<uint8_t>(text[0]));
    } else {
      shown += text.substr(0, bytes);
    }
    text.remove_prefix(bytes);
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
