// Creating and closing a client, and its queries. client_meshes.cc has the rest.

#include "trihit/client.h"

#include "client/library/client_state.h"
#include "proto/base/errors.h"

namespace trihit {

using internal::Duration;
using internal::kNever;

Pending::Pending(std::shared_ptr<internal::Call> call) : call_(std::move(call)) {}

bool Pending::Poll() { return call_->Poll(); }

bool Pending::WaitUntil(std::chrono::steady_clock::time_point time) {
  return call_->WaitUntil(time);
}

const Response& Pending::Wait() & {
  call_->WaitUntil(kNever);
  return call_->response();
}

Response Pending::Wait() && {
  const std::shared_ptr<internal::Call> call = std::move(call_);
  call->WaitUntil(kNever);
  return std::move(call->response());
}

void Pending::OnDone(std::function<void(Response&)> callback) && {
  std::exchange(call_, nullptr)->OnDone(std::move(callback));
}

IoThread::IoThread() : state_(std::make_shared<State>()) {}

std::shared_ptr<internal::Call> Client::State::Start(std::span<const MeshQuery> request,
                                                     Duration timeout, bool will_await) const {
  auto call = std::make_shared<internal::Call>(loop, in_flight, timeout);
  call->Start(
      request, [pool = pool, call] { pool->Enqueue(call); }, will_await);
  return call;
}

void Client::State::Close() const {
  const bool in_callback = loop->OnIoThread();
  // Tasks and callbacks each run in order, so a round ends after all that was queued before it.
  // Another round is needed if those callbacks submitted more requests.
  do {
    internal::Event round;
    const auto end_round = [this, &round] { loop->Signal(round); };
    loop->Begin(
        [&] {
          pool->Close();
          in_callback ? end_round() : loop->PostCallback(end_round);
        },
        /*will_await=*/true);
    loop->Await(round, kNever);
  } while (!in_callback && in_flight->pending_count() > 0);
}

StatusOr<Client> Client::Create(const ClientOptions& options) {
  if (options.max_in_flight == 0) return InvalidArgument("max_in_flight is 0; give 1 or more");
  if (options.connect_timeout <= Duration::zero() || options.mesh_timeout <= Duration::zero()) {
    return InvalidArgument("connect_timeout and mesh_timeout must be more than 0");
  }
  TRIHIT_ASSIGN_OR_RETURN(auto addresses, internal::ParseAddresses(options.servers));
  TRIHIT_ASSIGN_OR_RETURN(auto dialer, internal::Dialer::Create(options));
  return Client(
      std::make_unique<State>(State{options.servers, std::move(addresses), std::move(dialer),
                                    options.io_thread ? *options.io_thread : IoThread()}));
}

Client::Client(std::unique_ptr<State> state) : state_(std::move(state)) {}

Client::Client(Client&&) noexcept = default;

Client& Client::operator=(Client&& other) noexcept {
  if (state_ && this != &other) state_->Close();
  state_ = std::move(other.state_);
  return *this;
}

Client::~Client() {
  if (state_) state_->Close();
}

const std::string& Client::servers() const { return state_->servers; }

Status Client::Connect(Duration timeout) const { return Run({}, timeout).status; }

Pending Client::Submit(std::span<const MeshQuery> request, Duration timeout) const {
  return Pending(state_->Start(request, timeout, /*will_await=*/false));
}

Response Client::Run(std::span<const MeshQuery> request, Duration timeout) const {
  return Pending(state_->Start(request, timeout, /*will_await=*/true)).Wait();
}

StatusOr<Result> Client::Run(std::string_view mesh, const Query& query, Duration timeout) const {
  const MeshQuery request[] = {{std::string(mesh), query}};
  Pending pending(state_->Start(request, timeout, /*will_await=*/true));
  pending.Wait();
  return std::move(pending.call_->response().results.front());
}

}  // namespace trihit
