#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <optional>
#include <string_view>

#include "server/service/call.h"
#include "server/service/service.h"
#include "server/transport/access.h"

namespace trihit {

// One RPC: who may call it, how many at once, and its handler.
struct Route {
  Route(std::string_view path, Role role, Handler (*handler)(Call&, Service&), size_t limit,
        std::string_view flag = {})
      : path(path), role(role), handler(handler), limit(limit), flag(flag) {}

  // Such as "PutMesh".
  std::string_view method() const { return path.substr(path.rfind('/') + 1); }

  const std::string_view path;
  const Role role;
  Handler (*const handler)(Call&, Service&);
  const size_t limit;
  // The flag that sets the limit, if there is one.
  const std::string_view flag;

  std::atomic<size_t> open = 0;
  std::array<std::atomic<uint64_t>, kStatusCodeCount> ended = {};
};

// Authorizes and counts every call. Each RPC has a limit of its own, so that a server full of
// streams still answers its health checks and its operator.
class Routes {
 public:
  Routes(const Service& service, const Access& access);

  // Null for an unknown path.
  Route* Find(std::string_view path);

  // On success it increments Route::open, which the caller decrements when the call ends.
  Status Enter(Route& route, std::optional<std::string_view> authorization) const;

  const std::deque<Route>& all() const { return routes_; }

 private:
  const Service& service_;
  const Access access_;
  std::deque<Route> routes_;
};

}  // namespace trihit
