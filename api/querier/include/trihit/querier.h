// One interface to a server, to meshes held in this process, or to a server with those meshes as
// its fallback. A game writes its tick once, and Response::source says which answered.
//
//   auto querier = trihit::Querier::Create({.client = {{.servers = "trihit:7341"}},
//                                           .engine = trihit::Engine::Options()});
//   querier->PutMesh("keep", mesh);
//   ...
//   trihit::Querier::Pending pending = querier->Submit(request, 8ms);
//   const trihit::Response& response = pending.Wait();
//
// Requests, responses and failures are those of trihit/client.h. Any number of threads may use one
// Querier at once. The engine runs on the calling thread, and takes as long as it needs.

#ifndef TRIHIT_QUERIER_H_
#define TRIHIT_QUERIER_H_

#include <chrono>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "trihit/client.h"
#include "trihit/engine.h"

namespace trihit {

// Give either or both.
struct QuerierOptions {
  // If present, requests go to these servers.
  std::optional<ClientOptions> client = {};
  // If present, meshes are also held in this process. With both, the engine answers the whole of a
  // request in which the server fails any valid query, if it holds all that the request asks. The
  // server is then asked only for the versions that the engine holds, so the two never disagree.
  std::optional<Engine::Options> engine = {};
};

class Querier {
  struct Request;
  struct State;

 public:
  // A submitted request, for one thread at a time. It may outlive its Querier. Dropping it discards
  // the answer, and hands its buffers back for a later request.
  class [[nodiscard]] Pending {
   public:
    Pending(Pending&&) noexcept;
    Pending& operator=(Pending&&) noexcept;
    ~Pending();

    // Whether the request has ended. It never waits for a server, but it runs the fallback.
    bool Poll();

    // Waits for the server until the request's deadline, and then runs the fallback if it has to.
    // The reference lives as long as this.
    const Response& Wait() &;

   private:
    friend class Querier;

    Pending(std::shared_ptr<State> state, std::unique_ptr<Request> request);

    std::shared_ptr<State> state_;
    std::unique_ptr<Request> request_;
  };

  // Touches no network. Copies share the connections and the meshes.
  static StatusOr<Querier> Create(const QuerierOptions& options);

  // Waits until a server answers, if there is one to wait for.
  Status Connect(std::chrono::nanoseconds timeout) const;

  // Copies what it needs of the request. Without a server, it answers before it returns.
  Pending Submit(std::span<const MeshQuery> request, std::chrono::nanoseconds timeout) const;

  // These block, so keep them out of a tick. A change is made in this process first, and stays made
  // there if a server then fails it.
  StatusOr<MeshInfo> PutMesh(std::string_view name, const Mesh& mesh) const;
  Status DeleteMesh(std::string_view name) const;
  // Asks a server only for a mesh that this process does not hold.
  StatusOr<MeshInfo> GetMesh(std::string_view name) const;

 private:
  explicit Querier(std::shared_ptr<State> state);

  std::shared_ptr<State> state_;
};

}  // namespace trihit

#endif  // TRIHIT_QUERIER_H_
