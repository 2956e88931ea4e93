#pragma once

#include <grpcpp/generic/async_generic_service.h>

#include <atomic>
#include <memory>
#include <unordered_map>

#include "proto/base/mutex.h"
#include "server/transport/event_loop.h"
#include "server/transport/routes.h"

namespace trihit {

class GrpcCall;

// Accepts calls, runs their handlers, and owns each until gRPC and its handler are done with it.
class CallTable {
 public:
  CallTable(grpc::AsyncGenericService& generic, grpc::ServerCompletionQueue* queue, Routes& routes,
            Service& service)
      : generic_(generic), queue_(queue), routes_(routes), service_(service) {}

  // Asks gRPC for one more call. Each call that arrives asks for the next.
  void AcceptNext();

  // Ends the calls that have stalled, and those that the server's phase no longer allows.
  void CheckTimeouts(std::chrono::steady_clock::time_point now);

  // Whether any call is in progress.
  bool busy() const { return arrived_ != 0; }

  // True only once the gRPC server has shut down.
  bool empty();

 private:
  friend GrpcCall;

  void Remove(const GrpcCall* call);

  grpc::AsyncGenericService& generic_;
  grpc::ServerCompletionQueue* queue_;
  Routes& routes_;
  Service& service_;
  std::atomic<size_t> arrived_ = 0;
  // Those that failed for want of memory. CheckTimeouts tries them again.
  std::atomic<size_t> missed_accepts_ = 0;
  Mutex mutex_;
  std::unordered_map<const GrpcCall*, std::shared_ptr<GrpcCall>> calls_ TRIHIT_GUARDED_BY(mutex_);
};

}  // namespace trihit
