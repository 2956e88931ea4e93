#pragma once

#include <span>

#include "tests/support/processes/server_process.h"
#include "trihit/client.h"

namespace trihit::bench {

inline constexpr const char* kMeshName = "mesh";

// A server with one mesh, and a connected client.
struct Served {
  explicit Served(const Mesh& mesh, int threads = 1);

  // These make one blocking round trip, and end the process unless every query is answered.
  Response Run(std::span<const MeshQuery> request) const;
  Result Run(const Query& query) const;

  testing::ServerProcess server;
  Client client;
};

}  // namespace trihit::bench
