#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/library/replicas/replica_pool.h"
#include "trihit/client.h"

namespace trihit {

struct IoThread::State {
  State() { loop->Start(); }
  ~State() { loop->Stop(); }

  const std::shared_ptr<internal::EventLoop> loop = std::make_shared<internal::EventLoop>();
};

struct Client::State {
  std::shared_ptr<internal::Call> Start(std::span<const MeshQuery> request,
                                        internal::Duration timeout, bool will_await) const;
  // Ends the calls in flight.
  void Close() const;

  const std::string servers;
  const std::vector<internal::Address> addresses;
  const std::shared_ptr<const internal::Dialer> dialer;
  const IoThread io_thread;
  const std::shared_ptr<internal::EventLoop> loop = io_thread.state_->loop;
  const std::shared_ptr<internal::InFlight> in_flight =
      std::make_shared<internal::InFlight>(dialer->options().max_in_flight);
  // Only the loop's driver may use what it points to.
  const std::shared_ptr<internal::ReplicaPool> pool =
      std::make_shared<internal::ReplicaPool>(*loop, in_flight, dialer, addresses);
};

}  // namespace trihit
