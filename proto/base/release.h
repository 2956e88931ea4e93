#pragma once

#include <string_view>

namespace trihit {

// Returns the release number, such as "0.1.0".
std::string_view Release();

}  // namespace trihit
