#pragma once

#include <deque>
#include <memory>

#include "client/library/io/connection.h"
#include "client/library/io/event_loop.h"
#include "client/library/replicas/latency_forecast.h"
#include "client/library/requests/call.h"

namespace trihit::internal {

using CallQueue = std::deque<std::shared_ptr<Call>>;

// One StreamQueries call to one replica, for the loop's driver alone. It starts with an empty
// request, whose answer proves that the server is there and accepts the credentials.
class QueryStream {
 public:
  // `on_change` is called whenever one of the accessors may have a new answer.
  QueryStream(EventLoop& loop, Connection connection, Duration connect_timeout, Task on_change);
  // Cancels the stream, and ends no call.
  ~QueryStream();

  // Not OK once the stream has failed, which is final.
  const Status& failure() const;
  bool connected() const;
  size_t unanswered_count() const;

  // Whether the oldest request is past its deadline. Answers come in order, so a new one would
  // wait.
  bool IsBehind(TimePoint now) const;
  bool writing() const;
  const LatencyForecast& forecast() const;

  void Send(std::shared_ptr<Call> call);

  // Returns the next call that the server has refused for its load, or has answered without a mesh
  // that it asks. Another replica may do better. Null if there is none.
  std::shared_ptr<Call> TakeDeclined();

  // Fails the stream if its server seems frozen. Returns when to call it again.
  TimePoint CheckSilence(TimePoint now);

  // Moves the calls that still need an answer to the front of `queue`, in their order.
  void GiveBackCalls(CallQueue& queue);

 private:
  // Lives on until gRPC has completed its operations.
  class Rpc;

  std::shared_ptr<Rpc> rpc_;
};

}  // namespace trihit::internal
