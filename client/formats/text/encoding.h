// Turning the encodings that people save text in into UTF-8.

#ifndef TRIHIT_CLIENT_FORMATS_TEXT_ENCODING_H_
#define TRIHIT_CLIENT_FORMATS_TEXT_ENCODING_H_

#include <optional>
#include <string>
#include <string_view>

#include "client/formats/input.h"

namespace trihit::formats {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// If `raw` holds UTF-16 or UTF-32, with or without a byte-order mark, the same text as UTF-8. `raw`
// must outlive it.
std::optional<Input> DecodeWideText(Input& raw);

// `text` itself if it is UTF-8; otherwise read as Windows-1252, as Excel and old exporters write.
std::string ToUtf8(std::string_view text);

// The characters of ToUtf8(text).
std::u32string CodePoints(std::string_view text);

// Turns each %XX into its byte.
std::string PercentDecode(std::string_view text);

}  // namespace trihit::formats

#endif  // TRIHIT_CLIENT_FORMATS_TEXT_ENCODING_H_
