#include "server/transport/metrics_endpoint.h"

#include <httplib.h>

#include <thread>

#include "proto/base/errors.h"
#include "proto/base/mutex.h"
#include "proto/base/text.h"
#include "server/transport/listener.h"

namespace trihit {

// prometheus-cpp has a web server of its own, but Debian builds that without IPv6.
struct MetricsEndpoint::State {
  State() {
    http.Get("/metrics", [this](const httplib::Request&, httplib::Response& response) {
      const MutexLock lock(mutex);
      response.status = scrape ? 200 : 503;
      if (scrape) response.set_content(scrape(), "text/plain; version=0.0.4; charset=utf-8");
    });
    // The library's own choice is SO_REUSEPORT, which would share the port with another server.
    http.set_socket_options([](int socket) {
      const int on = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof(on));
    });
    // These keep one client from holding the thread, or memory.
    http.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(1);
    http.set_payload_max_length(0);
  }

  httplib::Server http;
  Mutex mutex;
  std::function<std::string()> scrape TRIHIT_GUARDED_BY(mutex);
};

StatusOr<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::Start(
    const std::string& address, std::function<std::string()> scrape) {
  TRIHIT_ASSIGN_OR_RETURN(const HostPort parts, SplitHostPort(address));
  const auto state = std::make_shared<State>();
  httplib::Server& http = state->http;
  const int port = parts.port == 0 ? http.bind_to_any_port(parts.NameToBind())
                   : http.bind_to_port(parts.NameToBind(), parts.port) ? parts.port
                                                                       : -1;
  if (port < 0) {
    return MakeError(StatusCode::kUnavailable,
                     "cannot serve metrics on {}: it is in use, or not an address of this machine; "
                     "change --metrics-listen",
                     Printable(address));
  }
  std::unique_ptr<MetricsEndpoint> endpoint(new MetricsEndpoint);
  endpoint->address_ = fmt::format("{}:{}", parts.host, port);
  endpoint->state_ = state;
  const MutexLock lock(state->mutex);
  state->scrape = std::move(scrape);
  // The pool is made here, where a failure to start its thread can be reported. The server owns it.
  http.new_task_queue = [pool = new httplib::ThreadPool(1)] { return pool; };
  // A drain has no time to wait for a slow client, so the thread is never joined.
  std::thread([state] { state->http.listen_after_bind(); }).detach();
  return endpoint;
}

MetricsEndpoint::~MetricsEndpoint() {
  const MutexLock lock(state_->mutex);
  state_->scrape = nullptr;
  state_->http.stop();
}

}  // namespace trihit
