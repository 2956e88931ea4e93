#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/handlers.h"

namespace trihit::testing {

// The real handlers and store, with a script in place of the network.
class ScriptedServer {
 public:
  struct Outcome {
    Status status;
    std::vector<std::string> responses;
  };

  explicit ScriptedServer(int threads = 1, const StoreOptions& store = {.max_memory = 64 << 20});

  MeshStore& store() { return *store_; }
  Service& service() { return service_; }

  // Makes a call that sends `messages`, and acts as query thread number `thread` until it ends.
  // Threads that run at once must have different numbers.
  Outcome Run(Handler (*handler)(Call&, Service&), const std::vector<std::string_view>& messages,
              int thread = 0);

 private:
  Settings settings_;
  std::unique_ptr<MeshStore> store_;
  Service service_;
};

}  // namespace trihit::testing
