#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/library/io/event_loop.h"
#include "client/library/requests/in_flight.h"
#include "proto/base/mutex.h"
#include "trihit/client.h"

namespace trihit::internal {

// One request, from Submit to its end, shared by its owner and the loop's driver.
//
// Either of them may end it, and the first wins: the owner ends it at the deadline, so that a busy
// driver cannot make it late. The driver may then still be filling in answers, which is why a
// failure has a Response of its own.
class Call : public std::enable_shared_from_this<Call> {
 public:
  using Callback = std::function<void(Response&)>;

  // Why it has not ended, though it has been answered.
  struct History {
    // The addresses of the replicas that have declined it.
    std::vector<std::string> declined_by;
    // After this, the answer so far is better than waiting for a replica that is not ready.
    TimePoint waits_until = {};
    // Not OK if one of them did so for its load.
    Status refusal;
  };

  Call(std::shared_ptr<EventLoop> loop, std::shared_ptr<InFlight> in_flight, Duration timeout);
  ~Call();

  // The owner calls these.

  // Copies the request and has the driver run `send`, or ends the call if no slot is free. If it
  // throws, nothing is left in flight.
  void Start(std::span<const MeshQuery> request, Task send, bool will_await);
  bool Poll();
  bool WaitUntil(TimePoint time);
  void OnDone(Callback callback);
  // Valid once the call has ended.
  Response& response();

  // The driver calls these.

  TimePoint deadline() const { return deadline_; }
  bool ended() const { return claimed_.load(); }
  Exchange& exchange() { return *exchange_; }
  History& history() { return history_; }
  // From now on, the call ends at its deadline unless Finish() comes first.
  void WatchDeadline();
  // With OK, the exchange's response is the answer.
  void Finish(const Status& status);

 private:
  void Expire();
  void End(const Status& status);
  void SetFailure(const Status& status);
  void PostCallback(Callback callback);

  const std::shared_ptr<EventLoop> loop_;
  const std::shared_ptr<InFlight> in_flight_;
  const Duration timeout_;
  const TimePoint deadline_;
  size_t query_count_ = 0;
  // Null if the call was refused.
  std::unique_ptr<Exchange> exchange_;
  std::optional<EventLoop::Timers::iterator> timer_;
  History history_;

  std::atomic<bool> claimed_ = false;
  Response failure_;
  Event end_;

  Mutex callback_mutex_;
  Callback callback_ TRIHIT_GUARDED_BY(callback_mutex_);
  bool too_late_for_callback_ TRIHIT_GUARDED_BY(callback_mutex_) = false;
};

}  // namespace trihit::internal
