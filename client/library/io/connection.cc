#include "client/library/io/connection.h"

#include <grpc/grpc.h>
#include <grpcpp/client_context.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <array>
#include <mutex>

#include "proto/base/errors.h"
#include "proto/channel/settings.h"
#include "proto/channel/tls.h"
#include "proto/channel/token.h"

namespace trihit::internal {
namespace {

TlsFiles FilesOf(const TlsOptions& tls) {
  return {.ca = tls.ca_file, .certificate = tls.cert_file, .key = tls.key_file};
}

struct Translation {
  std::string_view grpc_says;
  std::string_view meaning;
};

constexpr std::array kConnectFailures = {
    Translation{"Connection refused", "connection refused; is trihitd running there?"},
    Translation{"No such file", "no such socket; is trihitd running there?"},
    Translation{"not in peer certificate",
                "the server's certificate is for another name; connect by that name, or give it as "
                "the TLS server name"},
    Translation{"andshake",
                "the TLS handshake failed; check that the server uses TLS, and that the CA file "
                "vouches for it"},
    Translation{"Socket closed",
                "the server hung up; it may be stopping, or want TLS or a client certificate"},
};

}  // namespace

void Connection::Prepare(grpc::ClientContext& context, TimePoint deadline) const {
  if (!authorization.empty()) context.AddMetadata(kAuthorizationKey, authorization);
  if (deadline != kNever) context.set_deadline(ToGrpcDeadline(deadline));
}

Dialer::Dialer(ClientOptions options) : options_(std::move(options)) { options_.io_thread.reset(); }

StatusOr<std::shared_ptr<const Dialer>> Dialer::Create(const ClientOptions& options) {
  // gRPC is never shut down, or destroying the last client would wait for its threads to stop.
  static std::once_flag grpc_started;
  std::call_once(grpc_started, grpc_init);

  std::shared_ptr<const Dialer> dialer(new Dialer(options));
  TRIHIT_RETURN_IF_ERROR(dialer->Authorization().status());
  if (options.tls) TRIHIT_RETURN_IF_ERROR(ReadTlsFiles(FilesOf(*options.tls)).status());
  return dialer;
}

StatusOr<std::string> Dialer::Authorization() const {
  if (!options_.token.empty()) {
    if (!options_.token_file.empty()) return InvalidArgument("give a token or its file, not both");
    TRIHIT_RETURN_IF_ERROR(ValidateToken(options_.token));
    return BearerValue(options_.token);
  }
  if (options_.token_file.empty()) return std::string();
  TRIHIT_ASSIGN_OR_RETURN(const std::string token, ReadTokenFile(options_.token_file));
  return BearerValue(token);
}

StatusOr<Connection> Dialer::Dial(const Endpoint& endpoint) const {
  TRIHIT_ASSIGN_OR_RETURN(std::string authorization, Authorization());
  TRIHIT_ASSIGN_OR_RETURN(const auto credentials, options_.tls
                                                      ? TlsClientCredentials(FilesOf(*options_.tls))
                                                      : grpc::InsecureChannelCredentials());

  // The target is a numeric address. The authority is what TLS checks, and what a proxy routes by.
  const bool renamed = options_.tls && !options_.tls->server_name.empty();
  const std::string& name = renamed ? options_.tls->server_name : endpoint.host;
  grpc::ChannelArguments arguments = ClientChannelArguments();
  arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY,
                      name.find(':') == std::string::npos ? name : "[" + name + "]");
  return Connection{grpc::CreateCustomChannel(endpoint.target, credentials, arguments),
                    std::move(authorization)};
}

Status Explain(const grpc::Status& status) {
  Status plain = FromGrpcStatus(status);
  if (plain.code() == StatusCode::kUnavailable &&
      plain.message().starts_with("failed to connect")) {
    for (const auto& [grpc_says, meaning] : kConnectFailures) {
      if (plain.message().find(grpc_says) != std::string::npos) {
        return {StatusCode::kUnavailable, std::string(meaning)};
      }
    }
  }
  return plain;
}

}  // namespace trihit::internal
