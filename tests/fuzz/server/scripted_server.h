#ifndef TRIHIT_TESTS_FUZZ_SERVER_SCRIPTED_SERVER_H_
#define TRIHIT_TESTS_FUZZ_SERVER_SCRIPTED_SERVER_H_

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/handlers.h"

namespace trihit::testing {

// The real handlers and store, with a script in place of the network. Use it from one thread.
class ScriptedServer {
 public:
  struct Outcome {
    Status status;
    std::vector<std::string> responses;
  };

  ScriptedServer();

  MeshStore& store() { return *store_; }

  // Makes a call that sends `messages`, and waits for its end.
  Outcome Run(Handler (*handler)(Call&, Service&), const std::vector<std::string_view>& messages);

 private:
  Settings settings_;
  std::unique_ptr<MeshStore> store_;
  Service service_;
};

}  // namespace trihit::testing

#endif  // TRIHIT_TESTS_FUZZ_SERVER_SCRIPTED_SERVER_H_
