#pragma once

#include <string>

#include "server/service/service.h"
#include "server/transport/routes.h"
#include "server/transport/server_tls.h"

namespace trihit {

// Sums the counters, and returns them in Prometheus's text format. `tls` may be null.
std::string ScrapeMetrics(const Service& service, const Routes& routes, ServerTls* tls);

}  // namespace trihit
