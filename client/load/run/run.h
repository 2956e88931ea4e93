// Puts one load on the servers, through the client library, as that many game servers would.

#pragma once

#include <functional>

#include "client/load/run/measurement.h"
#include "client/load/settings.h"
#include "trihit/client.h"
#include "trihit/status.h"

namespace trihit::load {

struct Progress {
  bool connecting = false;
  Duration time{0};  // Negative during the warm-up.
  double fraction = 0;
  TickCounts ticks;
  Duration p99{0};
};

// `carry_on` is asked many times a second, on the caller's thread. Once it says no, requests in
// flight get a moment to end, and what was measured until then is returned. Fails only if a client
// cannot connect.
StatusOr<Measurement> RunLoad(const ClientOptions& connection, const Workload& workload,
                              const Load& load,
                              const std::function<bool(const Progress&)>& carry_on);

}  // namespace trihit::load
