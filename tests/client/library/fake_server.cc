#include "tests/client/library/fake_server.h"

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server_builder.h>

#include <atomic>
#include <mutex>
#include <set>

#include "trihit/v1/collision.grpc.pb.h"

namespace trihit::testing {

class FakeServer::Service : public v1::CollisionService::Service {
 public:
  grpc::Status StreamQueries(
      grpc::ServerContext* context,
      grpc::ServerReaderWriter<v1::QueryResponse, v1::QueryRequest>* stream) override {
    {
      const std::lock_guard lock(mutex);
      peers.insert(context->peer());
    }
    for (v1::QueryRequest request; stream->Read(&request);) {
      v1::QueryResponse response = Answer(request);
      if (request.queries_size() > 0) {
        ++request_count;
        held.wait(true);
        const Status status = hook ? hook(request, response) : Status();
        if (!status.ok()) return {static_cast<grpc::StatusCode>(status.code()), status.message()};
      }
      stream->Write(response);
    }
    return grpc::Status::OK;
  }

  grpc::Status RunQueries(grpc::ServerContext*, const v1::QueryRequest*,
                          v1::QueryResponse*) override {
    ++probe_count;
    return {grpc::StatusCode::UNIMPLEMENTED, "even a refusal shows that the server is alive"};
  }

  static v1::QueryResponse Answer(const v1::QueryRequest& request) {
    v1::QueryResponse response;
    response.set_id(request.id());
    response.set_server_micros(7);
    for (const v1::Query& query : request.queries()) {
      v1::Result& result = *response.add_results();
      result.set_mesh_version(1);
      const auto& floats = query.locate().points_2d();
      for (int i = 0; i < floats.size(); i += 2) {
        result.add_triangles(static_cast<int>(floats[i]));
        for (uint32_t hit = 1; hit < query.max_hits(); ++hit) result.add_triangles(-1);
      }
      if (!query.has_scene()) continue;
      result.set_mesh_version(0);
      const v1::Scene& scene = request.scenes(static_cast<int>(query.scene()));
      result.mutable_instances()->Resize(result.triangles_size(), scene.placements_size());
    }
    for (const v1::Scene& scene : request.scenes()) {
      response.add_scenes()->mutable_mesh_versions()->Resize(scene.placements_size(), 1);
    }
    return response;
  }

  Hook hook;
  std::string address;
  std::atomic<int> request_count = 0;
  std::atomic<int> probe_count = 0;
  std::atomic<bool> held = false;
  std::mutex mutex;
  std::set<std::string> peers;
  std::unique_ptr<grpc::Server> server;
};

FakeServer::FakeServer(Hook hook) : service_(std::make_unique<Service>()) {
  service_->hook = std::move(hook);
  int port = 0;
  service_->server = grpc::ServerBuilder()
                         .AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0)
                         .AddListeningPort("127.0.0.1:0", grpc::InsecureServerCredentials(), &port)
                         .RegisterService(service_.get())
                         .BuildAndStart();
  service_->address = "127.0.0.1:" + std::to_string(port);
}

FakeServer::~FakeServer() {
  Release();
  service_->server->Shutdown(std::chrono::system_clock::now());
}

const std::string& FakeServer::address() const { return service_->address; }

int FakeServer::request_count() const { return service_->request_count; }

int FakeServer::probe_count() const { return service_->probe_count; }

int FakeServer::connection_count() const {
  const std::lock_guard lock(service_->mutex);
  return static_cast<int>(service_->peers.size());
}

void FakeServer::Hold() { service_->held = true; }

void FakeServer::Release() {
  service_->held = false;
  service_->held.notify_all();
}

}  // namespace trihit::testing
