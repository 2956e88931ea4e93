// TLS credentials from PEM files. gRPC would only log a bad file and go on, so each is checked here
// first.

#pragma once

#include <functional>
#include <memory>
#include <string>

#include "trihit/status.h"

namespace grpc {
class ChannelCredentials;
class ServerCredentials;
}  // namespace grpc

namespace trihit {

// Paths; each may be empty.
struct TlsFiles {
  // The authorities that vouch for the other end. Without it a client trusts the system's, and a
  // server asks for no certificate.
  std::string ca;
  // This end's chain and its private key: both or neither. A server needs them.
  std::string certificate;
  std::string key;
};

// Checks that the files can be read and parsed, that the certificate has not expired, and that the
// key is its own.
Status CheckTlsFiles(const TlsFiles& files);

// Reads the files once.
StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsClientCredentials(const TlsFiles& files);

// The credentials serve one listening address, and must outlive the server. A new connection makes
// them read the files again, at most once a second. If they fail CheckTlsFiles, the last good ones
// stay in use. `on_reload` is called with each such failure, and with OK on each renewal.
StatusOr<std::shared_ptr<grpc::ServerCredentials>> TlsServerCredentials(
    const TlsFiles& files, std::function<void(const Status&)> on_reload);

}  // namespace trihit
