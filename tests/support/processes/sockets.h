// Talking to a test's own server without gRPC.

#pragma once

#include <string>

#include "server/store/file_lock.h"
#include "tests/support/processes/server_process.h"

namespace trihit::testing {

// Connects to the port of `address` on 127.0.0.1.
Descriptor ConnectTcp(const std::string& address);

// A loopback port that a server can listen on, and that no other test is given meanwhile, even
// while that server is down.
class ReservedPort {
 public:
  ReservedPort();

  const std::string& address() const { return address_; }

 private:
  Descriptor socket_;
  std::string address_;
};

// The value of a sample such as `trihit_points_total{kind="ground"}`, or -1 if there is none.
double Metric(const ServerProcess& server, const std::string& sample);

}  // namespace trihit::testing
