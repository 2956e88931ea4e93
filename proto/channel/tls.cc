#include "proto/channel/tls.h"

#include <grpc/grpc.h>
#include <grpc/grpc_security.h>
#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <chrono>

#include "proto/base/errors.h"
#include "proto/base/mutex.h"
#include "proto/base/text.h"
#include "proto/base/text_file.h"

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kReloadInterval(1);

// The first object of its type in `pem`, or null. Never asks the terminal for a passphrase.
template <typename Object>
auto ParsePem(const std::string& pem, Object* (*read)(BIO*, Object**, pem_password_cb*, void*),
              void (*free)(Object*)) {
  const std::unique_ptr<BIO, decltype(&BIO_free)> input(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  std::unique_ptr<Object, decltype(free)> object(read(input.get(), nullptr, no_passphrase, nullptr),
                                                 free);
  ERR_clear_error();
  return object;
}

Status NoCertificate(const std::string& path) {
  return InvalidArgument("{} holds no certificate; give a PEM file with BEGIN CERTIFICATE",
                         Printable(path));
}

Status CheckIdentity(const TlsFiles& files, const grpc::SslCredentialsOptions& pems) {
  const auto certificate = ParsePem(pems.pem_cert_chain, PEM_read_bio_X509, X509_free);
  if (!certificate) return NoCertificate(files.certificate);
  const auto key = ParsePem(pems.pem_private_key, PEM_read_bio_PrivateKey, EVP_PKEY_free);
  if (!key) {
    return InvalidArgument("{} holds no usable private key; give a PEM key without a passphrase",
                           Printable(files.key));
  }
  const bool matches = X509_check_private_key(certificate.get(), key.get()) == 1;
  ERR_clear_error();
  if (!matches) {
    return InvalidArgument("{} is not the key of the first certificate in {}", Printable(files.key),
                           Printable(files.certificate));
  }
  if (X509_cmp_current_time(X509_get0_notAfter(certificate.get())) < 0) {
    return InvalidArgument("the certificate in {} has expired; renew it",
                           Printable(files.certificate));
  }
  return {};
}

StatusOr<std::string> ReadIfNamed(const std::string& path) {
  return path.empty() ? std::string() : ReadTextFile(path);
}

StatusOr<grpc::SslCredentialsOptions> ReadChecked(const TlsFiles& files) {
  if (files.certificate.empty() != files.key.empty()) {
    return InvalidArgument("a TLS certificate and its key go together; give both files");
  }
  grpc::SslCredentialsOptions pems;
  TRIHIT_ASSIGN_OR_RETURN(pems.pem_root_certs, ReadIfNamed(files.ca));
  TRIHIT_ASSIGN_OR_RETURN(pems.pem_cert_chain, ReadIfNamed(files.certificate));
  TRIHIT_ASSIGN_OR_RETURN(pems.pem_private_key, ReadIfNamed(files.key));
  if (!files.ca.empty() && !ParsePem(pems.pem_root_certs, PEM_read_bio_X509, X509_free)) {
    return NoCertificate(files.ca);
  }
  if (!files.certificate.empty()) TRIHIT_RETURN_IF_ERROR(CheckIdentity(files, pems));
  return pems;
}

// gRPC's own file watcher does not validate files, so a half-copied key aborts the process.
class ReloadingCredentials final : public grpc::ServerCredentials {
 public:
  ReloadingCredentials(TlsFiles files, std::function<void(const Status&)> on_reload)
      : files_(std::move(files)), on_reload_(std::move(on_reload)) {}

  void SetAuthMetadataProcessor(const std::shared_ptr<grpc::AuthMetadataProcessor>&) override {}

 private:
  int AddPortToServer(const std::string& address, grpc_server* server) override {
    const auto request = files_.ca.empty()
                             ? GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE
                             : GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
    const auto fetch = [](void* self, grpc_ssl_server_certificate_config** config) {
      *config = static_cast<ReloadingCredentials*>(self)->ReadIfRenewed();
      return *config != nullptr ? GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_NEW
                                : GRPC_SSL_CERTIFICATE_CONFIG_RELOAD_UNCHANGED;
    };
    grpc_server_credentials* const credentials = grpc_ssl_server_credentials_create_with_options(
        grpc_ssl_server_credentials_create_options_using_config_fetcher(request, fetch, this));
    const int port = grpc_server_add_http2_port(server, address.c_str(), credentials);
    grpc_server_credentials_release(credentials);
    return port;
  }

  grpc_ssl_server_certificate_config* ReadIfRenewed() {
    const MutexLock lock(mutex_);
    if (Clock::now() < next_read_) return nullptr;
    next_read_ = Clock::now() + kReloadInterval;
    const StatusOr<grpc::SslCredentialsOptions> pems = ReadChecked(files_);
    if (!pems.ok()) {
      on_reload_(pems.status());
      return nullptr;
    }
    // The key has been checked against the certificate, so comparing certificates is enough.
    std::string certificates = pems->pem_root_certs + pems->pem_cert_chain;
    if (certificates == in_use_) return nullptr;
    if (!in_use_.empty()) on_reload_({});
    in_use_ = std::move(certificates);
    const grpc_ssl_pem_key_cert_pair identity{pems->pem_private_key.c_str(),
                                              pems->pem_cert_chain.c_str()};
    // gRPC insists on authorities even where it asks no client for a certificate.
    const std::string& authorities =
        files_.ca.empty() ? pems->pem_cert_chain : pems->pem_root_certs;
    return grpc_ssl_server_certificate_config_create(authorities.c_str(), &identity, 1);
  }

  const TlsFiles files_;
  const std::function<void(const Status&)> on_reload_;
  Mutex mutex_;
  Clock::time_point next_read_ TRIHIT_GUARDED_BY(mutex_);
  std::string in_use_ TRIHIT_GUARDED_BY(mutex_);
};

}  // namespace

Status CheckTlsFiles(const TlsFiles& files) { return ReadChecked(files).status(); }

StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsClientCredentials(const TlsFiles& files) {
  TRIHIT_ASSIGN_OR_RETURN(const grpc::SslCredentialsOptions pems, ReadChecked(files));
  return grpc::SslCredentials(pems);
}

StatusOr<std::shared_ptr<grpc::ServerCredentials>> TlsServerCredentials(
    const TlsFiles& files, std::function<void(const Status&)> on_reload) {
  TRIHIT_RETURN_IF_ERROR(CheckTlsFiles(files));
  if (files.certificate.empty()) {
    return InvalidArgument("a server needs its own certificate and key to check those of clients");
  }
  return {std::make_shared<ReloadingCredentials>(files, std::move(on_reload))};
}

}  // namespace trihit
