// Users' text and sizes, made fit for a message.

#ifndef TRIHIT_PROTO_BASE_TEXT_H_
#define TRIHIT_PROTO_BASE_TEXT_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace trihit {

bool IsValidUtf8(std::string_view text);

// The longest start of `text` that has at most `max_bytes` and splits no character.
std::string_view TruncateUtf8(std::string_view text, size_t max_bytes);

// `text` with control characters, direction overrides and broken UTF-8 written as \xNN, so that it
// can neither steer a terminal nor forge a log line.
std::string Printable(std::string_view text);

// Printable(text) in double quotes, cut to a length that suits an error message.
std::string Quoted(std::string_view text);

// Such as "1.5 MiB".
std::string FormatBytes(uint64_t bytes);

}  // namespace trihit

#endif  // TRIHIT_PROTO_BASE_TEXT_H_
