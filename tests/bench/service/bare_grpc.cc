#include "tests/bench/service/bare_grpc.h"

#include <absl/synchronization/mutex.h>
#include <grpcpp/generic/async_generic_service.h>
#include <grpcpp/grpcpp.h>

#include <cstdio>
#include <stdexcept>

#include "proto/channel/settings.h"
#include "proto/codec/query_codec.h"
#include "proto/model/query_kind.h"
#include "trihit/v1/collision.grpc.pb.h"

namespace trihit::bench {

void TurnOffDeadlockDetection() {
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
}

void ServeEcho(int points) {
  v1::QueryResponse response;
  response.set_id(1);
  response.set_server_micros(1);
  response.add_results()->set_mesh_version(1);
  response.mutable_results(0)->mutable_triangles()->Resize(points, 0);
  const grpc::Slice bytes(response.SerializeAsString());
  const grpc::ByteBuffer reply(&bytes, 1);

  grpc::AsyncGenericService service;
  grpc::ServerBuilder builder;
  ApplyServerSettings(builder);
  int port = 0;
  builder.AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port);
  builder.RegisterAsyncGenericService(&service);
  const auto queue = builder.AddCompletionQueue();
  const auto server = builder.BuildAndStart();
  if (!server) throw std::runtime_error("cannot start the echo server");
  std::printf("127.0.0.1:%d\n", port);
  std::fflush(stdout);

  void* tag = nullptr;
  bool ok = false;
  const auto completes = [&] { return queue->Next(&tag, &ok) && ok; };
  grpc::GenericServerContext context;
  grpc::GenericServerAsyncReaderWriter stream(&context);
  service.RequestCall(&context, &stream, queue.get(), queue.get(), &stream);
  for (grpc::ByteBuffer request; completes();) {
    stream.Read(&request, &stream);
    if (!completes()) break;
    stream.Write(reply, &stream);
  }
  std::_Exit(0);
}

struct BareStub::State {
  std::unique_ptr<v1::CollisionService::Stub> stub;
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientAsyncReaderWriter<v1::QueryRequest, v1::QueryResponse>> stream;
  v1::QueryRequest request;
  v1::QueryResponse response;
  gpr_timespec poll_deadline = {};

  bool Completes() {
    void* tag = nullptr;
    bool ok = false;
    while (queue.AsyncNext(&tag, &ok, poll_deadline) == grpc::CompletionQueue::TIMEOUT) {
    }
    return ok;
  }
};

BareStub::BareStub(const std::string& address, Wait wait) : state_(std::make_unique<State>()) {
  state_->poll_deadline =
      wait == Wait::kSpin ? gpr_inf_past(GPR_CLOCK_MONOTONIC) : gpr_inf_future(GPR_CLOCK_MONOTONIC);
  state_->stub = v1::CollisionService::NewStub(grpc::CreateCustomChannel(
      "ipv4:" + address, grpc::InsecureChannelCredentials(), ClientChannelArguments()));
  state_->stream = state_->stub->AsyncStreamQueries(&state_->context, &state_->queue, this);
  if (!state_->Completes()) throw std::runtime_error("the bare stub cannot connect");
}

BareStub::~BareStub() { state_->context.TryCancel(); }

void BareStub::RoundTrip(const MeshQuery& query) {
  auto& [stub, queue, context, stream, request, response, poll_deadline] = *state_;
  request.Clear();
  EncodeQuery(query.mesh, 0, query.query, *request.add_queries());
  stream->Write(request, this);
  stream->Read(&response, this);
  if (!state_->Completes() || !state_->Completes() || response.results_size() != 1 ||
      static_cast<size_t>(response.results(0).triangles_size()) != ItemCount(query.query)) {
    throw std::runtime_error("the bare stub got no answer");
  }
}

}  // namespace trihit::bench
