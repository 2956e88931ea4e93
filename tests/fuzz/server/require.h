#pragma once

#include <cstdio>
#include <cstdlib>

namespace trihit::testing {

// A fuzz target's assertion, which holds in every kind of build.
inline void Require(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "not true: %s\n", claim);
  std::abort();
}

}  // namespace trihit::testing
