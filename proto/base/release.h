#ifndef TRIHIT_PROTO_BASE_RELEASE_H_
#define TRIHIT_PROTO_BASE_RELEASE_H_

#include <string_view>

namespace trihit {

// Returns the release number, such as "0.1.0".
std::string_view Release();

}  // namespace trihit

#endif  // TRIHIT_PROTO_BASE_RELEASE_H_
