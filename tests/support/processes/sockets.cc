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

// With SO_REUSEADDR, a socket that is bound but not listening lets a server bind the port by its
// number, while the kernel skips the port when it picks one.
ReservedPort::ReservedPort() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const int on = 1;
  sockaddr_in name{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof(name);
  if (bind(socket_.get(), reinterpret_cast<sockaddr*>(&name), size) != 0 ||
      setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on)) != 0 ||
      getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&name), &size) != 0) {
    throw std::runtime_error("cannot reserve a port");
  }
  address_ = "127.0.0.1:" + std::to_string(ntohs(name.sin_port));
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
