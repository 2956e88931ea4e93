#pragma once

#include <memory>
#include <string>

#include "server/service/settings.h"
#include "server/store/mesh_store.h"
#include "trihit/status.h"

namespace trihit {

// Serves a store over gRPC. `settings` and `store` must outlive it.
class Server {
 public:
  // Keeps gRPC running until the process ends. Its shutdown would wait for good for any thread that
  // it has failed to start.
  static void StartGrpc();

  // Checks the tokens and TLS files and binds the addresses, so that a mistake shows before the
  // meshes are loaded. Connections are refused until Start.
  static StatusOr<std::unique_ptr<Server>> Create(const Settings& settings, MeshStore& store);

  // Drains: health turns NOT_SERVING, streams end with UNAVAILABLE between requests, and what is
  // still under way after 3.5 s is cancelled.
  virtual ~Server() = default;

  virtual Status Start() = 0;

  // These show the ports that were picked. The second is empty without metrics.
  virtual std::string address() const = 0;
  virtual std::string metrics_address() const = 0;
};

}  // namespace trihit
