#include "tests/bench/service/served.h"

namespace trihit::bench {

Served::Served(const Mesh& mesh, int threads)
    : server({"--threads", std::to_string(threads), "--log-level", "warn"}),
      client(*Client::Create({.servers = server.address()})) {
  client.PutMesh(kMeshName, mesh).status().CheckOk();
  client.Connect(testing::kPatience).CheckOk();
}

Response Served::Run(std::span<const MeshQuery> request) const {
  Response response = client.Run(request, testing::kPatience);
  for (const StatusOr<Result>& result : response.results) result.status().CheckOk();
  return response;
}

Result Served::Run(const Query& query) const {
  return *client.Run(kMeshName, query, testing::kPatience);
}

}  // namespace trihit::bench
