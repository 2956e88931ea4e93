#include "proto/channel/tls.h"

#include <grpcpp/security/credentials.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>

#include <vector>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/base/text_file.h"

namespace trihit {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

// Keeps OpenSSL from asking the terminal.
int NoPassphrase(char*, int, int, void*) { return -1; }

std::unique_ptr<BIO, decltype(&BIO_free)> InputOf(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
}

std::vector<Certificate> ParseCertificates(const std::string& pem) {
  std::vector<Certificate> certificates;
  const auto input = InputOf(pem);
  while (X509* next = PEM_read_bio_X509(input.get(), nullptr, NoPassphrase, nullptr))
    certificates.emplace_back(next, X509_free);
  ERR_clear_error();
  return certificates;
}

Status NoCertificate(const std::string& path) {
  return InvalidArgument("{} holds no certificate; give a PEM file with BEGIN CERTIFICATE",
                         Printable(path));
}

// Loads the chain as gRPC will, so that the system's security level applies.
Status CheckStrength(const std::string& path, const std::vector<Certificate>& chain) {
  const std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)> context(SSL_CTX_new(TLS_method()),
                                                                  SSL_CTX_free);
  for (size_t i = 0; i < chain.size(); ++i) {
    if (context && (i == 0 ? SSL_CTX_use_certificate(context.get(), chain[i].get())
                           : SSL_CTX_add1_chain_cert(context.get(), chain[i].get())) == 1) {
      continue;
    }
    const char* reason = ERR_reason_error_string(ERR_peek_last_error());
    ERR_clear_error();
    return InvalidArgument(
        "OpenSSL refuses certificate {} in {} ({}); use one that is signed with SHA-256 or better, "
        "and has an elliptic-curve key or an RSA key of 2048 bits or more",
        i + 1, Printable(path), reason != nullptr ? reason : "no reason given");
  }
  return {};
}

// Returns when the first certificate expires.
StatusOr<std::time_t> CheckIdentity(const TlsFiles& files, const TlsPems& pems) {
  const std::vector<Certificate> chain = ParseCertificates(pems.certificate);
  if (chain.empty()) return NoCertificate(files.certificate);
  const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
      PEM_read_bio_PrivateKey(InputOf(pems.key).get(), nullptr, NoPassphrase, nullptr),
      EVP_PKEY_free);
  const bool matches = key && X509_check_private_key(chain[0].get(), key.get()) == 1;
  ERR_clear_error();
  if (!key) {
    return InvalidArgument("{} holds no usable private key; give a PEM key without a passphrase",
                           Printable(files.key));
  }
  if (!matches) {
    return InvalidArgument("{} is not the key of the first certificate in {}", Printable(files.key),
                           Printable(files.certificate));
  }
  TRIHIT_RETURN_IF_ERROR(CheckStrength(files.certificate, chain));
  std::tm not_after = {};
  ASN1_TIME_to_tm(X509_get0_notAfter(chain[0].get()), &not_after);
  const std::time_t expiry = timegm(&not_after);
  if (expiry > std::time(nullptr)) return expiry;
  return InvalidArgument("the certificate in {} has expired; renew it",
                         Printable(files.certificate));
}

StatusOr<std::string> ReadIfNamed(const std::string& path) {
  return path.empty() ? std::string() : ReadTextFile(path);
}

}  // namespace

StatusOr<TlsPems> ReadTlsFiles(const TlsFiles& files) {
  if (files.certificate.empty() != files.key.empty()) {
    return InvalidArgument("a TLS certificate and its key go together; give both files");
  }
  TlsPems pems;
  TRIHIT_ASSIGN_OR_RETURN(pems.ca, ReadIfNamed(files.ca));
  TRIHIT_ASSIGN_OR_RETURN(pems.certificate, ReadIfNamed(files.certificate));
  TRIHIT_ASSIGN_OR_RETURN(pems.key, ReadIfNamed(files.key));
  if (!files.ca.empty() && ParseCertificates(pems.ca).empty()) return NoCertificate(files.ca);
  if (!files.certificate.empty()) {
    TRIHIT_ASSIGN_OR_RETURN(pems.expiry, CheckIdentity(files, pems));
  }
  return pems;
}

StatusOr<std::shared_ptr<grpc::ChannelCredentials>> TlsClientCredentials(const TlsFiles& files) {
  TRIHIT_ASSIGN_OR_RETURN(const TlsPems pems, ReadTlsFiles(files));
  return grpc::SslCredentials({pems.ca, pems.key, pems.certificate});
}

}  // namespace trihit
