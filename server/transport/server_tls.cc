#include "server/transport/server_tls.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>

#include "proto/base/errors.h"
#include "server/runtime/log.h"

namespace trihit {
namespace {

constexpr std::chrono::seconds kTlsReloadInterval(1);

}  // namespace

StatusOr<std::shared_ptr<ServerTls>> ServerTls::Create(const TlsFiles& files) {
  TRIHIT_ASSIGN_OR_RETURN(TlsPems pems, ReadTlsFiles(files));
  return std::make_shared<ServerTls>(files, std::move(pems));
}

std::time_t ServerTls::Expiry() {
  const MutexLock lock(mutex_);
  Refresh();
  return pems_.expiry;
}

int ServerTls::AddPortToServer(const std::string& address, grpc_server* server) {
  const auto request = files_.ca.empty()
                           ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                           : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
    *config = static_cast<ServerTls*>(self)->TakeNewConfig();
    return *config != nullptr ? GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW
                              : GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
  };
  grpc_server_credentials* const credentials = grpc_ssl_server_credentials_create_with_options(
      grpc_ssl_server_credentials_create_options_using_config_fetcher(request, fetch, this));
  const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
  grpc_server_credentials_release(credentials);
  return port;
}

void ServerTls::Refresh() {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_read_) return;
  next_read_ = now + kTlsReloadInterval;
  StatusOr<TlsPems> read = ReadTlsFiles(files_);
  if (!read.ok()) {
    return LogRateLimited(LogLevel::kError, "keeping the TLS files read before",
                          read.status().message());
  }
  // The key has been checked against the certificate, so comparing certificates is enough.
  if (read->ca == pems_.ca && read->certificate == pems_.certificate) return;
  pems_ = std::move(*read);
  grpc_has_them_ = false;
  LogText(LogLevel::kInfo, "took up the renewed TLS files");
}

grpc_ssl_server_certificate_config* ServerTls::TakeNewConfig() {
  const MutexLock lock(mutex_);
  Refresh();
  if (std::exchange(grpc_has_them_, true)) return nullptr;
  const grpc_ssl_pem_key_cert_pair identity{pems_.key.c_str(), pems_.certificate.c_str()};
  // gRPC insists on authorities even where it asks no client for a certificate.
  const std::string& authorities = files_.ca.empty() ? pems_.certificate : pems_.ca;
  return grpc_ssl_server_certificate_config_create(authorities.c_str(), &identity, 1);
}

}  // namespace trihit
