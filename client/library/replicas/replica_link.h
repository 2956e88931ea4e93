#pragma once

#include <memory>

#include "client/library/replicas/query_stream.h"

namespace trihit::internal {

// Keeps a stream open to one replica, for the loop's driver alone. Each attempt has a connection of
// its own, so that it can reach another server behind a proxy, and sees renewed credentials.
class ReplicaLink : public std::enable_shared_from_this<ReplicaLink> {
 public:
  // `on_change` asks for a call of Update().
  ReplicaLink(EventLoop& loop, std::shared_ptr<const Dialer> dialer, Endpoint endpoint,
              Task on_change);

  const Endpoint& endpoint() const { return endpoint_; }
  // Null unless it is connected.
  QueryStream* stream() const;
  // Whether its first attempt to connect is still under way.
  bool is_new() const { return stream() == nullptr && last_failure_.ok(); }
  // Why it is not connected, with the address.
  Status Diagnose() const;
  // Whether the server has turned down the credentials or the service, which a retry will not fix.
  bool refused() const;

  // Replaces a failed stream, whose calls go back into `queue`. Returns when to call it again.
  TimePoint Update(TimePoint now, CallQueue& queue);

  // Ends every call on the stream with `status`.
  void Close(const Status& status);

 private:
  void Dial();
  void Open(StatusOr<Connection> connection);
  void BackOff(Status failure, TimePoint now);

  EventLoop& loop_;
  const std::shared_ptr<const Dialer> dialer_;
  const Endpoint endpoint_;
  const Task on_change_;

  std::unique_ptr<QueryStream> stream_;
  TimePoint opened_at_;
  Status last_failure_;
  // kNever while an attempt is under way.
  TimePoint next_attempt_;
  Duration backoff_{0};
};

}  // namespace trihit::internal
