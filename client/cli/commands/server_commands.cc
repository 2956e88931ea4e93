// The commands about servers themselves: status and health.

#include <fmt/format.h>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/inventory.h"
#include "client/cli/commands/servers.h"
#include "client/cli/output/record_writer.h"
#include "client/common/exit_status.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

struct ReplicaState : Inventory {
  ServerInfo server;
};

ReplicaState Inspect(const Client& replica) {
  const StatusOr<ServerInfo> server = replica.GetServerInfo();
  if (!server.ok()) return {{replica.servers(), server.status()}};
  return {Inventory::Of(replica), *server};
}

void WriteServerTable(std::span<const ReplicaState> states, Output& out) {
  const std::vector<std::string> names = {"server",  "release", "meshes", "memory",
                                          "storage", "threads", "simd",   "algorithm"};
  RecordWriter rows(Format::kTable, names, out);
  for (const ReplicaState& state : states) {
    const ServerInfo& server = state.server;
    const std::string memory =
        FormatBytes(server.memory_used_bytes) + " of " + FormatBytes(server.memory_budget_bytes);
    const std::string_view storage = server.read_only ? "read-only"
                                     : server.durable ? "disk"
                                                      : "memory";
    std::vector<Cell> cells = {state.address,
                               server.release,
                               std::ssize(state.meshes),
                               memory,
                               storage,
                               server.query_threads,
                               server.simd_target,
                               AlgorithmName(server.default_algorithm)};
    if (!state.status.ok()) cells = {state.address, StatusCodeName(state.status.code())};
    cells.resize(names.size());
    rows.Add(cells);
  }
  rows.Finish();
}

void WriteDisputeTable(std::span<const Inventory> answered, const std::set<std::string>& disputed,
                       Output& out) {
  if (disputed.empty())
    return out.Write(fmt::format("\n{} replicas agree on every mesh.\n", answered.size()));
  out.Write("\nThe replicas disagree on these meshes' versions:\n");
  std::vector<std::string> names = {"mesh"};
  for (const Inventory& state : answered) names.push_back(state.address);
  RecordWriter rows(Format::kTable, names, out);
  for (const std::string& mesh : disputed) {
    std::vector<Cell> cells = {mesh};
    std::vector<std::string> versions;
    versions.reserve(answered.size());
    for (const Inventory& state : answered)
      cells.emplace_back(versions.emplace_back(state.VersionOf(mesh)));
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
                               std::ssize(state.meshes),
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
  std::vector<Inventory> answered;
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
  const int exit_status = ReportReplicas(*replicas, outcomes);
  const bool fails = arguments.fail_on_difference && !disputed.empty();
  return exit_status == kExitDone && fails ? kExitCheckFailed : exit_status;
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
