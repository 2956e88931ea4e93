#pragma once

#include <memory>
#include <span>
#include <unordered_set>

#include "client/library/replicas/replica_link.h"

namespace trihit::internal {

struct PoolMember {
  std::shared_ptr<ReplicaLink> link;
  // False once no address stands for it. It then gets no more calls, and is removed once it has
  // answered.
  bool listed = true;
  // The Exchange::MeshKeys that it has lately lacked, and when to forget them.
  std::unordered_set<size_t> lacks = {};
  TimePoint lacks_until = {};

  QueryStream* stream() const { return listed ? link->stream() : nullptr; }
};

// Holds the calls that wait for a replica, and decides which gets each. A call is given to a
// replica only when that can send it at once, and is likely to answer it in time.
class Dispatcher {
 public:
  // New calls join at the back.
  CallQueue& queue() { return queue_; }

  // Returns when to call it again, if nothing changes before.
  TimePoint Dispatch(std::span<PoolMember> members, TimePoint now);

  void FinishAll(const Status& status);

 private:
  struct Choice {
    // Null if there is no replica to choose.
    QueryStream* stream = nullptr;
    size_t member = 0;
    bool fits = false;
  };

  void CollectDeclined(PoolMember& member, TimePoint now);
  bool Retry(std::span<PoolMember> members, const std::shared_ptr<Call>& call, TimePoint now);
  TimePoint SendQueued(std::span<PoolMember> members, TimePoint now);
  Choice Choose(std::span<PoolMember> members, Call& call, TimePoint now) const;
  void Send(const Choice& choice, std::shared_ptr<Call> call);

  CallQueue queue_;
  // Calls that some replica has declined.
  CallQueue declined_;
  // Where the search for a stream starts, so that idle replicas take turns.
  size_t next_member_ = 0;
};

}  // namespace trihit::internal
