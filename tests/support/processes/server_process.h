#pragma once

#include <string>
#include <vector>

#include "tests/support/processes/process.h"

namespace trihit::testing {

// This build's trihitd, ready for calls once constructed. Unless `flags` say otherwise it listens
// on a free loopback port, drains without delay and gives a request a minute. To restart one at the
// same address, use a ReservedPort.
class ServerProcess : public Process {
 public:
  explicit ServerProcess(const std::vector<std::string>& flags = {},
                         const ProcessOptions& options = {});

  // Such as "127.0.0.1:40123".
  const std::string& address() const { return address_; }

  // Needs --metrics-listen.
  std::string metrics_address() const;

  // SIGTERM and SIGKILL. Each waits, and returns the exit status.
  int Stop();
  int Kill();

 private:
  std::string address_;
};

}  // namespace trihit::testing
