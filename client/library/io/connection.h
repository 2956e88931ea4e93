#pragma once

#include <memory>
#include <string>

#include "client/library/io/clock.h"
#include "client/library/replicas/addresses.h"
#include "trihit/client.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

namespace trihit::internal {

// A channel to one replica, which connects at its first call.
struct Connection {
  // Adds the token and the deadline.
  void Prepare(grpc::ClientContext& context, TimePoint deadline) const;

  std::shared_ptr<grpc::Channel> channel;
  // Empty if there is no token.
  std::string authorization;
};

// Makes connections with one client's credentials. Any thread may use it.
class Dialer {
 public:
  // Checks the credentials.
  static StatusOr<std::shared_ptr<const Dialer>> Create(const ClientOptions& options);

  // These lack ClientOptions::io_thread, which the dialer must not keep alive.
  const ClientOptions& options() const { return options_; }

  // Reads the credentials' files, and waits for nothing else.
  StatusOr<Connection> Dial(const Endpoint& endpoint) const;

 private:
  explicit Dialer(ClientOptions options);

  StatusOr<std::string> Authorization() const;

  ClientOptions options_;
};

// Converts a call's status, and rewords gRPC's connection errors to say what to check.
Status Explain(const grpc::Status& status);

}  // namespace trihit::internal
