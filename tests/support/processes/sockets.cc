#include "tests/support/processes/sockets.h"

#include <netinet/in.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>

namespace trihit::testing {

Descriptor ConnectTcp(const std::string& address) {
  const sockaddr_in peer{.sin_family = AF_INET,
                         .sin_port = htons(std::stoi(address.substr(address.rfind(':') + 1))),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
  Descriptor connection(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&peer), sizeof(peer)) != 0) {
    throw std::runtime_error("cannot connect to " + address);
  }
  return connection;
}

double Metric(const ServerProcess& server, const std::string& sample) {
  const Descriptor connection = ConnectTcp(server.metrics_address());
  constexpr std::string_view kRequest = "GET /metrics HTTP/1.0\r\n\r\n";
  send(connection.get(), kRequest.data(), kRequest.size(), MSG_NOSIGNAL);
  std::string page;
  std::array<char, 4096> piece;
  for (ssize_t size = 0; (size = read(connection.get(), piece.data(), piece.size())) > 0;) {
    page.append(piece.data(), size);
  }
  const size_t line = page.find("\n" + sample + " ");
  return line == std::string::npos ? -1 : std::stod(page.substr(line + sample.size() + 2));
}

}  // namespace trihit::testing
