#include "client/library/requests/mesh_service.h"

#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include "proto/base/errors.h"
#include "proto/channel/health.h"
#include "proto/codec/mesh_codec.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "trihit/v1/mesh.grpc.pb.h"

namespace trihit::internal {
namespace {

using Stub = v1::MeshService::Stub;

// Assembles the mesh, and checks it against the version that the server names.
StatusOr<Mesh> ReadMesh(grpc::ClientReader<v1::DownloadMeshResponse>& reader) {
  v1::DownloadMeshResponse message;
  if (!reader.Read(&message)) return Status(StatusCode::kDataLoss, "it is empty");
  const uint64_t version = message.version();
  TRIHIT_ASSIGN_OR_RETURN(MeshAssembler assembler, MeshAssembler::Create(message.header()));
  do {
    TRIHIT_RETURN_IF_ERROR(assembler.Add(message.chunk()));
  } while (reader.Read(&message));
  TRIHIT_ASSIGN_OR_RETURN(Mesh mesh, std::move(assembler).Finish());
  TRIHIT_RETURN_IF_ERROR(ValidateMesh(mesh));
  if (MeshVersion(mesh) == version) return mesh;
  return MakeError(StatusCode::kDataLoss, "it does not match version {}", FormatVersion(version));
}

}  // namespace

MeshService::MeshService(Connection connection, TimePoint deadline)
    : connection_(std::move(connection)), deadline_(deadline) {}

StatusOr<MeshService> MeshService::Connect(const Dialer& dialer, const Endpoint& endpoint,
                                           TimePoint connect_deadline, TimePoint calls_deadline) {
  TRIHIT_ASSIGN_OR_RETURN(Connection connection, dialer.Dial(endpoint));
  grpc::Channel& channel = *connection.channel;
  for (grpc_connectivity_state state = channel.GetState(/*try_to_connect=*/true);
       state == GRPC_CHANNEL_IDLE || state == GRPC_CHANNEL_CONNECTING;
       state = channel.GetState(/*try_to_connect=*/true)) {
    if (!channel.WaitForStateChange(state, ToGrpcDeadline(connect_deadline))) {
      return Status(StatusCode::kUnavailable, "the server does not answer");
    }
  }
  return MeshService(std::move(connection), calls_deadline);
}

template <typename Method, typename Request, typename Reply>
Status MeshService::Ask(Method method, const Request& request, Reply& reply) const {
  grpc::ClientContext context;
  connection_.Prepare(context, deadline_);
  return Explain((Stub(connection_.channel).*method)(&context, request, &reply));
}

StatusOr<MeshInfo> MeshService::Put(std::string_view name, const Mesh& mesh,
                                    const PutOptions& options) const {
  grpc::ClientContext context;
  connection_.Prepare(context, deadline_);
  Stub stub(connection_.channel);
  v1::PutMeshResponse reply;
  const auto writer = stub.PutMesh(&context, &reply);

  v1::PutMeshRequest message;
  EncodeMeshHeader(name, mesh, *message.mutable_header());
  if (options.expected_version) message.set_expected_version(*options.expected_version);
  const size_t chunks = MeshChunkCount(mesh);
  for (size_t sent = 0; sent < chunks;) {
    EncodeMeshChunk(mesh, sent, *message.mutable_chunk());
    if (!writer->Write(message)) break;
    message.clear_header();
    message.clear_expected_version();
    ++sent;
    if (options.on_progress) options.on_progress(static_cast<double>(sent) / chunks);
  }
  writer->WritesDone();
  TRIHIT_RETURN_IF_ERROR(Explain(writer->Finish()));
  return DecodeMeshInfo(reply.mesh());
}

Status MeshService::Delete(std::string_view name) const {
  v1::DeleteMeshRequest request;
  request.set_name(std::string(name));
  v1::DeleteMeshResponse reply;
  return Ask(&Stub::DeleteMesh, request, reply);
}

StatusOr<MeshInfo> MeshService::Get(std::string_view name) const {
  v1::GetMeshRequest request;
  request.set_name(std::string(name));
  v1::GetMeshResponse reply;
  TRIHIT_RETURN_IF_ERROR(Ask(&Stub::GetMesh, request, reply));
  return DecodeMeshInfo(reply.mesh());
}

StatusOr<std::vector<MeshInfo>> MeshService::List() const {
  std::vector<MeshInfo> meshes;
  v1::ListMeshesRequest request;
  do {
    v1::ListMeshesResponse page;
    TRIHIT_RETURN_IF_ERROR(Ask(&Stub::ListMeshes, request, page));
    for (const v1::MeshInfo& mesh : page.meshes()) meshes.push_back(DecodeMeshInfo(mesh));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return meshes;
}

StatusOr<Mesh> MeshService::Download(std::string_view name) const {
  grpc::ClientContext context;
  connection_.Prepare(context, deadline_);
  Stub stub(connection_.channel);
  v1::DownloadMeshRequest request;
  request.set_name(std::string(name));
  const auto reader = stub.DownloadMesh(&context, request);
  StatusOr<Mesh> mesh = ReadMesh(*reader);
  // Finish() would wait for ever behind unread messages.
  if (v1::DownloadMeshResponse rest; !mesh.ok() && reader->Read(&rest)) context.TryCancel();
  const Status status = Explain(reader->Finish());
  if (!status.ok() && (mesh.ok() || status.code() != StatusCode::kCancelled)) return status;
  if (mesh.ok()) return mesh;
  return MakeError(StatusCode::kDataLoss, "the download is damaged: {}", mesh.status().message());
}

StatusOr<ServerInfo> MeshService::GetServerInfo() const {
  v1::GetServerInfoResponse reply;
  TRIHIT_RETURN_IF_ERROR(Ask(&Stub::GetServerInfo, v1::GetServerInfoRequest(), reply));
  return ServerInfo{.release = reply.release(),
                    .default_algorithm = static_cast<Algorithm>(reply.default_algorithm()),
                    .simd_target = reply.simd_target(),
                    .query_threads = reply.query_threads(),
                    .memory_used_bytes = reply.memory_used_bytes(),
                    .memory_budget_bytes = reply.memory_budget_bytes(),
                    .durable = reply.durable(),
                    .read_only = reply.read_only()};
}

Status MeshService::CheckHealth() const {
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(ToGrpcDeadline(deadline_));
  const grpc::Slice empty;
  grpc::GenericStub stub(connection_.channel);
  const auto call =
      stub.PrepareUnaryCall(&context, kHealthCheckMethod, grpc::ByteBuffer(&empty, 1), &queue);
  call->StartCall();
  grpc::ByteBuffer reply;
  grpc::Status status;
  call->Finish(&reply, &status, &status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  TRIHIT_RETURN_IF_ERROR(Explain(status));

  grpc::Slice bytes;
  if (reply.DumpToSingleSlice(&bytes).ok() &&
      SaysServing({reinterpret_cast<const char*>(bytes.begin()), bytes.size()})) {
    return {};
  }
  return {StatusCode::kUnavailable, "the server is not serving; it is starting or stopping"};
}

}  // namespace trihit::internal
