#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "proto/base/ascii.h"

namespace trihit {

// Splits at commas, trims each item, and leaves out the empty ones.
inline std::vector<std::string_view> SplitList(std::string_view text) {
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    if (!Trim(item).empty()) items.push_back(Trim(item));
  }
  return items;
}

}  // namespace trihit
