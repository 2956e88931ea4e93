#pragma once

#include <functional>
#include <memory>
#include <string>

#include "trihit/status.h"

namespace trihit::v1 {
class QueryRequest;
class QueryResponse;
}  // namespace trihit::v1

namespace trihit::testing {

// A CollisionService that misbehaves to order. Left alone, it answers Locate with the triangle
// whose index is the point's x, at version 1, so that every answer shows what it belongs to. For a
// scene, the instance is the number of its placements.
class FakeServer {
 public:
  // Sees each request that has queries, and may change its answer. A failure ends the stream.
  using Hook = std::function<Status(const v1::QueryRequest&, v1::QueryResponse&)>;

  explicit FakeServer(Hook hook = {});
  ~FakeServer();

  const std::string& address() const;
  // Requests that had queries.
  int request_count() const;
  // RunQueries calls, with which a client asks whether a silent server is alive.
  int probe_count() const;
  // The connections that streams have come over.
  int connection_count() const;

  // In between, the streams neither answer nor read, while the rest of the server stays alive.
  void Hold();
  void Release();

 private:
  class Service;

  std::unique_ptr<Service> service_;
};

}  // namespace trihit::testing
