// OBJ has no up axis and no list of groups, so trihit writes them as comments:
//
//   # trihit up z
//   # trihit group door%231
//
// Groups are listed in order. In their names, here and after `o`, %XX stands for a byte.

#pragma once

#include <string_view>

namespace trihit::formats {

inline constexpr std::string_view kObjUpNote = "# trihit up ";
inline constexpr std::string_view kObjGroupNote = "# trihit group ";

}  // namespace trihit::formats
