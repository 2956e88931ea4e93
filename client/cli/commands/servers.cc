#include "client/cli/commands/servers.h"

#include "client/common/exit_status.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"

namespace trihit::cli {
namespace {

std::string_view HintFor(const Status& failure) {
  if (failure.code() == StatusCode::kUnauthenticated) {
    return "\nGive the token with --token-file or TRIHIT_TOKEN_FILE.";
  }
  // Otherwise a server did answer, and the message says what to check.
  const bool is_absent = failure.message().find("running there?") != std::string::npos ||
                         failure.message().find("does not answer") != std::string::npos;
  if (failure.code() != StatusCode::kUnavailable || !is_absent) return "";
  return "\nStart one with `trihitd`, or name yours with --server or TRIHIT_SERVER.";
}

}  // namespace

int ReportServerFailure(const Status& failure) {
  return ReportFailure({failure.code(), failure.message() + std::string(HintFor(failure))});
}

StatusOr<ServedMesh> FindMesh(const Arguments& arguments) {
  TRIHIT_ASSIGN_OR_RETURN(Client client, Client::Create(arguments.connection));
  if (const QueryFlags& query = arguments.query; !query.scene_file.empty()) {
    TRIHIT_ASSIGN_OR_RETURN(ServedScene scene, FindScene(client, query.scene_file, query.filter));
    MeshInfo summary = scene.Summary();
    return ServedMesh{std::move(client), std::move(summary), std::move(scene)};
  }
  StatusOr<MeshInfo> info = client.GetMesh(arguments.mesh);
  if (!info.ok()) return SuggestMesh(client, arguments.mesh, info.status());
  TRIHIT_RETURN_IF_ERROR(CheckGroups(*info, arguments.query.filter));
  return ServedMesh{std::move(client), *std::move(info)};
}

StatusOr<std::vector<Client>> FindReplicas(const ClientOptions& options) {
  TRIHIT_ASSIGN_OR_RETURN(const Client client, Client::Create(options));
  return client.Replicas();
}

int ReportReplicas(std::span<const Client> replicas, std::span<const Status> outcomes) {
  int exit_status = kExitDone;
  for (size_t i = 0; i < replicas.size(); ++i) {
    if (outcomes[i].ok()) continue;
    const std::string& address = replicas[i].servers();
    const bool is_named = outcomes[i].message().find(address) != std::string::npos;
    exit_status = ReportServerFailure(is_named ? outcomes[i] : WithContext(address, outcomes[i]));
  }
  return exit_status;
}

}  // namespace trihit::cli
