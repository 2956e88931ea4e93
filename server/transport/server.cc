#include "server/transport/server.h"

#include <absl/synchronization/mutex.h>
#include <grpc/grpc.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <condition_variable>
#include <thread>

#include "proto/base/errors.h"
#include "proto/base/machine.h"
#include "proto/channel/settings.h"
#include "server/transport/grpc_call.h"
#include "server/transport/listener.h"
#include "server/transport/metrics.h"
#include "server/transport/metrics_endpoint.h"
#include "server/transport/server_tls.h"

namespace trihit {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

constexpr milliseconds kCheckInterval(100);
constexpr milliseconds kDrainCheckInterval(5);

// This long after a drain starts, work is cancelled, and then connections are closed.
constexpr milliseconds kAbortAfter(3500);
constexpr milliseconds kHangUpAfter(3800);
// How long clients have to acknowledge the close. An idle client may never do so.
constexpr milliseconds kCloseTimeout(200);

// Calls that can arrive at once without queueing inside gRPC.
constexpr int kAcceptsAheadPerThread = 4;

// A backstop for gRPC's buffers. Past it gRPC ends calls at random, so it lies far above real use.
uint64_t TransportMemory() { return std::max(UsableMemory() / 4, uint64_t{128} << 20); }

class GrpcServer final : public Server {
 public:
  GrpcServer(const Settings& settings, MeshStore& store, std::unique_ptr<Listener> listener,
             const Access& access)
      : service_(settings, store), routes_(service_, access), listener_(std::move(listener)) {}

  ~GrpcServer() override {
    if (!server_) return;
    Drain();
    // Its destructor, too, would wait for any thread that gRPC has failed to start.
    [[maybe_unused]] static grpc::Server* volatile const kept = server_.release();
  }

  Status Prepare() {
    const Settings& settings = service_.settings;
    if (!settings.tls.certificate.empty()) {
      TRIHIT_ASSIGN_OR_RETURN(tls_, ServerTls::Create(settings.tls));
    }
    if (settings.metrics_listen.empty()) return {};
    const auto scrape = [this] { return ScrapeMetrics(service_, routes_, tls_.get()); };
    TRIHIT_ASSIGN_OR_RETURN(metrics_, MetricsEndpoint::Start(settings.metrics_listen, scrape));
    return {};
  }

  Status Start() override {
    grpc::ServerBuilder builder;
    ApplyServerSettings(builder);
    builder.SetResourceQuota(grpc::ResourceQuota("trihitd").Resize(TransportMemory()));
    builder.RegisterAsyncGenericService(&generic_);
    acceptor_ = builder.experimental().AddExternalConnectionAcceptor(
        grpc::ServerBuilder::experimental_type::ExternalConnectionType::FROM_FD,
        tls_ ? tls_ : grpc::InsecureServerCredentials());
    // These threads come first, since gRPC's server cannot shut down without one.
    loop_.emplace(builder.AddCompletionQueue(), service_).Start();
    server_ = builder.BuildAndStart();
    if (!server_) return {StatusCode::kInternal, "gRPC did not start; the lines above say why"};

    service_.phase = Phase::kServing;
    calls_.emplace(generic_, loop_->queue(), routes_, service_);
    for (int i = 0; i < kAcceptsAheadPerThread * service_.settings.threads; ++i) {
      calls_->AcceptNext();
    }
    timeout_thread_ =
        std::jthread([this](const std::stop_token& stop) { CheckTimeoutsUntil(stop); });
    return listener_->Start([this](int listening_socket, int connection) {
      grpc::experimental::ExternalConnectionAcceptor::NewConnectionParameters parameters{
          .listener_fd = listening_socket, .fd = connection};
      acceptor_->HandleNewConnection(&parameters);
    });
  }

  std::string address() const override { return listener_->address(); }
  std::string metrics_address() const override { return metrics_ ? metrics_->address() : ""; }

 private:
  void CheckTimeoutsUntil(const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any sleep;
    while (!sleep.wait_for(lock, stop, kCheckInterval, [&] { return stop.stop_requested(); })) {
      calls_->CheckTimeouts(Clock::now());
      LogSuppressedCounts();
    }
  }

  // Stays in `phase` until `end`. From kClosing on, it returns as soon as no call is open.
  void Enter(Phase phase, Clock::time_point end) {
    service_.phase = phase;
    do {
      calls_->CheckTimeouts(Clock::now());
      if (phase >= Phase::kClosing && !calls_->busy()) return;
      std::this_thread::sleep_for(kDrainCheckInterval);
    } while (Clock::now() < end);
  }

  void Drain() {
    const Clock::time_point start = Clock::now();
    timeout_thread_ = {};
    Enter(Phase::kDraining, start + service_.settings.drain_delay);
    listener_.reset();
    Enter(Phase::kClosing, start + kAbortAfter);
    if (calls_->busy()) Log(LogLevel::kWarn, "cancelling the calls that have not ended in time");
    Enter(Phase::kAborting, start + kHangUpAfter);
    server_->Shutdown(std::chrono::system_clock::now() + kCloseTimeout);
    while (!calls_->empty()) Enter(Phase::kAborting, Clock::now());
  }

  Service service_;
  Routes routes_;
  std::shared_ptr<ServerTls> tls_;
  std::unique_ptr<MetricsEndpoint> metrics_;
  grpc::AsyncGenericService generic_;
  std::optional<CallTable> calls_;
  std::optional<EventLoop> loop_;
  std::unique_ptr<grpc::Server> server_;
  std::unique_ptr<grpc::experimental::ExternalConnectionAcceptor> acceptor_;
  std::unique_ptr<Listener> listener_;
  std::jthread timeout_thread_;
};

}  // namespace

void Server::StartGrpc() {
  // Debian builds Abseil with its deadlock detector on, which triples the cost of gRPC's locks.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  grpc_init();
}

StatusOr<std::unique_ptr<Server>> Server::Create(const Settings& settings, MeshStore& store) {
  TRIHIT_ASSIGN_OR_RETURN(std::unique_ptr<Listener> listener, Listener::Bind(settings.listen));
  TRIHIT_ASSIGN_OR_RETURN(const Access access, Access::Create(settings, listener->local()));
  auto server = std::make_unique<GrpcServer>(settings, store, std::move(listener), access);
  TRIHIT_RETURN_IF_ERROR(server->Prepare());
  return std::unique_ptr<Server>(std::move(server));
}

}  // namespace trihit
