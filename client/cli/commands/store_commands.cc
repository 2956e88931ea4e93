// The commands that change which meshes are stored: put, bake and rm.

#include <algorithm>
#include <map>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/mesh_file.h"
#include "client/cli/commands/mesh_summary.h"
#include "client/cli/commands/names.h"
#include "client/cli/commands/servers.h"
#include "client/cli/commands/trigger_warning.h"
#include "client/cli/output/mesh_report.h"
#include "client/cli/output/record_writer.h"
#include "client/common/exit_status.h"
#include "client/common/progress_line.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

std::string NameFor(const Arguments& arguments, const std::string& file) {
  if (!arguments.mesh.empty()) return arguments.mesh;
  if (!arguments.mirror) return MeshNameFor(file);
  // A mirrored copy must not replace the mesh that it mirrors.
  return MeshNameFor(fmt::format("{}-mirror-{}.mesh", std::filesystem::path(file).stem().string(),
                                 "xyz"[static_cast<size_t>(*arguments.mirror)]));
}

StatusOr<Mesh> Load(const Arguments& arguments, const std::string& file) {
  StatusOr<Mesh> mesh = LoadMeshFile(arguments, file);
  // Whoever groups by material or not at all is not making triggers.
  if (mesh.ok() && arguments.read.group_by != GroupBy::kMaterial &&
      arguments.read.group_by != GroupBy::kNone)
    WarnOfTriggers(file, *mesh, {});
  return mesh;
}

std::string Describe(const Arguments& arguments, const MeshInfo& info) {
  if (arguments.read.up_axis) return DescribeMesh(info);
  const bool is_flat = info.up_axis == UpAxis::kZ && info.bounds_min.z == info.bounds_max.z;
  return DescribeMesh(info,
                      is_flat ? " (the mesh is flat in z; --up changes it)" : " (--up changes it)");
}

StatusOr<MeshInfo> Upload(const Client& replica, const std::string& name, const Mesh& mesh) {
  ProgressLine progress;
  const PutOptions options = {.on_progress = [&](double sent) {
    progress.Show(sent, (sent < 1 ? "uploading to " : "indexing on ") + replica.servers());
  }};
  return replica.PutMesh(name, mesh, options);
}

Cell ErrorCell(const Status& outcome) { return outcome.ok() ? Cell() : Cell(outcome.message()); }

void ReportUploads(const Arguments& arguments, const MeshInfo& info,
                   std::span<const Client> replicas, std::span<const Status> outcomes,
                   Output& out) {
  if (arguments.format != Format::kTable) {
    RecordWriter rows(arguments.format,
                      MeshRecord::Names({"group_count", "server", "stored", "error"}), out);
    for (size_t i = 0; i < replicas.size(); ++i) {
      rows.Add(MeshRecord(info).Cells({std::ssize(info.groups), replicas[i].servers(),
                                       outcomes[i].ok(), ErrorCell(outcomes[i])}));
    }
    return rows.Finish();
  }
  for (size_t i = 0; i < replicas.size(); ++i) {
    if (!outcomes[i].ok()) continue;
    out.Write(fmt::format("Stored {} on {}\n", info.name, Printable(replicas[i].servers())));
  }
  if (std::ranges::any_of(outcomes, &Status::ok)) out.Write(Describe(arguments, info));
  out.Flush();
}

int ReportChange(const std::string& mesh, std::span<const Client> replicas,
                 std::span<const Status> outcomes) {
  const int exit_status = ReportReplicas(replicas, outcomes);
  if (const auto changed = std::ranges::count_if(outcomes, &Status::ok);
      changed > 0 && exit_status != kExitDone) {
    ReportWarning(fmt::format(
        "the change reached {} of {} replicas, so they now differ on mesh {} unless the others had "
        "it already; run this again, and compare them with `trihit status`",
        changed, replicas.size(), Quoted(mesh)));
  }
  return exit_status;
}

Status CheckNamesDiffer(const Arguments& arguments) {
  std::map<std::string, std::string> files_by_name;
  for (const std::string& file : arguments.files) {
    const auto [first, is_new] = files_by_name.emplace(NameFor(arguments, file), file);
    if (is_new) continue;
    return InvalidArgument("{} and {} would both be mesh {}; bake one alone, with its own --name",
                           Quoted(first->second), Quoted(file), Quoted(first->first));
  }
  return {};
}

Status WriteInFolder(const std::filesystem::path& path, const Mesh& mesh) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (!error) return WriteMeshFile(path, mesh);
  return InvalidArgument("cannot make the folder {}: {}", Quoted(path.parent_path().string()),
                         error.message());
}

}  // namespace

int Put(const Arguments& arguments, Output& out) {
  const StatusOr<std::vector<Client>> replicas = FindReplicas(arguments.connection);
  if (!replicas.ok()) return ReportServerFailure(replicas.status());
  // Reading can take long, so first check that some server can be reached.
  std::vector<Status> outcomes =
      CallEach(*replicas, [](const Client& replica) { return replica.GetServerInfo().status(); });
  if (std::ranges::none_of(outcomes, &Status::ok)) return ReportReplicas(*replicas, outcomes);

  const StatusOr<Mesh> mesh = Load(arguments, arguments.files[0]);
  if (!mesh.ok()) return ReportFailure(mesh.status());
  const std::string name = NameFor(arguments, arguments.files[0]);
  std::optional<MeshInfo> info;
  for (size_t i = 0; i < outcomes.size(); ++i) {
    if (!outcomes[i].ok()) continue;
    const StatusOr<MeshInfo> stored = Upload((*replicas)[i], name, *mesh);
    if (stored.ok()) info = *stored;
    outcomes[i] = stored.status();
  }
  ReportUploads(arguments, info ? *info : SummarizeMesh(name, *mesh), *replicas, outcomes, out);
  return ReportChange(name, *replicas, outcomes);
}

int Bake(const Arguments& arguments, Output& out) {
  if (const Status names = CheckNamesDiffer(arguments); !names.ok()) {
    return ReportUsageError(names.message());
  }
  std::optional<RecordWriter> rows;
  if (arguments.format != Format::kTable) {
    rows.emplace(arguments.format, MeshRecord::Names({"group_count", "file"}), out);
  }
  int exit_status = kExitDone;
  for (const std::string& file : arguments.files) {
    const std::string name = NameFor(arguments, file);
    const std::string path = std::filesystem::path(arguments.output) / (name + ".trimesh");
    const StatusOr<Mesh> mesh = Load(arguments, file);
    const Status baked = mesh.ok() ? WriteInFolder(path, *mesh) : mesh.status();
    if (!baked.ok()) {
      exit_status = ReportFailure(baked);
    } else if (const MeshInfo info = SummarizeMesh(name, *mesh); rows) {
      rows->Add(MeshRecord(info).Cells({std::ssize(info.groups), path}));
    } else {
      out.Write(fmt::format("Baked {}\n{}", Printable(path), Describe(arguments, info)));
    }
    out.Flush();
  }
  if (rows) rows->Finish();
  return exit_status;
}

int Remove(const Arguments& arguments, Output& out) {
  const StatusOr<std::vector<Client>> replicas = FindReplicas(arguments.connection);
  if (!replicas.ok()) return ReportServerFailure(replicas.status());
  std::vector<Status> outcomes = CallEach(*replicas, [&](const Client& replica) {
    return SuggestMesh(replica, arguments.mesh, replica.DeleteMesh(arguments.mesh));
  });
  std::optional<RecordWriter> rows;
  if (arguments.format != Format::kTable) {
    rows.emplace(arguments.format, std::vector<std::string>{"name", "server", "removed", "error"},
                 out);
  }
  const bool any_removed = std::ranges::any_of(outcomes, &Status::ok);
  for (size_t i = 0; i < outcomes.size(); ++i) {
    const std::string& server = (*replicas)[i].servers();
    const bool removed = outcomes[i].ok();
    // Repeating a removal that reached only some replicas has to succeed.
    if (any_removed && outcomes[i].code() == StatusCode::kNotFound) outcomes[i] = {};
    if (rows) {
      rows->Add(std::vector<Cell>{arguments.mesh, server, removed, ErrorCell(outcomes[i])});
    } else if (outcomes[i].ok()) {
      out.Write(removed ? fmt::format("Removed {} from {}\n", arguments.mesh, Printable(server))
                        : fmt::format("{} was not on {}\n", arguments.mesh, Printable(server)));
    }
  }
  if (rows) rows->Finish();
  out.Flush();
  return ReportChange(arguments.mesh, *replicas, outcomes);
}

}  // namespace trihit::cli
