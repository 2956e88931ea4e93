#pragma once

#include <string_view>
#include <vector>

#include "client/library/io/connection.h"

namespace trihit::internal {

// One replica's MeshService and health, over a connection of its own. Every call blocks.
class MeshService {
 public:
  // Gives up at `connect_deadline`. If the replica refuses, the first call says why.
  static StatusOr<MeshService> Connect(const Dialer& dialer, const Endpoint& endpoint,
                                       TimePoint connect_deadline, TimePoint calls_deadline);

  StatusOr<MeshInfo> Put(std::string_view name, const Mesh& mesh, const PutOptions& options) const;
  Status Delete(std::string_view name) const;
  StatusOr<MeshInfo> Get(std::string_view name) const;
  StatusOr<std::vector<MeshInfo>> List() const;
  StatusOr<Mesh> Download(std::string_view name) const;
  StatusOr<ServerInfo> GetServerInfo() const;
  Status CheckHealth() const;

 private:
  MeshService(Connection connection, TimePoint deadline);

  // Calls `method` of the generated stub.
  template <typename Method, typename Request, typename Reply>
  Status Ask(Method method, const Request& request, Reply& reply) const;

  Connection connection_;
  TimePoint deadline_;
};

}  // namespace trihit::internal
