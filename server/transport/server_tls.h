#pragma once

#include <grpcpp/security/server_credentials.h>

#include <chrono>
#include <memory>

#include "proto/base/mutex.h"
#include "proto/channel/tls.h"

struct grpc_ssl_server_certificate_config;

namespace trihit {

// Credentials for one listening address, which must outlive its server. They read their files again
// when they are used, at most once a second, and keep the last good ones. gRPC's own file watcher
// checks nothing, so a half-copied key would abort the process.
class ServerTls final : public grpc::ServerCredentials {
 public:
  static StatusOr<std::shared_ptr<ServerTls>> Create(const TlsFiles& files);
  ServerTls(TlsFiles files, TlsPems pems) : files_(std::move(files)), pems_(std::move(pems)) {}

  // When the certificate that a new connection would get expires.
  std::time_t Expiry();

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override;
  void Refresh() TRIHIT_REQUIRES(mutex_);
  grpc_ssl_server_certificate_config* TakeNewConfig();

  const TlsFiles files_;
  Mutex mutex_;
  TlsPems pems_ TRIHIT_GUARDED_BY(mutex_);
  bool grpc_has_them_ TRIHIT_GUARDED_BY(mutex_) = false;
  std::chrono::steady_clock::time_point next_read_ TRIHIT_GUARDED_BY(mutex_);
};

}  // namespace trihit
