// Converts text from the encodings of mesh files and tables to UTF-8.

#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/formats/input.h"

namespace trihit::formats {

inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// If `raw` holds UTF-16 or UTF-32, with or without a byte-order mark, returns an input with the
// same text in UTF-8. `raw` must outlive that input.
std::optional<Input> DecodeWideText(Input& raw);

// Returns `text` unchanged if it is UTF-8. Otherwise converts it from Windows-1252, which Excel and
// old exporters write. That ends the process if the C library was installed without its converters.
std::string ToUtf8(std::string_view text);

// Returns the code points of ToUtf8(text).
std::u32string CodePoints(std::string_view text);

// Turns each %XX into its byte.
std::string PercentDecode(std::string_view text);

}  // namespace trihit::formats
