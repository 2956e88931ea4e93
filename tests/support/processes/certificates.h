#pragma once

#include <string>
#include <vector>

#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {

// A new authority and what it has signed, as paths of PEM files that last as long as this does. Two
// of these do not trust each other.
struct Certificates {
  Certificates();

  // Signs one more for the server's names. The flags are for `openssl req`, and choose the key.
  void Issue(const std::string& certificate, const std::string& key,
             std::vector<std::string> flags) const;

  TempDir folder;
  std::string ca = folder / "ca.pem";
  std::string ca_key = folder / "ca.key";
  // For localhost, 127.0.0.1 and trihit.test.
  std::string server_certificate = folder / "server.pem";
  std::string server_key = folder / "server.key";
  std::string client_certificate = folder / "client.pem";
  std::string client_key = folder / "client.key";
};

}  // namespace trihit::testing
