#include "client/formats/text/encoding.h"

#include <bit>
#include <charconv>
#include <cstdint>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit {
namespace {

constexpr char32_t kReplacement = 0xFFFD;
constexpr size_t kMaxCharacterBytes = 4;

struct WideEncoding {
  size_t unit_bytes;
  bool big_endian;

  char32_t FirstUnit(std::string_view bytes) const {
    char32_t unit = 0;
    for (size_t i = 0; i < unit_bytes; ++i) {
      unit = unit << 8 | static_cast<uint8_t>(bytes[big_endian ? i : unit_bytes - 1 - i]);
    }
    return unit;
  }
};

void AppendUtf8(char32_t code, std::string& text) {
  if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) code = kReplacement;
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(tail == 0 ? code : (0xFF80 >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3F));
}

// Reads from `raw` only while it has nothing to return, so that a typed line is not held back.
StatusOr<size_t> Decode(Input& raw, WideEncoding encoding, std::span<char> into) {
  const size_t unit = encoding.unit_bytes;
  std::string text;
  while (text.size() + kMaxCharacterBytes <= into.size() &&
         (text.empty() || raw.window().size() >= unit) && raw.Peek(unit).size() == unit) {
    char32_t code = encoding.FirstUnit(raw.window());
    raw.Skip(unit);
    if (code >= 0xD800 && code < 0xDC00 && raw.Peek(unit).size() == unit) {
      if (const char32_t low = encoding.FirstUnit(raw.window()); low >= 0xDC00 && low <= 0xDFFF) {
        code = 0x10000 + ((code - 0xD800) << 10) + (low - 0xDC00);
        raw.Skip(unit);
      }
    }
    AppendUtf8(code, text);
  }
  if (!text.empty()) return text.copy(into.data(), text.size());
  TRIHIT_RETURN_IF_ERROR(raw.status());
  if (raw.window().empty()) return size_t{0};
  return InvalidArgument("the file is cut off inside a UTF-{} character", 8 * unit);
}

}  // namespace

std::optional<Input> DecodeWideText(Input& raw) {
  const std::string_view start = raw.Peek(4);
  if (start.size() < 2) return std::nullopt;
  for (const WideEncoding encoding : {WideEncoding{4, false}, {4, true}, {2, false}, {2, true}}) {
    if (start.size() < encoding.unit_bytes) continue;
    if (const char32_t first = encoding.FirstUnit(start);
        first == 0xFEFF || (first >= '\t' && first < 0x7F)) {
      return Input([&raw, encoding](std::span<char> into) { return Decode(raw, encoding, into); });
    }
  }
  return std::nullopt;
}

std::string ToUtf8(std::string_view text) {
  if (IsValidUtf8(text)) return std::string(text);
  // Bytes 0x80 to 0x9F; every other byte is its own code point.
  constexpr std::u16string_view kWindows1252 = u"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";
  static_assert(kWindows1252.size() == 32);
  std::string converted;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    AppendUtf8(byte >= 0x80 && byte < 0xA0 ? kWindows1252[byte - 0x80] : byte, converted);
  }
  return converted;
}

std::u32string CodePoints(std::string_view text) {
  std::u32string codes;
  for (const char c : ToUtf8(text)) {
    const auto byte = static_cast<uint8_t>(c);
    const int marks = std::countl_one(byte);
    if (marks != 1) codes += U'\0';
    codes.back() = codes.back() << 6 | (byte & (0xFF >> (marks + 1)));
  }
  return codes;
}

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                         std::from_chars(&text[i + 1], &text[i] + 3, byte, 16).ptr == &text[i] + 3;
    decoded += escaped ? static_cast<char>(byte) : text[i];
    if (escaped) i += 2;
  }
  return decoded;
}

}  // namespace trihit
