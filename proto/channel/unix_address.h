#pragma once

#include <sys/un.h>

#include "proto/base/errors.h"

namespace trihit {

inline constexpr std::string_view kUnixPrefix = "unix:";

// Returns the path in unix:PATH or unix:///PATH. `address` must start with kUnixPrefix.
inline StatusOr<std::string> UnixSocketPath(std::string_view address) {
  std::string_view path = address.substr(kUnixPrefix.size());
  if (path.starts_with("///")) path.remove_prefix(2);
  constexpr size_t kMaxBytes = sizeof(sockaddr_un::sun_path) - 1;
  if (!path.empty() && path.size() <= kMaxBytes) return std::string(path);
  return InvalidArgument("a socket's path has 1 to {} bytes", kMaxBytes);
}

}  // namespace trihit
