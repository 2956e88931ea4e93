// TLS credentials from PEM files. gRPC would only log a bad file and go on, so each is checked here
// first.

#pragma once

#include <ctime>
#include <memory>
#include <string>

#include "trihit/status.h"

namespace grpc {
class ChannelCredentials;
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

// What those files hold.
struct TlsPems {
  std::string ca;
  std::string certificate;
  std::string key;
  // When the certificate expires.
  std::time_t expiry = 0;
};

// Checks that the files can be parsed, that the certificate has not expired and is strong enough
// for this system's OpenSSL, and that the key is its own.
StatusOr<TlsPems> ReadTlsFiles(const TlsFiles& files);

// Reads the files once.
StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsClientCredentials(const TlsFiles& files);

}  // namespace trihit
