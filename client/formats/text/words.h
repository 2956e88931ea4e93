// Splits a line into words.

#pragma once

#include <algorithm>
#include <string_view>

#include "proto/base/ascii.h"

namespace trihit::formats {

// Whether `word` is `lower`, in any letter case.
inline bool IsKeyword(std::string_view word, std::string_view lower) {
  return std::ranges::equal(word, lower, [](char a, char b) { return ToLower(a) == b; });
}

// Removes and returns the first word of `text`, which is empty if there is none.
inline std::string_view TakeWord(std::string_view& text) {
  SkipSpace(text);
  size_t length = 0;
  while (length < text.size() && !IsSpace(text[length])) ++length;
  const std::string_view word(text.data(), length);
  text.remove_prefix(length);
  return word;
}

}  // namespace trihit::formats
