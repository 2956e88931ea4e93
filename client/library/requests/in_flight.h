#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "proto/base/mutex.h"
#include "trihit/status.h"

namespace trihit::internal {

class Exchange;

// What a client shares with its calls, which may outlive it. Any thread may use it.
class InFlight {
 public:
  explicit InFlight(size_t max_in_flight);
  ~InFlight();

  size_t max_in_flight() const { return max_in_flight_; }

  // Each request in flight holds one of max_in_flight() slots. Fails if none is free.
  Status AcquireSlot();
  void ReleaseSlot() { --used_slots_; }

  // Recycles the buffers of requests that have ended.
  std::unique_ptr<Exchange> TakeExchange();
  void ReturnExchange(std::unique_ptr<Exchange> exchange);

  // Why no server is connected; OK while one is.
  Status outage() const;
  void set_outage(Status outage);

  // Counts the requests that have not ended and the callbacks that have not returned. A callback is
  // counted before its request is released, so ~Client cannot see 0 while work remains.
  void AcquirePending() { ++pending_count_; }
  void ReleasePending() { --pending_count_; }
  size_t pending_count() const { return pending_count_; }

 private:
  const size_t max_in_flight_;
  std::atomic<size_t> used_slots_ = 0;
  std::atomic<size_t> pending_count_ = 0;

  mutable Mutex mutex_;
  std::vector<std::unique_ptr<Exchange>> spare_exchanges_ TRIHIT_GUARDED_BY(mutex_);
  Status outage_ TRIHIT_GUARDED_BY(mutex_);
};

}  // namespace trihit::internal
