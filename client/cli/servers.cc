#include "client/cli/servers.h"

#include <algorithm>

#include "client/cli/names.h"
#include "client/common/exit_status.h"
#include "proto/model/errors.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/text.h"

namespace trihit {
namespace {

std::string_view HintFor(const Status& failure) {
  switch (failure.code()) {
    case StatusCode::kUnavailable:
      // Then a server did answer, and the message says what to check.
      if (failure.message().find("TLS handshake") != std::string::npos) return "";
      return "\nIs the server running? Start one with `trihitd`, or name yours with --server or "
             "TRIHIT_SERVER.";
    case StatusCode::kUnauthenticated:
      return "\nGive the token with --token-file or TRIHIT_TOKEN_FILE.";
    default:
      return "";
  }
}

Status CheckGroups(const MeshInfo& info, const Filter& filter) {
  std::vector<std::string> known;
  known.reserve(info.groups.size());
  for (const Group& group : info.groups) known.push_back(group.name);
  const auto check = [&](const std::string& name) {
    if (std::ranges::count(known, name) > 0) return Status();
    return InvalidArgument("mesh {} has no group {}{}", Quoted(info.name), Quoted(name),
                           Suggest(name, known, "groups"));
  };
  for (const std::string& name : filter.only_groups) TRIHIT_RETURN_IF_ERROR(check(name));
  for (const std::string& name : filter.skip_groups) {
    if (const Status checked = check(name); !checked.ok()) ReportWarning(checked.message());
  }
  return {};
}

}  // namespace

int ReportServerFailure(const Status& failure) {
  return ReportFailure({failure.code(), failure.message() + std::string(HintFor(failure))});
}

Status SuggestMesh(const Client& client, const std::string& name, const Status& failure) {
  const bool is_unknown =
      failure.code() == StatusCode::kNotFound ||
      (failure.code() == StatusCode::kInvalidArgument && !ValidateMeshName(name).ok());
  if (!is_unknown) return failure;
  const StatusOr<std::vector<MeshInfo>> meshes = client.ListMeshes();
  if (!meshes.ok()) return failure;
  std::vector<std::string> known;
  for (const MeshInfo& mesh : *meshes) known.push_back(mesh.name);
  return MakeError(StatusCode::kNotFound, "there is no mesh {}{}", Quoted(name),
                   known.empty() ? ", nor any other; upload one with `trihit put FILE`"
                                 : Suggest(name, known, "meshes"));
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

}  // namespace trihit
