#include "tests/e2e/server/wire.h"

#include <google/protobuf/message_lite.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/security/credentials.h>

#include "proto/channel/settings.h"
#include "proto/channel/token.h"
#include "tests/support/processes/process.h"

namespace trihit::testing {

Wire::Wire(const std::string& address, WireOptions options)
    : options_(std::move(options)),
      channel_(grpc::CreateCustomChannel(
          address.starts_with("unix:") ? address : "ipv4:" + address,
          options_.tls ? *TlsClientCredentials(*options_.tls) : grpc::InsecureChannelCredentials(),
          ClientChannelArguments())) {}

struct WireCall::State {
  // For the one step that is under way.
  bool Await() {
    void* tag = nullptr;
    bool ok = false;
    return queue.Next(&tag, &ok) && ok;
  }

  bool Read(grpc::ByteBuffer& buffer) {
    if (!readable) return false;
    stream->Read(&buffer, this);
    return readable = Await();
  }

  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream;
  bool writable = false;
  bool readable = true;
  bool finished = false;
};

WireCall::WireCall(const Wire& wire, const std::string& method)
    : state_(std::make_unique<State>()) {
  const WireOptions& options = wire.options_;
  grpc::ClientContext& context = state_->context;
  context.set_deadline(std::chrono::system_clock::now() + kPatience);
  if (!options.authorization.empty()) context.AddMetadata(kAuthorizationKey, options.authorization);
  if (options.gzip) context.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  state_->stream = grpc::GenericStub(wire.channel_).PrepareCall(&context, method, &state_->queue);
  state_->stream->StartCall(state_.get());
  state_->writable = state_->Await();
}

WireCall::~WireCall() {
  if (state_->finished) return;
  state_->context.TryCancel();
  std::ignore = Finish();
}

bool WireCall::Send(const Message& message) { return SendBytes(message.SerializeAsString()); }

bool WireCall::SendBytes(const std::string& bytes) {
  if (!state_->writable) return false;
  const grpc::Slice slice(bytes);
  state_->stream->Write(grpc::ByteBuffer(&slice, 1), state_.get());
  return state_->writable = state_->Await();
}

void WireCall::CloseSend() {
  if (!std::exchange(state_->writable, false)) return;
  state_->stream->WritesDone(state_.get());
  state_->Await();
}

bool WireCall::Receive(Message& message) {
  grpc::ByteBuffer buffer;
  grpc::Slice bytes;
  return state_->Read(buffer) && buffer.DumpToSingleSlice(&bytes).ok() &&
         message.ParseFromArray(bytes.begin(), static_cast<int>(bytes.size()));
}

Status WireCall::Finish() {
  for (grpc::ByteBuffer dropped; state_->Read(dropped);) dropped.Clear();
  grpc::Status status;
  state_->stream->Finish(&status, state_.get());
  state_->Await();
  state_->finished = true;
  return FromGrpcStatus(status);
}

}  // namespace trihit::testing
