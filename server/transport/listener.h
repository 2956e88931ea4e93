// The server's sockets. gRPC's own listener dies for good if it once runs out of descriptors, takes
// over a unix socket that is in use, and does not say why an address cannot be bound.

#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include "proto/channel/unix_address.h"
#include "server/store/file_lock.h"
#include "trihit/status.h"

namespace trihit {

struct HostPort {
  // Returns the host without brackets. [::] means every address, so on a system without IPv6 it
  // gives IPv4's wildcard.
  std::string NameToBind() const;

  // An IPv6 address keeps its brackets.
  std::string host;
  int port = 0;
};

StatusOr<HostPort> SplitHostPort(std::string_view address);

class Listener {
 public:
  // Takes ownership of `connection`.
  using Handler = std::function<void(int listening_socket, int connection)>;

  // Binds HOST:PORT or unix:PATH. Connections are refused until Start.
  static StatusOr<std::unique_ptr<Listener>> Bind(const std::string& address);

  // Refuses connections again.
  ~Listener();

  // It shows the port that was picked.
  const std::string& address() const { return address_; }

  // Whether only this machine can connect.
  bool local() const { return local_; }

  // Calls `handler`, on a thread of its own, with each new connection.
  Status Start(Handler handler);

 private:
  explicit Listener(std::string address) : address_(std::move(address)) {}

  Status BindTcp();
  Status BindUnix();
  void AcceptUntilStopped(const Handler& handler);

  std::string address_;
  bool local_ = true;
  std::vector<Descriptor> sockets_;
  std::string unix_path_;
  Descriptor unix_lock_;
  Descriptor stop_;
  std::thread thread_;
};

}  // namespace trihit
