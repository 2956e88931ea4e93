// Asking the standard gRPC health service, in plain bytes. Generated messages would collide with
// those of a game that links its own copy of health.proto.

#pragma once

#include <string_view>

namespace trihit {

// An empty request asks about the server as a whole. Neither call needs a token.
inline constexpr const char* kHealthCheckMethod = "/grpc.health.v1.Health/Check";
inline constexpr const char* kHealthWatchMethod = "/grpc.health.v1.Health/Watch";

// Whether these bytes of a HealthCheckResponse say SERVING: field 1, a varint, holding 1.
inline bool SaysServing(std::string_view response) { return response.starts_with("\x08\x01"); }

}  // namespace trihit
