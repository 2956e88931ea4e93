#pragma once

#include <memory>
#include <string>

#include "server/service/service.h"
#include "server/transport/routes.h"
#include "trihit/status.h"

namespace prometheus {
class Collectable;
class Exposer;
}  // namespace prometheus

namespace trihit {

// Serves /metrics for Prometheus. Its own threads sum the counters at each scrape.
class MetricsEndpoint {
 public:
  static StatusOr<std::unique_ptr<MetricsEndpoint>> Start(const Service& service,
                                                          const Routes& routes);
  ~MetricsEndpoint();

  // It shows the port that was picked.
  const std::string& address() const { return address_; }

 private:
  MetricsEndpoint() = default;

  std::string address_;
  std::shared_ptr<prometheus::Collectable> collector_;
  std::unique_ptr<prometheus::Exposer> exposer_;
};

}  // namespace trihit
