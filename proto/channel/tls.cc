#include "proto/channel/tls.h"

#include <grpcpp/security/credentials.h>
#include <grpcpp/security/server_credentials.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include "proto/channel/text_file.h"
#include "proto/model/errors.h"
#include "proto/model/text.h"

namespace trihit {
namespace {

constexpr unsigned kReloadSeconds = 1;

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

Status ReadIfNamed(const std::string& path, std::string& pem) {
  if (path.empty()) return {};
  StatusOr<std::string> text = ReadTextFile(path);
  if (text.ok()) pem = std::move(*text);
  return text.status();
}

StatusOr<grpc::SslCredentialsOptions> ReadChecked(const TlsFiles& files) {
  if (files.certificate.empty() != files.key.empty()) {
    return InvalidArgument("a TLS certificate and its key go together; give both files");
  }
  grpc::SslCredentialsOptions pems;
  TRIHIT_RETURN_IF_ERROR(ReadIfNamed(files.ca, pems.pem_root_certs));
  TRIHIT_RETURN_IF_ERROR(ReadIfNamed(files.certificate, pems.pem_cert_chain));
  TRIHIT_RETURN_IF_ERROR(ReadIfNamed(files.key, pems.pem_private_key));
  if (!files.ca.empty() && !ParsePem(pems.pem_root_certs, PEM_read_bio_X509, X509_free)) {
    return NoCertificate(files.ca);
  }
  if (!files.certificate.empty()) TRIHIT_RETURN_IF_ERROR(CheckIdentity(files, pems));
  return pems;
}

}  // namespace

Status CheckTlsFiles(const TlsFiles& files) { return ReadChecked(files).status(); }

StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsClientCredentials(const TlsFiles& files) {
  const StatusOr<grpc::SslCredentialsOptions> pems = ReadChecked(files);
  TRIHIT_RETURN_IF_ERROR(pems.status());
  return grpc::SslCredentials(*pems);
}

StatusOr<std::shared_ptr<grpc::ServerCredentials>> TlsServerCredentials(const TlsFiles& files) {
  TRIHIT_RETURN_IF_ERROR(CheckTlsFiles(files));
  if (files.certificate.empty()) {
    return InvalidArgument("a server needs its own certificate and key to check those of clients");
  }
  grpc::experimental::TlsServerCredentialsOptions options(
      std::make_shared<grpc::experimental::FileWatcherCertificateProvider>(
          files.key, files.certificate, files.ca, kReloadSeconds));
  options.watch_identity_key_cert_pairs();
  if (!files.ca.empty()) {
    options.watch_root_certs();
    options.set_cert_request_type(GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY);
  }
  return grpc::experimental::TlsServerCredentials(options);
}

}  // namespace trihit
