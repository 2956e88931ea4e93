// The commands about servers themselves: status and health.

#include <fmt/format.h>

#include <map>
#include <set>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/servers.h"
#include "client/cli/output/record_writer.h"
#include "client/common/exit_status.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::cli {
namespace {

struct ReplicaState {
  std::string address;
  Status status;
  ServerInfo server;
  // The key is the mesh's name.
  std::map<std::string, std::string> versions;

  std::string_view VersionOf(const std::string& mesh) const {
    const auto found = versions.find(mesh);
    return found == versions.end() ? std::string_view("missing") : found->second;
  }
};

ReplicaState Inspect(const Client& replica) {
  ReplicaState state = {.address = replica.servers()};
  const StatusOr<ServerInfo> server = replica.GetServerInfo();
  const StatusOr<std::vector<MeshInfo>> meshes =
      server.ok() ? replica.ListMeshes() : server.status();
  state.status = meshes.status();
  if (!meshes.ok()) return state;
  state.server = *server;
  for (const MeshInfo& mesh : *meshes) state.versions[mesh.name] = FormatVersion(mesh.version);
  return state;
}

// Finds the meshes that are missing from some of these replicas, or differ in version.
std::set<std::string> FindDisputed(std::span<const ReplicaState> answered) {
  std::set<std::string> disputed;
  for (const ReplicaState& one : answered) {
    for (const auto& [mesh, version] : one.versions) {
      for (const ReplicaState& other : answered) {
        if (other.VersionOf(mesh) != version) disputed.insert(mesh);
      }
    }
  }
  return disputed;
}

void WriteServerTable(std::span<const ReplicaState> states, Output& out) {
  const std::vector<std::string> names = {"server",  "release", "meshes", "memory",
                                          "storage", "threads", "simd",   "algorithm"};
  RecordWriter rows(Format::kTable, names, out);
  for (const auto& [address, status, server, versions] : states) {
    const std::string memory =
        FormatBytes(server.memory_used_bytes) + " of " + FormatBytes(server.memory_budget_bytes);
    const std::string_view storage = server.read_only ? "read-only"
                                     : server.durable ? "disk"
                                                      : "memory";
    std::vector<Cell> cells = {address,
                               server.release,
                               std::ssize(versions),
                               memory,
                               storage,
                               server.query_threads,
                               server.simd_target,
                               AlgorithmName(server.default_algorithm)};
    if (!status.ok()) cells = {address, StatusCodeName(status.code())};
    cells.resize(names.size());
    rows.Add(cells);
  }
  rows.Finish();
}

void WriteDisputeTable(std::span<const ReplicaState> answered,
                       const std::set<std::string>& disputed, Output& out) {
  if (disputed.empty())
    return out.Write(fmt::format("\n{} replicas agree on every mesh.\n", answered.size()));
  out.Write("\nThe replicas disagree on these meshes' versions:\n");
  std::vector<std::string> names = {"mesh"};
  for (const ReplicaState& state : answered) names.push_back(state.address);
  RecordWriter rows(Format::kTable, names, out);
  for (const std::string& mesh : disputed) {
    std::vector<Cell> cells = {mesh};
    for (const ReplicaState& state : answered) cells.emplace_back(state.VersionOf(mesh));
    rows.Add(cells);
  }
  rows.Finish();
}

void WriteServerRecords(Format format, std::span<const ReplicaState> states,
                        const std::set<std::string>& disputed, Output& out) {
  const std::vector<std::string> names = {
      "server",  "error",     "release", "meshes", "memory_used_bytes", "memory_budget_bytes",
      "durable", "read_only", "threads", "simd",   "algorithm",         "disagreements"};
  RecordWriter rows(format, names, out);
  for (const ReplicaState& state : states) {
    std::vector<std::string> pairs;
    pairs.reserve(disputed.size());
    for (const std::string& mesh : disputed)
      pairs.push_back(fmt::format("{}={}", mesh, state.VersionOf(mesh)));
    const std::string disagreements = fmt::format("{}", fmt::join(pairs, " "));
    const ServerInfo& server = state.server;
    std::vector<Cell> cells = {state.address,
                               Cell(),
                               server.release,
                               std::ssize(state.versions),
                               static_cast<int64_t>(server.memory_used_bytes),
                               static_cast<int64_t>(server.memory_budget_bytes),
                               server.durable,
                               server.read_only,
                               server.query_threads,
                               server.simd_target,
                               AlgorithmName(server.default_algorithm),
                               disagreements};
    if (!state.status.ok()) cells = {state.address, state.status.message()};
    cells.resize(names.size());
    rows.Add(cells);
  }
  rows.Finish();
}

}  // namespace

int ShowStatus(const Arguments& arguments, Output& out) {
  const StatusOr<std::vector<Client>> replicas = FindReplicas(arguments.connection);
  if (!replicas.ok()) return ReportServerFailure(replicas.status());
  const std::vector<ReplicaState> states = CallEach(*replicas, Inspect);
  std::vector<ReplicaState> answered;
  std::vector<Status> outcomes;
  for (const ReplicaState& state : states) {
    outcomes.push_back(state.status);
    if (state.status.ok()) answered.push_back(state);
  }
  const std::set<std::string> disputed = FindDisputed(answered);
  if (arguments.format != Format::kTable) {
    WriteServerRecords(arguments.format, states, disputed, out);
  } else if (!answered.empty()) {
    WriteServerTable(states, out);
    if (answered.size() > 1) WriteDisputeTable(answered, disputed, out);
  }
  out.Flush();
  return ReportReplicas(*replicas, outcomes);
}

int Health(const Arguments& arguments, Output& out) {
  const StatusOr<std::vector<Client>> replicas = FindReplicas(arguments.connection);
  if (!replicas.ok()) return ReportServerFailure(replicas.status());
  const std::vector<Status> outcomes = CallEach(*replicas, [&](const Client& replica) {
    return replica.CheckHealth(arguments.connection.connect_timeout);
  });
  RecordWriter rows(arguments.format, {"server", "serving"}, out);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    rows.Add(std::vector<Cell>{(*replicas)[i].servers(), outcomes[i].ok()});
  }
  rows.Finish();
  return ReportReplicas(*replicas, outcomes);
}

}  // namespace trihit::cli
