// Connects to servers, and reports their failures in words that say what to do next.

#pragma once

#include <future>
#include <optional>
#include <span>
#include <vector>

#include "client/cli/arguments.h"
#include "client/common/served_scene.h"
#include "trihit/client.h"

namespace trihit::cli {

// Calls ReportFailure, with a hint for a server that is not running or wants a token.
int ReportServerFailure(const Status& failure);

struct ServedMesh {
  Client client;
  // For a scene, this is its Summary.
  MeshInfo info;
  std::optional<ServedScene> scene = {};
};

// Finds the mesh or the scene that the arguments name, and checks the filter against it.
StatusOr<ServedMesh> FindMesh(const Arguments& arguments);

StatusOr<std::vector<Client>> FindReplicas(const ClientOptions& options);

// Returns the result of `call` for each replica. The calls run concurrently, so that the waits for
// silent replicas overlap.
template <typename Call>
auto CallEach(std::span<const Client> replicas, const Call& call) {
  std::vector<std::future<decltype(call(replicas[0]))>> calls;
  for (const Client& replica : replicas) {
    calls.push_back(std::async(std::launch::async, [&call, &replica] { return call(replica); }));
  }
  std::vector<decltype(call(replicas[0]))> results;
  results.reserve(calls.size());
  for (auto& pending : calls) results.push_back(pending.get());
  return results;
}

// Reports each failure with its replica's address, and returns the exit status.
int ReportReplicas(std::span<const Client> replicas, std::span<const Status> outcomes);

}  // namespace trihit::cli
