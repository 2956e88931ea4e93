// A handler for each RPC. One runs only after its caller has been authorized.

#pragma once

#include "proto/codec/wire_guard.h"
#include "server/service/call.h"
#include "server/service/service.h"

namespace trihit::handlers {

// query_service.cc
Handler StreamQueries(Call& call, Service& service);
Handler RunQueries(Call& call, Service& service);

// mesh_service.cc
Handler PutMesh(Call& call, Service& service);
Handler GetMesh(Call& call, Service& service);
Handler ListMeshes(Call& call, Service& service);
Handler DownloadMesh(Call& call, Service& service);
Handler DeleteMesh(Call& call, Service& service);
Handler GetServerInfo(Call& call, Service& service);

// standard_services.cc
Handler CheckHealth(Call& call, Service& service);
Handler WatchHealth(Call& call, Service& service);
Handler Reflect(Call& call, Service& service);

// Reads and parses the one request of a call. Awaiting it gives a Status.
struct ReadRequest : Call::Awaitable {
  ReadRequest(Call& call, google::protobuf::Message& request)
      : Awaitable{call, Call::Step::kRead}, request(request) {}

  Status await_resume() const {
    return Awaitable::await_resume() ? ParseGuarded(call.message(), request) : NoRequest();
  }

  static Status NoRequest() { return {StatusCode::kInvalidArgument, "the call sent no request"}; }

  google::protobuf::Message& request;
};

}  // namespace trihit::handlers
