// OBJ has no up axis and no list of groups, so trihit writes them as comments:
//
//   # trihit up z
//   # trihit group door%231
//
// Groups are listed in order. In their names, here and after `o`, %XX stands for a byte.

#ifndef TRIHIT_CLIENT_FORMATS_MESH_OBJ_NOTES_H_
#define TRIHIT_CLIENT_FORMATS_MESH_OBJ_NOTES_H_

#include <string_view>

namespace trihit::formats {

inline constexpr std::string_view kObjUpNote = "# trihit up ";
inline constexpr std::string_view kObjGroupNote = "# trihit group ";

}  // namespace trihit::formats

#endif  // TRIHIT_CLIENT_FORMATS_MESH_OBJ_NOTES_H_
