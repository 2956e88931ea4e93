// A client's blocking calls: which replicas each one goes to, and how their answers are combined.

#include <future>

#include "client/library/client_state.h"
#include "client/library/requests/mesh_service.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "trihit/client.h"

namespace trihit {
namespace {

using internal::DeadlineAfter;
using internal::MeshService;
using internal::Replica;

// The replicas as they are now, each reached over a new connection.
class Fleet {
 public:
  using Visit = std::function<Status(const MeshService&)>;

  Fleet(const std::vector<internal::Address>& addresses, const internal::Dialer& dialer)
      : replicas_(internal::FindReplicas(addresses)), dialer_(dialer) {}

  // Fails with the first failure's code and every failure's message.
  Status VisitAll(const Visit& visit) const {
    Status failures;
    for (const Replica& replica : replicas_)
      Add(VisitOne(replica, visit, internal::kNever), failures);
    return failures;
  }

  // The same in parallel, so that a silent replica does not use up the others' time.
  Status VisitAllBy(internal::TimePoint deadline, const Visit& visit) const {
    std::vector<std::future<Status>> visits;
    visits.reserve(replicas_.size());
    for (const Replica& replica : replicas_) {
      visits.push_back(
          std::async(std::launch::async, [&] { return VisitOne(replica, visit, deadline); }));
    }
    Status failures;
    for (std::future<Status>& outcome : visits) Add(outcome.get(), failures);
    return failures;
  }

  // Goes on past replicas that cannot be reached, or that lack the mesh or its version.
  template <typename T>
  StatusOr<T> AskFirst(const std::function<StatusOr<T>(const MeshService&)>& ask) const {
    std::optional<T> answer;
    const auto visit = [&](const MeshService& service) -> Status {
      TRIHIT_ASSIGN_OR_RETURN(answer, ask(service));
      return {};
    };
    Status unreachable;
    Status lacking;
    for (const Replica& replica : replicas_) {
      Status status = VisitOne(replica, visit, internal::kNever);
      if (answer) return *std::move(answer);
      const StatusCode code = status.code();
      const bool lacks = code == StatusCode::kAborted || code == StatusCode::kNotFound;
      if (!lacks && code != StatusCode::kUnavailable) return status;
      Add(status, lacks ? lacking : unreachable);
    }
    return lacking.ok() ? unreachable : lacking;
  }

 private:
  static void Add(const Status& status, Status& failures) {
    if (status.ok()) return;
    failures = failures.ok()
                   ? status
                   : Status(failures.code(), failures.message() + "; " + status.message());
  }

  Status VisitOne(const Replica& replica, const Visit& visit, internal::TimePoint deadline) const {
    TRIHIT_RETURN_IF_ERROR(replica.lookup);
    const ClientOptions& options = dialer_.options();
    const StatusOr<MeshService> service =
        MeshService::Connect(dialer_, *replica.address.endpoint,
                             std::min(deadline, DeadlineAfter(options.connect_timeout)),
                             std::min(deadline, DeadlineAfter(options.mesh_timeout)));
    Status status = service.ok() ? visit(*service) : service.status();
    // An error from the only server needs no address.
    if (replicas_.size() == 1 && status.code() != StatusCode::kUnavailable) return status;
    return WithContext(replica.address.ToString(), status);
  }

  const std::vector<Replica> replicas_;
  const internal::Dialer& dialer_;
};

}  // namespace

StatusOr<MeshInfo> Client::PutMesh(std::string_view name, const Mesh& mesh,
                                   const PutOptions& options) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  TRIHIT_RETURN_IF_ERROR(WithContext("mesh " + Quoted(name), ValidateMesh(mesh)));
  MeshInfo info;
  const auto put = [&](const MeshService& service) -> Status {
    TRIHIT_ASSIGN_OR_RETURN(info, service.Put(name, mesh, options));
    return {};
  };
  TRIHIT_RETURN_IF_ERROR(Fleet(state_->addresses, *state_->dialer).VisitAll(put));
  return info;
}

Status Client::DeleteMesh(std::string_view name) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  Status absent;
  bool deleted = false;
  const auto remove = [&](const MeshService& service) {
    Status status = service.Delete(name);
    deleted |= status.ok();
    if (status.code() == StatusCode::kNotFound) absent = std::exchange(status, {});
    return status;
  };
  TRIHIT_RETURN_IF_ERROR(Fleet(state_->addresses, *state_->dialer).VisitAll(remove));
  return deleted ? Status() : absent;
}

StatusOr<MeshInfo> Client::GetMesh(std::string_view name, uint64_t version) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  const auto get = [&](const MeshService& service) -> StatusOr<MeshInfo> {
    StatusOr<MeshInfo> info = service.Get(name);
    const bool another =
        info.ok() ? info->version != version : info.status().code() == StatusCode::kNotFound;
    if (version == 0 || !another) return info;
    return MakeError(StatusCode::kAborted, "mesh {} no longer has version {}", Quoted(name),
                     FormatVersion(version));
  };
  return Fleet(state_->addresses, *state_->dialer).AskFirst<MeshInfo>(get);
}

StatusOr<std::vector<MeshInfo>> Client::ListMeshes() const {
  return Fleet(state_->addresses, *state_->dialer)
      .AskFirst<std::vector<MeshInfo>>(&MeshService::List);
}

StatusOr<Mesh> Client::DownloadMesh(std::string_view name) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  return Fleet(state_->addresses, *state_->dialer).AskFirst<Mesh>([&](const MeshService& service) {
    return service.Download(name);
  });
}

StatusOr<ServerInfo> Client::GetServerInfo() const {
  return Fleet(state_->addresses, *state_->dialer)
      .AskFirst<ServerInfo>(&MeshService::GetServerInfo);
}

Status Client::CheckHealth(internal::Duration timeout) const {
  const internal::TimePoint deadline = DeadlineAfter(timeout);
  return Fleet(state_->addresses, *state_->dialer).VisitAllBy(deadline, &MeshService::CheckHealth);
}

StatusOr<std::vector<Client>> Client::Replicas() const {
  const std::vector<Replica> replicas = internal::FindReplicas(state_->addresses);
  if (std::ranges::none_of(replicas, [](const Replica& replica) { return replica.lookup.ok(); })) {
    return replicas.front().lookup;
  }
  std::vector<Client> clients;
  clients.reserve(replicas.size());
  for (const Replica& replica : replicas) {
    const State state{
        replica.address.ToString(), {replica.address}, state_->dialer, state_->io_thread};
    clients.push_back(Client(std::make_unique<State>(state)));
  }
  return clients;
}

}  // namespace trihit
