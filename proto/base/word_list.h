#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace trihit {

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
