#ifndef TRIHIT_CLIENT_LIBRARY_REQUESTS_IN_FLIGHT_H_
#define TRIHIT_CLIENT_LIBRARY_REQUESTS_IN_FLIGHT_H_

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

  // Counts one more request in flight, unless there is no room.
  Status AcquireSlot();
  void ReleaseSlot() { --used_slots_; }

  // Buffers, used ones if there are any.
  std::unique_ptr<Exchange> TakeExchange();
  void ReturnExchange(std::unique_ptr<Exchange> exchange);

  // Why no server is connected; OK while one is.
  Status outage() const;
  void set_outage(Status outage);

  // A debt is a request that has not ended, or a callback that has not returned. Each is owed
  // before the one that it follows from is settled, so the count never passes through 0 in between.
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

#endif  // TRIHIT_CLIENT_LIBRARY_REQUESTS_IN_FLIGHT_H_
