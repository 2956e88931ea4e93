#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "client/library/replicas/dispatcher.h"

namespace trihit::internal {

// One client's replicas, and the calls that wait for one of them. For the loop's driver alone.
class ReplicaPool : public std::enable_shared_from_this<ReplicaPool> {
 public:
  // Does nothing until the first call.
  ReplicaPool(EventLoop& loop, std::shared_ptr<InFlight> in_flight,
              std::shared_ptr<const Dialer> dialer, const std::vector<Address>& addresses);

  void Enqueue(std::shared_ptr<Call> call);

  // Ends every call, now and later, with kCancelled.
  void Close();

 private:
  // An address, and the replicas that it last stood for.
  struct Source {
    Address address;
    std::vector<Endpoint> endpoints;
    Status lookup;
    // kNever while a lookup is under way, and for an address that needs none.
    TimePoint next_lookup;
  };

  // Dispatches calls, and checks links, lookups and timers. It runs after every change.
  void Update();
  void LookUp(size_t source);
  void OnLookedUp(size_t source, const StatusOr<std::vector<Endpoint>>& endpoints);
  void MatchMembersToSources();
  void ReportOutage();
  void UpdateBy(TimePoint time);

  EventLoop& loop_;
  const std::shared_ptr<InFlight> in_flight_;
  const std::shared_ptr<const Dialer> dialer_;
  std::vector<Source> sources_;
  std::vector<PoolMember> members_;
  Dispatcher dispatcher_;
  std::optional<EventLoop::Timers::iterator> timer_;
  bool connected_ = false;
  bool closed_ = false;
};

}  // namespace trihit::internal
