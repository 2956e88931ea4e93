// Prepares users' text and sizes for use in messages.

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace trihit {

bool IsValidUtf8(std::string_view text);

// Returns the longest prefix of `text` that has at most `max_bytes` and splits no character.
std::string_view TruncateUtf8(std::string_view text, size_t max_bytes);

// Writes control characters, direction overrides and invalid UTF-8 as \xNN, so that the text can
// neither control a terminal nor forge a log line.
std::string Printable(std::string_view text);

// Returns Printable(text) in double quotes, cut to a length that suits an error message.
std::string Quoted(std::string_view text);

// Returns a size such as "1.5 MiB".
std::string FormatBytes(uint64_t bytes);

// Lists words as a sentence does, such as "a, b or c".
template <typename Word>
std::string JoinWords(const std::vector<Word>& words, std::string_view conjunction) {
  std::string text;
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0) text += i + 1 < words.size() ? ", " : " " + std::string(conjunction) + " ";
    text += words[i];
  }
  return text;
}

}  // namespace trihit
