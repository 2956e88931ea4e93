// The floor under the service: gRPC with trihit's settings and message sizes, and nothing else.

#ifndef TRIHIT_TESTS_BENCH_SERVICE_BARE_GRPC_H_
#define TRIHIT_TESTS_BENCH_SERVICE_BARE_GRPC_H_

#include <memory>
#include <string>

#include "trihit/client.h"

namespace trihit::bench {

// As trihitd does. Debian's Abseil has it on, which slows each of gRPC's locks.
void TurnOffDeadlockDetection();

// Makes bench_service call ServeEcho(), so that the echo has a process of its own, as trihitd has.
inline constexpr const char* kEchoFlag = "--echo";

// Answers each message of one stream with the same bytes, those of a Locate result for `points`,
// without parsing it. Prints its address, and exits when that stream ends.
[[noreturn]] void ServeEcho(int points);

// The generated blocking stub on one stream, with messages that it uses again.
class BareStub {
 public:
  // The client library spins too.
  enum class Wait { kSpin, kSleep };

  explicit BareStub(const std::string& address, Wait wait = Wait::kSpin);
  ~BareStub();

  // Fills in the request, sends it, and reads the response. Throws if that has too few answers.
  void RoundTrip(const MeshQuery& query);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace trihit::bench

#endif  // TRIHIT_TESTS_BENCH_SERVICE_BARE_GRPC_H_
