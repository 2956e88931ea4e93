// Asks one trihitd, or several replicas, from a game loop:
//
//   trihit::StatusOr<trihit::Client> client = trihit::Client::Create({.servers = "trihit:7341"});
//   ...
//   const trihit::MeshQuery request[] = {{"keep", {trihit::Ground{feet, 0.4F}}},
//                                        {"keep", {trihit::Raycast{sight_lines}}}};
//   trihit::Pending pending = client->Submit(request, 4ms);
//   DoOtherWork();
//   const trihit::Response& response = pending.Wait();
//   if (response.results[0].ok()) Stand(response.results[0]->heights);
//
// Ownership. A call copies what it needs of its arguments, points and scenes included, before it
// returns.
//
// Threads. Any number of threads may use one Client at once. A thread that waits does the network
// I/O itself, and may spin briefly before it sleeps; when none waits, an IoThread does the I/O.
// Callbacks run on the IoThread.
//
// Failure. Every request ends exactly once, by its deadline. Until then, what a lost, draining or
// frozen server left unanswered is sent again, to any replica. A late answer is dropped.
//   kDeadlineExceeded   A server is connected, but did not answer in time. Under overload, a
//   request
//                       with less than a second left ends early if it is likely to be late.
//   kUnavailable        No server was connected at the deadline. The client keeps trying.
//   kResourceExhausted  ClientOptions::max_in_flight requests were already in flight, or the
//                       servers are overloaded or at one of their limits.
//   kUnauthenticated    Every server refuses the token. Reported at once, as are kPermissionDenied
//                       and kUnimplemented, which come from a proxy or from another program.
//   kCancelled          The client was destroyed.
// One query can also fail while the others are answered. After kNotFound or kAborted the whole
// request is tried on the other replicas, and if none does better, the first result stands.
//   kNotFound           The replica that answered lacks a mesh that it needs.
//   kFailedPrecondition The query is Inside, and no mesh that it asks has a closed group.
//   kResourceExhausted  The filter or the scene is too large for one message.
//   kUnimplemented      The server is too old for this query.
//   kInvalidArgument    A parameter, a name or a transform is wrong; the message says which.
//   kAborted            A mesh has another version than the query or its placement requires, or
//                       kept being replaced between the parts of a large request.

#ifndef TRIHIT_CLIENT_H_
#define TRIHIT_CLIENT_H_

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "trihit/mesh.h"
#include "trihit/query.h"
#include "trihit/scene.h"
#include "trihit/status.h"

namespace trihit {

namespace internal {
class Call;
}

// A query, and the mesh or the scene that it asks.
struct MeshQuery {
  std::string mesh = {};
  Query query;
  // If not 0, the query fails unless the mesh has this version.
  uint64_t mesh_version = 0;
  // If this is set, `mesh` must be empty and `mesh_version` 0. Queries that point at the same Scene
  // share one copy of it in the request.
  const Scene* scene = nullptr;
};

// Who answered a request.
enum class Source {
  kNone = 0,  // The request failed as a whole.
  kServer = 1,
  kEngine = 2,  // A Querier's own meshes.
};

struct Response {
  // Why the request failed as a whole. Each of `results` then holds this failure too.
  Status status;
  // One for each query, in order. All that ask or place the same mesh see one version of it.
  std::vector<StatusOr<Result>> results;
  // What the server spent between reading the request and answering it.
  std::chrono::microseconds server_time{0};
  // For each query, the version of each placement's mesh, to which Result::groups refers. It is
  // empty for a query that asked a plain mesh or failed.
  std::vector<std::vector<uint64_t>> scene_versions = {};
  Source source = Source::kNone;
  // Why the server's answer was of no use, if a Querier has fallen back on its own meshes.
  Status server_failure = {};
};

// A submitted request, for one thread at a time. It may outlive its Client. Dropping it discards
// the answer, and hands its buffers back for a later request, so that a steady tick allocates
// little.
class [[nodiscard]] Pending {
 public:
  Pending(Pending&&) noexcept = default;
  Pending& operator=(Pending&&) noexcept = default;

  // Whether the request has ended, so that Wait() returns at once. Never blocks.
  bool Poll();

  // Waits until the request ends or `time` comes, and returns whether it has ended. It does not
  // cancel the request.
  bool WaitUntil(std::chrono::steady_clock::time_point time);

  // Waits for the end, which comes by the request's deadline. The reference lives as long as this.
  const Response& Wait() &;
  Response Wait() &&;

  // Gives up the handle. `callback` runs once, on the IoThread, when the request has ended; or here
  // and now if the Client and its IoThread are gone. It may move from the response and call any
  // Client, but must not throw, and holds up that IoThread for as long as it runs.
  void OnDone(std::function<void(Response&)> callback) &&;

 private:
  friend class Client;

  explicit Pending(std::shared_ptr<internal::Call> call);

  std::shared_ptr<internal::Call> call_;
};

// A thread that connects, sends and receives for any number of clients, and runs their callbacks
// one at a time. Copies share the thread, which ends with the last of them and of its clients.
class IoThread {
 public:
  IoThread();

 private:
  friend class Client;
  struct State;

  std::shared_ptr<State> state_;
};

// Files are PEM. They are read again for each new connection, so they can be renewed in place.
struct TlsOptions {
  // The authorities that vouch for the server. If empty, the system's.
  std::string ca_file = {};
  // For mutual TLS: both or neither.
  std::string cert_file = {};
  std::string key_file = {};
  // The name on the server's certificate. If empty, the host in its address.
  std::string server_name = {};
};

struct ClientOptions {
  // Comma-separated: HOST:PORT, HOST for port 7341, or unix:PATH. Each address that a host name
  // has is a replica, and names are looked up again every few seconds.
  std::string servers = "127.0.0.1:7341";
  // The query or admin token, or a file that holds it; not both. Without TLS, the network sees it.
  std::string token = {};
  std::string token_file = {};
  // If absent, connections are not encrypted.
  std::optional<TlsOptions> tls = {};
  // Requests that have been submitted and have not ended. At least 1.
  size_t max_in_flight = 256;
  // For one attempt to connect to one replica.
  std::chrono::nanoseconds connect_timeout = std::chrono::seconds(4);
  // For one call about meshes to one replica, such as a whole upload.
  std::chrono::nanoseconds mesh_timeout = std::chrono::minutes(10);
  // If absent, the client has one of its own. Clients never share a connection.
  std::optional<IoThread> io_thread = {};
};

struct PutOptions {
  // If present, the upload fails with kAborted unless the mesh that it replaces has this version.
  // 0 requires that there is none.
  std::optional<uint64_t> expected_version = {};
  // Called on the caller's thread with the fraction sent to the current replica, from 0 to 1. After
  // 1, the server builds its indexes.
  std::function<void(double)> on_progress = {};
};

struct ServerInfo {
  // Such as "0.1.0".
  std::string release;
  Algorithm default_algorithm = Algorithm::kExact;
  // The vector instructions in use, such as "AVX2".
  std::string simd_target;
  uint32_t query_threads = 0;
  uint64_t memory_used_bytes = 0;
  uint64_t memory_budget_bytes = 0;
  // Whether meshes outlive the process.
  bool durable = false;
  // Whether PutMesh and DeleteMesh are refused.
  bool read_only = false;
};

class Client {
 public:
  // Checks the options and their files. It touches no network, so the servers need not be up.
  static StatusOr<Client> Create(const ClientOptions& options = {});

  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  // Ends the requests in flight with kCancelled, and also any that their callbacks submit, so a
  // callback must not retry on that code. Unless called from a callback, it waits for those
  // callbacks. It does not wait for the network.
  ~Client();

  // Queries. The first call of these opens a stream to each replica, which the client then keeps
  // up in the background. Each request goes to the replica that has the least to do.

  // Waits until a replica answers, so that the first tick need not.
  Status Connect(std::chrono::nanoseconds timeout) const;

  // Never blocks. The request's deadline is `timeout` from now. It may be of any size: one that is
  // too large for a message travels in parts, each with the whole of the scenes that it asks.
  Pending Submit(std::span<const MeshQuery> request, std::chrono::nanoseconds timeout) const;

  // Submits and waits.
  Response Run(std::span<const MeshQuery> request,
               std::chrono::nanoseconds timeout = std::chrono::seconds(10)) const;
  StatusOr<Result> Run(std::string_view mesh, const Query& query,
                       std::chrono::nanoseconds timeout = std::chrono::seconds(10)) const;

  // Meshes and servers. These block, each over a new connection, so keep them out of a tick. Where
  // nothing listens, they fail at once with kUnavailable.

  // These two go to every replica, and fail if any does; the others keep the change. DeleteMesh
  // fails with kNotFound only if no replica had the mesh.
  StatusOr<MeshInfo> PutMesh(std::string_view name, const Mesh& mesh,
                             const PutOptions& options = {}) const;
  Status DeleteMesh(std::string_view name) const;

  // These ask the first replica that can be reached, and that has the mesh if one is named. With a
  // `version`, such as the one that a Result's groups refer to, GetMesh asks the first that has it,
  // or fails with kAborted.
  StatusOr<MeshInfo> GetMesh(std::string_view name, uint64_t version = 0) const;
  StatusOr<std::vector<MeshInfo>> ListMeshes() const;
  StatusOr<Mesh> DownloadMesh(std::string_view name) const;
  StatusOr<ServerInfo> GetServerInfo() const;

  // Succeeds if every replica says, within `timeout`, that it is serving. Needs no token.
  Status CheckHealth(std::chrono::nanoseconds timeout) const;

  // A client for each replica alone, with the same options. It connects to nothing, but looks names
  // up, and fails if that leaves no address. Otherwise a name that is not found gets a client whose
  // calls report that.
  StatusOr<std::vector<Client>> Replicas() const;

  // ClientOptions::servers; for one of Replicas(), its address.
  const std::string& servers() const;

 private:
  struct State;

  explicit Client(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace trihit

#endif  // TRIHIT_CLIENT_H_
