#include "client/cli/commands/servers.h"

#include "client/common/exit_status.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

std::string_view HintFor(const Status& failure) {
  switch (failure.code()) {
    case StatusCode::kUnavailable:
      // Otherwise a server did answer, and the message says what to check.
      for (const std::string_view absence : {"running there?", "does not answer"}) {
        if (failure.message().find(absence) == std::string::npos) continue;
        return "\nStart one with `trihitd`, or name yours with --server or TRIHIT_SERVER.";
      }
      return "";
    case StatusCode::kUnauthenticated:
      return "\nGive the token with --token-file or TRIHIT_TOKEN_FILE.";
    default:
      return "";
  }
}

}  // namespace

int ReportServerFailure(const Status& failure) {
  return ReportFailure({failure.code(), failure.message() + std::string(HintFor(failure))});
}

StatusOr<ServedMesh> FindMesh(const Arguments& arguments) {
  StatusOr<Client> client = Client::Create(arguments.connection);
  TRIHIT_RETURN_IF_ERROR(client.status());
  StatusOr<MeshInfo> info = client->GetMesh(arguments.mesh);
  if (!info.ok()) return SuggestMesh(*client, arguments.mesh, info.status());
  TRIHIT_RETURN_IF_ERROR(CheckGroups(*info, arguments.query.filter));
  return ServedMesh{*std::move(client), *std::move(info)};
}

StatusOr<std::vector<Client>> FindReplicas(const ClientOptions& options) {
  const StatusOr<Client> client = Client::Create(options);
  TRIHIT_RETURN_IF_ERROR(client.status());
  return client->Replicas();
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
