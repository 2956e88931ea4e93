#include "tests/support/processes/certificates.h"

#include <stdexcept>

#include "tests/support/processes/process.h"

namespace trihit::testing {
namespace {

void Issue(const std::string& name, const std::string& certificate, const std::string& key,
           std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                               "ec_paramgen_curve:P-256", "-noenc", "-days", "2", "-subj",
                               "/CN=" + name, "-out", certificate, "-keyout", key});
  const ProcessResult result = RunProgram(flags);
  if (result.status != 0) throw std::runtime_error("openssl failed: " + result.err);
}

}  // namespace

Certificates::Certificates() {
  const std::string ca_key = folder / "ca.key";
  Issue("test authority", ca, ca_key, {});
  const auto signed_for = [&](const std::string& names) {
    return std::vector<std::string>{"-CA",     ca,
                                    "-CAkey",  ca_key,
                                    "-addext", "basicConstraints=CA:FALSE",
                                    "-addext", "subjectAltName=" + names};
  };
  Issue("server", server_certificate, server_key,
        signed_for("DNS:localhost,DNS:trihit.test,IP:127.0.0.1"));
  Issue("client", client_certificate, client_key, signed_for("DNS:client.test"));
}

}  // namespace trihit::testing
