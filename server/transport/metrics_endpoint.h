#pragma once

#include <functional>
#include <memory>
#include <string>

#include "trihit/status.h"

namespace trihit {

// Serves /metrics over HTTP, on threads of its own.
class MetricsEndpoint {
 public:
  static StatusOr<std::unique_ptr<MetricsEndpoint>> Start(const std::string& address,
                                                          std::function<std::string()> scrape);
  // Waits for a call of `scrape` that is under way, but for no client.
  ~MetricsEndpoint();

  // It shows the port that was picked.
  const std::string& address() const { return address_; }

 private:
  struct State;

  MetricsEndpoint() = default;

  std::string address_;
  std::shared_ptr<State> state_;
};

}  // namespace trihit
