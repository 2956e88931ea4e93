#include "tests/e2e/server/calls.h"

#include <ctime>
#include <stdexcept>

#include "proto/channel/health.h"
#include "proto/codec/mesh_codec.h"
#include "proto/codec/query_codec.h"
#include "proto/model/contract_limits.h"
#include "standard/health.pb.h"
#include "tests/support/meshes/generated.h"

namespace trihit::testing {
namespace {

std::chrono::nanoseconds CpuTime(const Process& process) {
  clockid_t clock = 0;
  timespec time{};
  clock_getcpuclockid(process.pid(), &clock);
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

Status Ask(const Wire& wire, const std::string& method, const WireCall::Message& request,
           WireCall::Message& response) {
  WireCall call(wire, method);
  call.Send(request);
  call.CloseSend();
  call.Receive(response);
  return call.Finish();
}

v1::PutMeshRequest HeaderOf(const std::string& name, const Mesh& mesh) {
  v1::PutMeshRequest request;
  EncodeMeshHeader(name, mesh, *request.mutable_header());
  return request;
}

Status FinishUpload(WireCall& upload, const Mesh& mesh) {
  v1::PutMeshRequest request;
  for (size_t i = 0; i < MeshChunkCount(mesh); ++i) {
    EncodeMeshChunk(mesh, i, *request.mutable_chunk());
    upload.Send(request);
  }
  upload.CloseSend();
  return upload.Finish();
}

Status Put(const Wire& wire, const std::string& name, const Mesh& mesh) {
  WireCall upload(wire, kPutMesh);
  upload.Send(HeaderOf(name, mesh));
  return FinishUpload(upload, mesh);
}

Status Delete(const Wire& wire, const std::string& name) {
  v1::DeleteMeshRequest request;
  request.set_name(name);
  v1::DeleteMeshResponse response;
  return Ask(wire, "/trihit.v1.MeshService/DeleteMesh", request, response);
}

StatusOr<v1::GetServerInfoResponse> ServerInfo(const Wire& wire) {
  v1::GetServerInfoResponse response;
  const Status status =
      Ask(wire, "/trihit.v1.MeshService/GetServerInfo", v1::GetServerInfoRequest(), response);
  if (!status.ok()) return status;
  return response;
}

bool IsServing(const Wire& wire) {
  grpc::health::v1::HealthCheckResponse response;
  return Ask(wire, kHealthCheckMethod, grpc::health::v1::HealthCheckRequest(), response).ok() &&
         SaysServing(response.SerializeAsString());
}

v1::QueryRequest GroundRequest(const std::string& mesh, int count) {
  const std::vector<Vec3> points(count, {1, 0, 2});
  v1::QueryRequest request;
  EncodeQuery(mesh, 0, {Ground{points, kUnlimited}}, *request.add_queries());
  return request;
}

StatusOr<float> HeightOf(const Wire& wire, const std::string& mesh) {
  v1::QueryResponse response;
  if (Status status = Ask(wire, kRunQueries, GroundRequest(mesh), response); !status.ok()) {
    return status;
  }
  const v1::Result& result = response.results(0);
  if (result.has_error()) return DecodeError(result.error());
  return result.heights(0);
}

v1::QueryResponse Exchange(WireCall& stream, const v1::QueryRequest& request) {
  v1::QueryResponse response;
  if (stream.Send(request) && stream.Receive(response)) return response;
  throw std::runtime_error("the stream ended with " + stream.Finish().ToString());
}

v1::QueryRequest PrepareHeavyRequest(const Wire& wire) {
  Put(wire, "fan", Fan(20'000)).CheckOk();
  const std::vector<Vec3> above_the_hub(kMaxItemsPerRequest, {0, 1, 0});
  v1::QueryRequest request;
  EncodeQuery("fan", 0, {Nearest{above_the_hub}}, *request.add_queries());
  return request;
}

void StartHeavyRequest(const ServerProcess& server, WireCall& call,
                       const v1::QueryRequest& request) {
  const auto busy = CpuTime(server) + std::chrono::milliseconds(60);
  if (!call.Send(request) || !Eventually([&] { return CpuTime(server) > busy; })) {
    throw std::runtime_error("the server did not take up the request");
  }
}

}  // namespace trihit::testing
