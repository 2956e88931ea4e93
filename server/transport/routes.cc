#include "server/transport/routes.h"

#include "proto/base/errors.h"
#include "proto/channel/health.h"
#include "server/service/handlers.h"

namespace trihit {
namespace {

// For the RPCs that no game calls every tick.
constexpr size_t kMaxOtherCalls = 1024;

}  // namespace

Routes::Routes(const Service& service, const Access& access) : service_(service), access_(access) {
  using enum Role;
  namespace on = handlers;
  const size_t streams = service.settings.max_streams;
  const auto add = [&](auto... fields) { routes_.emplace_back(fields...); };
  add("/trihit.v1.CollisionService/RunQueries", kReader, on::RunQueries, streams, "--max-streams");
  add("/trihit.v1.CollisionService/StreamQueries", kReader, on::StreamQueries, streams,
      "--max-streams");
  add("/trihit.v1.MeshService/PutMesh", kAdmin, on::PutMesh, service.settings.max_uploads,
      "--max-uploads");
  add("/trihit.v1.MeshService/DeleteMesh", kAdmin, on::DeleteMesh, kMaxOtherCalls);
  add("/trihit.v1.MeshService/GetMesh", kReader, on::GetMesh, kMaxOtherCalls);
  add("/trihit.v1.MeshService/ListMeshes", kReader, on::ListMeshes, kMaxOtherCalls);
  add("/trihit.v1.MeshService/DownloadMesh", kReader, on::DownloadMesh, kMaxOtherCalls);
  add("/trihit.v1.MeshService/GetServerInfo", kReader, on::GetServerInfo, kMaxOtherCalls);
  add(kHealthCheckMethod, kAnyone, on::CheckHealth, kMaxOtherCalls);
  add(kHealthWatchMethod, kAnyone, on::WatchHealth, streams, "--max-streams");
  add("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo", kReader, on::Reflect,
      kMaxOtherCalls);
}

Route* Routes::Find(std::string_view path) {
  if (path == "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo") {
    return &routes_.back();
  }
  for (Route& route : routes_) {
    if (route.path == path) return &route;
  }
  return nullptr;
}

Status Routes::Enter(Route& route, std::optional<std::string_view> authorization) const {
  TRIHIT_RETURN_IF_ERROR(access_.Check(route.role, authorization));
  // Health checks are still answered, with NOT_SERVING.
  if (service_.phase >= Phase::kClosing && route.role != Role::kAnyone) return ShuttingDown();
  for (size_t open = route.open; open < route.limit;) {
    if (route.open.compare_exchange_weak(open, open + 1)) return {};
  }
  return MakeError(StatusCode::kResourceExhausted,
                   "the server has its limit of {} {} calls open; try again later{}{}", route.limit,
                   route.method(), route.flag.empty() ? "" : ", or raise ", route.flag);
}

}  // namespace trihit
