#include "proto/base/release.h"

namespace trihit {

std::string_view Release() { return TRIHIT_RELEASE; }

}  // namespace trihit
