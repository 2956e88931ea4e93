#include "tests/support/processes/certificates.h"

#include <stdexcept>

#include "tests/support/processes/process.h"

namespace trihit::testing {
namespace {

void Request(const std::string& certificate, const std::string& key,
             std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"openssl", "req", "-x509", "-noenc", "-days", "2", "-out",
                               certificate, "-keyout", key});
  const ProcessResult result = RunProgram(flags);
  if (result.status != 0) throw std::runtime_error("openssl failed: " + result.err);
}

}  // namespace

Certificates::Certificates() {
  std::vector<std::string> flags = {"-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"};
  const std::vector<std::string> curve = flags;
  flags.insert(flags.end(), {"-subj", "/CN=test authority"});
  Request(ca, ca_key, flags);
  Issue(server_certificate, server_key, curve);
  Issue(client_certificate, client_key, curve);
}

void Certificates::Issue(const std::string& certificate, const std::string& key,
                         std::vector<std::string> flags) const {
  flags.insert(flags.end(), {"-subj", "/CN=holder", "-CA", ca, "-CAkey", ca_key, "-addext",
                             "basicConstraints=CA:FALSE", "-addext",
                             "subjectAltName=DNS:localhost,DNS:trihit.test,IP:127.0.0.1"});
  Request(certificate, key, std::move(flags));
}

}  // namespace trihit::testing
