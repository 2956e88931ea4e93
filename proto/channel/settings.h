// The gRPC settings of both ends, side by side because each must suit the other: a server hangs up
// on a client that pings more often than it allows.

#pragma once

#include "trihit/status.h"

namespace grpc {
class ChannelArguments;
class ServerBuilder;
class Status;
}  // namespace grpc

namespace trihit {

// A channel with these has a connection of its own, ignores http_proxy, pings a quiet server, and
// tries to reconnect at least once a second.
grpc::ChannelArguments ClientChannelArguments();

void ApplyServerSettings(grpc::ServerBuilder& builder);

Status FromGrpcStatus(const grpc::Status& status);

// Cuts the text to kMaxErrorBytes.
grpc::Status ToGrpcStatus(const Status& status);

}  // namespace trihit
