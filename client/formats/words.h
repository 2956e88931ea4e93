// Cutting a line into words.

#ifndef TRIHIT_CLIENT_FORMATS_WORDS_H_
#define TRIHIT_CLIENT_FORMATS_WORDS_H_

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace trihit {

constexpr bool IsSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr char ToLower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool IsLetter(char c) { return ToLower(c) >= 'a' && ToLower(c) <= 'z'; }

inline std::string ToLower(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = ToLower(c);
  return lower;
}

// Whether `word` is `lower`, in any letter case.
inline bool IsKeyword(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, [](char a, char b) { return ToLower(a) == b; });
}

inline void SkipSpace(std::string_view& text) {
  while (!text.empty() && IsSpace(text.front())) text.remove_prefix(1);
}

inline std::string_view Trim(std::string_view text) {
  SkipSpace(text);
  while (!text.empty() && IsSpace(text.back())) text.remove_suffix(1);
  return text;
}

// Removes the first word from `text`. Empty if there is none.
inline std::string_view TakeWord(std::string_view& text) {
  SkipSpace(text);
  size_t length = 0;
  while (length < text.size() && !IsSpace(text[length])) ++length;
  const std::string_view word(text.data(), length);
  text.remove_prefix(length);
  return word;
}

inline std::optional<int64_t> ParseInteger(std::string_view word) {
  int64_t value = 0;
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(word.data(), end, value);
  return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace trihit

#endif  // TRIHIT_CLIENT_FORMATS_WORDS_H_
