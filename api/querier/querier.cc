#include "trihit/querier.h"

#include <array>

#include "api/querier/local_answerer.h"
#include "api/querier/owned_request.h"
#include "proto/base/errors.h"
#include "proto/base/mutex.h"
#include "proto/base/text.h"
#include "proto/model/mesh_validation.h"

namespace trihit {
namespace {

// The engine would fail an invalid query in the same way.
Status ReasonToFallBack(const Response& response) {
  for (const StatusOr<Result>& result : response.results) {
    const StatusCode code = result.status().code();
    if (!result.ok() && code != StatusCode::kInvalidArgument &&
        code != StatusCode::kFailedPrecondition) {
      return result.status();
    }
  }
  return response.status;
}

}  // namespace

struct Querier::Request {
  internal::HeldMeshes meshes;
  bool can_fall_back = false;
  internal::OwnedRequest copy;
  internal::LocalAnswerer answerer;
  std::optional<trihit::Pending> sent;
  // Null until it has ended.
  const Response* response = nullptr;
};

struct Querier::State {
  using Spares = std::array<std::unique_ptr<Request>, 8>;

  std::unique_ptr<Request> TakeRequest() {
    const MutexLock lock(mutex);
    std::unique_ptr<Request> request =
        spare_count > 0 ? std::move(spares[--spare_count]) : std::make_unique<Request>();
    request->meshes = meshes;
    return request;
  }

  // A spare request must not keep a mesh alive that has been replaced.
  void Recycle(std::unique_ptr<Request> request) {
    request->sent.reset();
    request->response = nullptr;
    const MutexLock lock(mutex);
    if (request->meshes == meshes && spare_count < spares.size())
      spares[spare_count++] = std::move(request);
  }

  // Returns whether the name was in use. A null `mesh` removes it.
  bool Hold(std::string_view name, const Engine* mesh) {
    // These two are freed after the lock is released.
    internal::HeldMeshes before;
    Spares dropped;
    const MutexLock lock(mutex);
    auto changed = std::make_shared<SceneEngine::Meshes>(*meshes);
    const bool was_held = changed->erase(std::string(name)) > 0;
    if (mesh != nullptr) changed->emplace(name, *mesh);
    before = std::exchange(meshes, std::move(changed));
    dropped.swap(spares);
    spare_count = 0;
    return was_held;
  }

  std::optional<Client> client;
  std::optional<Engine::Options> engine;

  Mutex mutex = {};
  internal::HeldMeshes meshes TRIHIT_GUARDED_BY(mutex) = std::make_shared<SceneEngine::Meshes>();
  Spares spares TRIHIT_GUARDED_BY(mutex) = {};
  size_t spare_count TRIHIT_GUARDED_BY(mutex) = 0;
};

Querier::Pending::Pending(std::shared_ptr<State> state, std::unique_ptr<Request> request)
    : state_(std::move(state)), request_(std::move(request)) {}

Querier::Pending::Pending(Pending&&) noexcept = default;

Querier::Pending& Querier::Pending::operator=(Pending&& other) noexcept {
  Pending taken(std::move(other));
  state_.swap(taken.state_);
  request_.swap(taken.request_);
  return *this;
}

Querier::Pending::~Pending() {
  if (request_) state_->Recycle(std::move(request_));
}

bool Querier::Pending::Poll() {
  if (request_->response == nullptr && !request_->sent->Poll()) return false;
  Wait();
  return true;
}

const Response& Querier::Pending::Wait() & {
  Request& request = *request_;
  if (request.response != nullptr) return *request.response;
  const Response& answer = request.sent->Wait();
  Status reason = request.can_fall_back ? ReasonToFallBack(answer) : Status();
  if (reason.ok()) return *(request.response = &answer);
  Response& local = request.answerer.Answer(request.meshes, request.copy.queries());
  local.server_failure = std::move(reason);
  return *(request.response = &local);
}

Querier::Querier(std::shared_ptr<State> state) : state_(std::move(state)) {}

StatusOr<Querier> Querier::Create(const QuerierOptions& options) {
  if (!options.client && !options.engine)
    return InvalidArgument("nothing could answer; name a server, hold the meshes here, or do both");
  auto state = std::make_shared<State>();
  state->engine = options.engine;
  if (options.client) {
    TRIHIT_ASSIGN_OR_RETURN(state->client, Client::Create(*options.client));
  }
  return Querier(std::move(state));
}

Status Querier::Connect(std::chrono::nanoseconds timeout) const {
  return state_->client ? state_->client->Connect(timeout) : Status();
}

Querier::Pending Querier::Submit(std::span<const MeshQuery> request,
                                 std::chrono::nanoseconds timeout) const {
  std::unique_ptr<Request> made = state_->TakeRequest();
  if (!state_->client) {
    made->response = &made->answerer.Answer(made->meshes, request);
  } else if (state_->engine) {
    made->can_fall_back = made->copy.Assign(request, *made->meshes);
    made->sent = state_->client->Submit(made->copy.queries(), timeout);
  } else {
    made->sent = state_->client->Submit(request, timeout);
  }
  return {state_, std::move(made)};
}

StatusOr<MeshInfo> Querier::PutMesh(std::string_view name, const Mesh& mesh) const {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name));
  if (state_->engine) {
    const StatusOr<Engine> engine = Engine::Create(mesh, *state_->engine);
    TRIHIT_RETURN_IF_ERROR(WithContext("mesh " + Quoted(name), engine.status()));
    state_->Hold(name, &*engine);
  }
  return state_->client ? state_->client->PutMesh(name, mesh) : GetMesh(name);
}

Status Querier::DeleteMesh(std::string_view name) const {
  const bool was_held = state_->Hold(name, nullptr);
  Status status = state_->client ? state_->client->DeleteMesh(name) : internal::NotHeld(name);
  return was_held && status.code() == StatusCode::kNotFound ? Status() : status;
}

StatusOr<MeshInfo> Querier::GetMesh(std::string_view name) const {
  MutexLock lock(state_->mutex);
  if (const auto found = state_->meshes->find(name); found != state_->meshes->end()) {
    MeshInfo info = found->second.info();
    info.name = name;
    return info;
  }
  lock.Unlock();
  return state_->client ? state_->client->GetMesh(name) : internal::NotHeld(name);
}

}  // namespace trihit
