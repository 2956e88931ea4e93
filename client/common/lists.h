#ifndef TRIHIT_CLIENT_COMMON_LISTS_H_
#define TRIHIT_CLIENT_COMMON_LISTS_H_

#include <algorithm>
#include <string_view>
#include <vector>

namespace trihit {

// The items between commas, without the blanks around them. Empty items are left out.
inline std::vector<std::string_view> SplitList(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  std::vector<std::string_view> items;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find(','));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    if (const size_t first = item.find_first_not_of(kBlanks); first != std::string_view::npos) {
      items.push_back(item.substr(first, item.find_last_not_of(kBlanks) - first + 1));
    }
  }
  return items;
}

}  // namespace trihit

#endif  // TRIHIT_CLIENT_COMMON_LISTS_H_
