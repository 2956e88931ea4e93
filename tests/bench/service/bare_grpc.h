// Plain gRPC with trihit's settings and message sizes. No round trip to trihitd can be faster.

#pragma once

#include <memory>
#include <string>

#include "trihit/client.h"

namespace trihit::bench {

// Debian's Abseil has deadlock detection on, which slows gRPC's locks. trihitd turns it off too.
void TurnOffDeadlockDetection();

// Makes bench_service call ServeEcho(), so that the echo has a process of its own, as trihitd has.
inline constexpr const char* kEchoFlag = "--echo";

// Answers each message of one stream with the same bytes, those of a Locate result for `points`,
// without parsing it. Prints its address, and exits when that stream ends.
[[noreturn]] void ServeEcho(int points);

// Makes blocking round trips on one stream of the generated stub, and reuses its messages.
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
