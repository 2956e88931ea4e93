#include "server/transport/listener.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <cerrno>

#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "server/runtime/log.h"

namespace trihit {
namespace {

// Connections may not use these, which are kept for mesh files, certificates and metrics.
constexpr rlim_t kSpareDescriptors = 32;
constexpr int kSocketFlags = SOCK_NONBLOCK | SOCK_CLOEXEC;

Status SocketError(int error_number) {
  return MakeError(StatusCode::kUnavailable, "{}{}", std::generic_category().message(error_number),
                   error_number == EADDRINUSE ? "; stop what uses it, or change --listen" : "");
}

Status Explained(const std::string& address, const Status& status) {
  return WithContext("cannot listen on " + Printable(address), status);
}

void SetOption(int socket, int level, int option, int value) {
  setsockopt(socket, level, option, &value, sizeof(value));
}

in_port_t& PortOf(sockaddr* address) {
  return address->sa_family == AF_INET ? reinterpret_cast<sockaddr_in*>(address)->sin_port
                                       : reinterpret_cast<sockaddr_in6*>(address)->sin6_port;
}

bool IsLoopback(const sockaddr* address) {
  if (address->sa_family == AF_INET6) {
    return IN6_IS_ADDR_LOOPBACK(&reinterpret_cast<const sockaddr_in6*>(address)->sin6_addr);
  }
  const uint32_t ip = ntohl(reinterpret_cast<const sockaddr_in*>(address)->sin_addr.s_addr);
  return ip >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

void AcceptOne(int socket, const Listener::Handler& handler) {
  Descriptor connection(accept4(socket, nullptr, nullptr, kSocketFlags));
  if (!connection.valid()) {
    if (errno == EAGAIN || errno == ECONNABORTED || errno == EINTR) return;
    LogRateLimited(LogLevel::kError, "cannot accept", std::generic_category().message(errno));
    return std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  // A new descriptor has the lowest free number, so all those below it are in use.
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  if (connection.get() + kSpareDescriptors >= limit.rlim_cur) {
    return LogRateLimited(
        LogLevel::kWarn, "connection refused",
        fmt::format("nearly all {} file descriptors are in use; raise `ulimit -n`",
                    limit.rlim_cur));
  }
  SetOption(connection.get(), IPPROTO_TCP, TCP_NODELAY, 1);
  handler(socket, connection.Release());
}

}  // namespace

std::string HostPort::NameToBind() const {
  if (host == "[::]" && !Descriptor(socket(AF_INET6, SOCK_STREAM | kSocketFlags, 0)).valid())
    return "0.0.0.0";
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

StatusOr<HostPort> SplitHostPort(std::string_view address) {
  const size_t colon = address.rfind(':');
  const std::string_view host = address.substr(0, colon);
  const std::optional<uint16_t> port = ParseInteger<uint16_t>(address.substr(colon + 1));
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (colon == std::string_view::npos || !port || host.empty() ||
      host.find_first_of(bracketed ? ",/ " : ":,/ ") != std::string_view::npos) {
    return InvalidArgument(
        "{} is not an address such as 127.0.0.1:7341, 0.0.0.0:7341 or [::1]:7341", Quoted(address));
  }
  return HostPort{std::string(host), *port};
}

StatusOr<std::unique_ptr<Listener>> Listener::Bind(const std::string& address) {
  std::unique_ptr<Listener> listener(new Listener(address));
  TRIHIT_RETURN_IF_ERROR(Explained(
      address, address.starts_with(kUnixPrefix) ? listener->BindUnix() : listener->BindTcp()));
  return listener;
}

Listener::~Listener() {
  if (thread_.joinable()) {
    eventfd_write(stop_.get(), 1);
    thread_.join();
  }
  if (!unix_path_.empty()) unlink(unix_path_.c_str());
}

Status Listener::BindTcp() {
  TRIHIT_ASSIGN_OR_RETURN(const HostPort parts, SplitHostPort(address_));
  const std::string name = parts.NameToBind();
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  if (const int error = getaddrinfo(name.c_str(), nullptr, &hints, &first); error != 0) {
    return InvalidArgument("{}", gai_strerror(error));
  }
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, freeaddrinfo);

  in_port_t port = htons(parts.port);
  int error = 0;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    Descriptor bound(socket(entry->ai_family, SOCK_STREAM | kSocketFlags, 0));
    if (bound.valid()) SetOption(bound.get(), SOL_SOCKET, SO_REUSEADDR, 1);
    if (bound.valid() && entry->ai_family == AF_INET6) {
      SetOption(bound.get(), IPPROTO_IPV6, IPV6_V6ONLY, 0);
    }
    socklen_t size = entry->ai_addrlen;
    PortOf(entry->ai_addr) = port;
    if (!bound.valid() || bind(bound.get(), entry->ai_addr, size) != 0) {
      error = errno;
      // For example, localhost may resolve to ::1 on a machine without IPv6.
      if (error == EAFNOSUPPORT || error == EADDRNOTAVAIL) continue;
      return SocketError(error);
    }
    getsockname(bound.get(), entry->ai_addr, &size);
    port = PortOf(entry->ai_addr);
    local_ = local_ && IsLoopback(entry->ai_addr);
    sockets_.push_back(std::move(bound));
  }
  address_ = fmt::format("{}:{}", parts.host, ntohs(port));
  return sockets_.empty() ? SocketError(error) : Status();
}

Status Listener::BindUnix() {
  TRIHIT_ASSIGN_OR_RETURN(const std::string path, UnixSocketPath(address_));
  sockaddr_un name{.sun_family = AF_UNIX};
  path.copy(name.sun_path, path.size());

  // If the lock file exists and can be locked, the socket is a dead trihitd's and can be removed.
  // Any other file is left alone.
  std::error_code ignored;
  const std::string lock_path = path + ".lock";
  const bool ours = std::filesystem::exists(lock_path, ignored);
  if (!ours && std::filesystem::exists(path, ignored)) return SocketError(EADDRINUSE);
  TRIHIT_ASSIGN_OR_RETURN(unix_lock_, LockFile(lock_path));
  if (std::filesystem::is_socket(path, ignored)) unlink(path.c_str());

  Descriptor bound(socket(AF_UNIX, SOCK_STREAM | kSocketFlags, 0));
  if (!bound.valid() || bind(bound.get(), reinterpret_cast<sockaddr*>(&name), sizeof(name)) != 0) {
    return SocketError(errno);
  }
  unix_path_ = path;
  sockets_.push_back(std::move(bound));
  return {};
}

Status Listener::Start(Handler handler) {
  stop_ = Descriptor(eventfd(0, EFD_CLOEXEC));
  if (!stop_.valid()) return Explained(address_, SocketError(errno));
  for (const Descriptor& socket : sockets_) {
    if (listen(socket.get(), SOMAXCONN) != 0) return Explained(address_, SocketError(errno));
  }
  thread_ = std::thread([this, handler = std::move(handler)] { AcceptUntilStopped(handler); });
  return {};
}

void Listener::AcceptUntilStopped(const Handler& handler) {
  std::vector<pollfd> watched = {{.fd = stop_.get(), .events = POLLIN}};
  for (const Descriptor& socket : sockets_) {
    watched.push_back({.fd = socket.get(), .events = POLLIN});
  }
  while (true) {
    if (poll(watched.data(), watched.size(), -1) < 0) continue;
    if (watched[0].revents != 0) return;
    for (const pollfd& entry : watched) {
      if (entry.revents != 0) AcceptOne(entry.fd, handler);
    }
  }
}

}  // namespace trihit
