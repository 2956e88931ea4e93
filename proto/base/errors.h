// Helpers that make a Status or pass one on.

#pragma once

#include <fmt/format.h>

#include <utility>

#include "trihit/status.h"

// The expression must be a Status. For a StatusOr, pass `x.status()`.
#define TRIHIT_RETURN_IF_ERROR(expression)                                      \
  do {                                                                          \
    if (::trihit::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

// Declares or assigns `target` from a StatusOr, or returns its failure. It is several statements.
#define TRIHIT_ASSIGN_OR_RETURN(target, ...) \
  TRIHIT_ASSIGN_THROUGH(TRIHIT_JOIN(value_or_failure_, __COUNTER__), target, __VA_ARGS__)
#define TRIHIT_ASSIGN_THROUGH(holder, target, ...) \
  auto holder = (__VA_ARGS__);                     \
  if (!(holder).ok()) return (holder).status();    \
  target = *std::move(holder)  // NOLINT(bugprone-macro-parentheses): it may be a declaration.
#define TRIHIT_JOIN(a, b) TRIHIT_JOIN_EXPANDED(a, b)
#define TRIHIT_JOIN_EXPANDED(a, b) a##b

namespace trihit {

template <typename... Args>
Status MakeError(StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return {code, fmt::format(format, std::forward<Args>(args)...)};
}

template <typename... Args>
Status InvalidArgument(fmt::format_string<Args...> format, Args&&... args) {
  return MakeError(StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// Turns a failure's message into "context: message". Success is returned unchanged.
inline Status WithContext(std::string_view context, const Status& status) {
  return status.ok() ? status : MakeError(status.code(), "{}: {}", context, status.message());
}

}  // namespace trihit
