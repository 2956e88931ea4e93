#pragma once

#include <string>

#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {

// A new authority and what it has signed, as paths of PEM files that last as long as this does. Two
// of these do not trust each other.
struct Certificates {
  Certificates();

  TempDir folder;
  std::string ca = folder / "ca.pem";
  // For localhost, 127.0.0.1 and trihit.test.
  std::string server_certificate = folder / "server.pem";
  std::string server_key = folder / "server.key";
  std::string client_certificate = folder / "client.pem";
  std::string client_key = folder / "client.key";
};

}  // namespace trihit::testing
