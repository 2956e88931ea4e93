// Parses ClientOptions::servers, and resolves it to the replicas that gRPC can dial.

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "trihit/status.h"

namespace trihit::internal {

// One replica.
struct Endpoint {
  // For people, such as "10.0.0.7:7341".
  std::string address;
  // For gRPC, such as "ipv4:10.0.0.7:7341".
  std::string target;
  // The host as the user wrote it, which the server's certificate must name.
  std::string host;
};

// One entry of ClientOptions::servers.
struct Address {
  std::string host;
  std::string port;
  // Absent if `host` is a name, which has to be looked up.
  std::optional<Endpoint> endpoint;

  std::string ToString() const { return endpoint ? endpoint->address : host + ":" + port; }
};

StatusOr<std::vector<Address>> ParseAddresses(std::string_view servers);

// The replicas behind `address`, in a stable order. For a name, this blocks on DNS.
StatusOr<std::vector<Endpoint>> Resolve(const Address& address);

// Replaces each name by its replicas, and drops repeats. A name that cannot be looked up stays.
struct Replica {
  Address address;
  // Not OK if `address` has no endpoint.
  Status lookup;
};
std::vector<Replica> FindReplicas(const std::vector<Address>& addresses);

}  // namespace trihit::internal
