// Helpers that make a Status or pass one on.

#ifndef TRIHIT_PROTO_BASE_ERRORS_H_
#define TRIHIT_PROTO_BASE_ERRORS_H_

#include <fmt/format.h>

#include <utility>

#include "trihit/status.h"

// The expression must be a Status. For a StatusOr, pass `x.status()`.
#define TRIHIT_RETURN_IF_ERROR(expression)                                      \
  do {                                                                          \
    if (::trihit::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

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

#endif  // TRIHIT_PROTO_BASE_ERRORS_H_
