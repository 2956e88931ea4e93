#include "client/formats/text/encoding.h"

#include <iconv.h>
#include <utf8.h>

#include <charconv>
#include <cstdint>

#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::formats {
namespace {

// Converts the front of `bytes` to UTF-8, removes it, and returns how much of `into` is filled.
// Stops before a character that is invalid, is incomplete or does not fit.
StatusOr<size_t> Convert(const char* encoding, std::string_view& bytes, std::span<char> into) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<intptr_t>(converter) == -1) {
    return MakeError(StatusCode::kUnimplemented,
                     "this system's iconv cannot read {}; save the file as UTF-8", encoding);
  }
  char* in = const_cast<char*>(bytes.data());
  char* out = into.data();
  size_t in_left = bytes.size();
  size_t out_left = into.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  bytes = {in, in_left};
  return into.size() - out_left;
}

struct WideEncoding {
  const char* name;
  size_t unit_bytes;
  bool big_endian;

  // The next code unit, or 0 at the end.
  char32_t Peek(Input& raw) const {
    const std::string_view bytes = raw.Peek(unit_bytes);
    char32_t unit = 0;
    for (size_t i = 0; i < unit_bytes && bytes.size() == unit_bytes; ++i) {
      unit = unit << 8 | static_cast<uint8_t>(bytes[big_endian ? i : unit_bytes - 1 - i]);
    }
    return unit;
  }

  // Takes the character at which iconv stopped. That is a surrogate pair that is split between two
  // reads or stored in UTF-32, or else an invalid unit, which becomes U+FFFD.
  char32_t TakeRefused(Input& raw) const {
    const char32_t high = Peek(raw) - 0xD800;
    raw.Skip(unit_bytes);
    const char32_t low = high < 0x400 ? Peek(raw) - 0xDC00 : 0x400;
    if (low >= 0x400) return 0xFFFD;
    raw.Skip(unit_bytes);
    return 0x10000 + (high << 10) + low;
  }

  // Waits for `raw` only while there is nothing to return, so that a typed line is not held back.
  StatusOr<size_t> Decode(Input& raw, std::span<char> into) const {
    if (raw.Peek(unit_bytes).size() < unit_bytes) {
      TRIHIT_RETURN_IF_ERROR(raw.status());
      if (raw.window().empty()) return size_t{0};
      return InvalidArgument("the file is cut off inside a UTF-{} character", 8 * unit_bytes);
    }
    std::string_view rest = raw.window();
    StatusOr<size_t> filled = Convert(name, rest, into);
    raw.Skip(raw.window().size() - rest.size());
    if (!filled.ok() || *filled > 0) return filled;
    return static_cast<size_t>(utf8::append(TakeRefused(raw), into.data()) - into.data());
  }
};

}  // namespace

// A mesh's version covers its group names, so a file must always decode to the same text. That
// rules out detectors such as uchardet, which guess from statistics. Every format here starts with
// ASCII, so its first code unit shows the encoding for certain.
std::optional<Input> DecodeWideText(Input& raw) {
  for (const WideEncoding encoding : {WideEncoding{"UTF-32LE", 4, false},
                                      {"UTF-32BE", 4, true},
                                      {"UTF-16LE", 2, false},
                                      {"UTF-16BE", 2, true}}) {
    const char32_t first = encoding.Peek(raw);
    if (first == 0xFEFF || (first >= '\t' && first < 0x7F)) {
      return Input([&raw, encoding](std::span<char> into) { return encoding.Decode(raw, into); });
    }
  }
  return std::nullopt;
}

std::string ToUtf8(std::string_view text) {
  if (IsValidUtf8(text)) return std::string(text);
  std::string converted(3 * text.size(), '\0');
  char* end = converted.data();
  while (true) {
    end += *Convert("WINDOWS-1252", text, {end, 3 * text.size()});
    if (text.empty()) return {converted.data(), end};
    // iconv refuses the five unassigned bytes. Windows reads each as the code point of its value.
    end = utf8::append(static_cast<uint8_t>(text[0]), end);
    text.remove_prefix(1);
  }
}

std::u32string CodePoints(std::string_view text) { return utf8::utf8to32(ToUtf8(text)); }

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

}  // namespace trihit::formats
