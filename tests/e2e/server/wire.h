// A bare gRPC client. Unlike the library, it sends whatever it is told to and mends nothing.

#pragma once

#include <memory>
#include <optional>
#include <string>

#include "proto/channel/tls.h"
#include "trihit/status.h"

namespace google::protobuf {
class MessageLite;
}
namespace grpc {
class Channel;
}

namespace trihit::testing {

struct WireOptions {
  // The whole value of the metadata entry, such as "Bearer TOKEN".
  std::string authorization = {};
  std::optional<TlsFiles> tls = {};
  bool gzip = false;
};

// One connection.
class Wire {
 public:
  explicit Wire(const std::string& address, WireOptions options = {});

 private:
  friend class WireCall;

  WireOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
};

// A call of any kind, cancelled at the end of the scope. Each step blocks, for kPatience in all,
// and returns false once the call is over.
class WireCall {
 public:
  using Message = google::protobuf::MessageLite;

  WireCall(const Wire& wire, const std::string& method);
  ~WireCall();

  bool Send(const Message& message);
  bool SendBytes(const std::string& bytes);
  void CloseSend();
  bool Receive(Message& message);

  // Drops the responses that are left, and waits for the server to end the call.
  Status Finish();

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace trihit::testing
