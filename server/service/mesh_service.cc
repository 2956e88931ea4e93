// MeshService. Whatever copies, builds, writes or frees a mesh runs on Service::changes.

#include <optional>

#include "proto/base/errors.h"
#include "proto/base/release.h"
#include "proto/base/text.h"
#include "proto/codec/mesh_codec.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "server/service/handlers.h"
#include "trihit/v1/mesh.pb.h"

namespace trihit::handlers {
namespace {

constexpr size_t kMaxPageSize = 1000;

// Awaiting it moves the handler to one of the pool's threads, until its next step.
struct MoveTo : std::suspend_always {
  explicit MoveTo(TaskPool& pool) : pool(pool) {}
  [[gnu::noinline]] void await_suspend(std::coroutine_handle<> handler) const {
    pool.Post(handler);
  }

  TaskPool& pool;
};

void Describe(const std::string& name, const IndexedMesh& mesh, WithGroups groups,
              v1::MeshInfo& out) {
  EncodeMeshInfo(name, mesh.info(), groups, out);
  out.set_memory_bytes(mesh.memory_bytes());
}

class Upload {
 public:
  explicit Upload(MeshStore& store) : store_(store) {}

  Status Add(std::string_view bytes) {
    v1::PutMeshRequest request;
    TRIHIT_RETURN_IF_ERROR(ParseGuarded(bytes, request));
    if (request.has_header() == admission_.has_value()) return MisplacedHeader();
    if (request.has_header()) TRIHIT_RETURN_IF_ERROR(Begin(request));
    return WithName(assembler_->Add(request.chunk()));
  }

  StatusOr<v1::PutMeshResponse> Commit(const std::atomic<bool>& cancelled) {
    if (!admission_) return MisplacedHeader();
    StatusOr<Mesh> mesh = std::move(*assembler_).Finish();
    TRIHIT_RETURN_IF_ERROR(WithName(mesh.status()));
    TRIHIT_ASSIGN_OR_RETURN(const MeshHandle stored,
                            store_.Put(std::move(*admission_), std::move(*mesh), cancelled));
    const MeshInfo& info = stored->info();
    Log(LogLevel::kInfo, "stored mesh {}: version {}, {} triangles, {}", Quoted(name_),
        FormatVersion(info.version), info.triangle_count, FormatBytes(info.memory_bytes));
    v1::PutMeshResponse response;
    Describe(name_, *stored, WithGroups::kYes, *response.mutable_mesh());
    return response;
  }

 private:
  static Status MisplacedHeader() {
    return InvalidArgument("an upload has a header in its first message, and in no other");
  }

  Status WithName(const Status& status) const {
    return WithContext("mesh " + Quoted(name_), status);
  }

  Status Begin(const v1::PutMeshRequest& request) {
    name_ = request.header().name();
    TRIHIT_RETURN_IF_ERROR(ValidateMeshName(name_));
    StatusOr<MeshAssembler> assembler = MeshAssembler::Create(request.header());
    TRIHIT_RETURN_IF_ERROR(WithName(assembler.status()));
    UploadPlan plan{name_, assembler->vertex_count(), assembler->triangle_count(),
                    request.header().ByteSizeLong()};
    if (request.has_expected_version()) plan.expected_version = request.expected_version();
    TRIHIT_ASSIGN_OR_RETURN(admission_, store_.Admit(std::move(plan)));
    assembler_ = std::move(*assembler);
    return {};
  }

  MeshStore& store_;
  std::string name_;
  std::optional<MeshStore::Admission> admission_;
  std::optional<MeshAssembler> assembler_;
};

}  // namespace

Handler PutMesh(Call& call, Service& service) {
  Upload upload(service.store);
  while (true) {
    const bool more = co_await call.Await(Call::Step::kRead);
    if (!more) break;
    co_await MoveTo(service.changes);
    if (Status status = upload.Add(call.message()); !status.ok()) co_return status;
  }
  // A read fails both when the client has finished and when it has cancelled. Only in the first
  // case does a send succeed.
  const bool alive = co_await call.Await(Call::Step::kSendHeaders);
  co_await MoveTo(service.changes);
  if (!alive) co_return CallIsOver();
  const StatusOr<v1::PutMeshResponse> response = upload.Commit(call.cancelled());
  if (response.ok()) call.Stage(*response);
  co_return response.status();
}

Handler GetMesh(Call& call, Service& service) {
  v1::GetMeshRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  const MeshHandle mesh = service.store.catalog().Find(request.name());
  if (!mesh) co_return NoSuchMesh(request.name());
  v1::GetMeshResponse response;
  Describe(request.name(), *mesh, WithGroups::kYes, *response.mutable_mesh());
  call.Stage(response);
  co_return Status();
}

// A page's token is the last name on it, so paging survives changes in between.
Handler ListMeshes(Call& call, Service& service) {
  v1::ListMeshesRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  if (request.page_size() < 0) {
    co_return InvalidArgument("page_size is {}; give 0 to {}", request.page_size(), kMaxPageSize);
  }
  const std::string& token = request.page_token();
  if (!token.empty() && !ValidateMeshName(token).ok()) {
    co_return InvalidArgument("page_token {} is not a page's next_page_token", Quoted(token));
  }
  const size_t asked = request.page_size();
  const size_t size = asked == 0 ? kMaxPageSize : std::min(asked, kMaxPageSize);
  std::vector<Catalog::Entry> entries = service.store.catalog().List(token, size + 1);
  v1::ListMeshesResponse response;
  if (entries.size() > size) {
    entries.pop_back();
    response.set_next_page_token(entries.back().name);
  }
  for (const Catalog::Entry& entry : entries) {
    Describe(entry.name, *entry.mesh, WithGroups::kNo, *response.add_meshes());
  }
  call.Stage(response);
  co_return Status();
}

Handler DownloadMesh(Call& call, Service& service) {
  v1::DownloadMeshRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  const MeshHandle mesh = service.store.catalog().Find(request.name());
  if (!mesh) co_return NoSuchMesh(request.name());
  const auto stage_chunk = [&](size_t index) {
    v1::DownloadMeshResponse response;
    if (index == 0) {
      EncodeMeshHeader(request.name(), mesh->mesh(), *response.mutable_header());
      response.set_version(mesh->info().version);
    }
    EncodeMeshChunk(mesh->mesh(), index, *response.mutable_chunk());
    call.Stage(response);
  };
  for (size_t i = 0; i < MeshChunkCount(mesh->mesh()); ++i) {
    co_await MoveTo(service.changes);
    stage_chunk(i);
    const bool written = co_await call.Await(Call::Step::kWrite);
    if (!written) co_return CallIsOver();
  }
  co_return Status();
}

Handler DeleteMesh(Call& call, Service& service) {
  v1::DeleteMeshRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  co_await MoveTo(service.changes);
  if (Status status = service.store.Delete(request.name()); !status.ok()) co_return status;
  Log(LogLevel::kInfo, "deleted mesh {}", Quoted(request.name()));
  call.Stage(v1::DeleteMeshResponse());
  co_return Status();
}

Handler GetServerInfo(Call& call, Service& service) {
  v1::GetServerInfoRequest request;
  const Status read = co_await ReadRequest(call, request);
  if (!read.ok()) co_return read;
  const Settings& settings = service.settings;
  v1::GetServerInfoResponse response;
  response.set_release(std::string(Release()));
  response.set_default_algorithm(static_cast<v1::Algorithm>(settings.algorithm));
  response.set_simd_target(std::string(SimdTargetName()));
  response.set_query_threads(settings.threads);
  response.set_memory_used_bytes(service.store.memory().used());
  response.set_memory_budget_bytes(service.store.memory().limit());
  response.set_durable(!settings.store.data_dir.empty());
  response.set_read_only(settings.store.read_only);
  call.Stage(response);
  co_return Status();
}

}  // namespace trihit::handlers
