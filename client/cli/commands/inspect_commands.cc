// The commands that read stored meshes: list, info and get.

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/inventory.h"
#include "client/cli/commands/servers.h"
#include "client/cli/output/mesh_report.h"
#include "client/cli/output/record_writer.h"
#include "client/common/exit_status.h"
#include "client/common/quantities.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::cli {
namespace {

Cell MemoryCell(const MeshInfo& info) { return static_cast<int64_t>(info.memory_bytes); }

// One version of a mesh, and how many replicas have it.
struct Listed {
  MeshInfo info;
  int64_t replicas = 0;
};
using Listing = std::map<std::pair<std::string, uint64_t>, Listed>;

void WriteMeshTable(const Listing& listing, size_t replica_count, Output& out) {
  if (listing.empty()) return out.Write("No meshes. Upload one with `trihit put FILE`.\n");
  std::vector<std::string> names = {"name", "triangles", "up", "memory", "version"};
  if (replica_count > 1) names.emplace_back("replicas");
  RecordWriter rows(Format::kTable, names, out);
  for (const auto& [key, listed] : listing) {
    const auto& [info, replicas] = listed;
    const std::string memory = FormatBytes(info.memory_bytes);
    const std::string version = FormatVersion(info.version);
    const std::string share = fmt::format("{} of {}", replicas, replica_count);
    const std::vector<Cell> cells = {
        info.name, info.triangle_count, AxisName(info.up_axis), memory, version, share};
    rows.Add(std::span(cells).first(names.size()));
  }
  rows.Finish();
}

std::vector<Cell> GroupCells(const Group& group) {
  return {group.name, group.triangle_count, group.closed};
}

void WriteInfoTable(const MeshInfo& info, Output& out) {
  out.Write(fmt::format("{}\n{}\n", Printable(info.name), DescribeMesh(info)));
  RecordWriter rows(Format::kTable, {"group", "triangles", "closed"}, out);
  for (const Group& group : info.groups) rows.Add(GroupCells(group));
  rows.Finish();
}

// Writes a row for each group.
void WriteInfoCsv(const MeshInfo& info, Output& out) {
  RecordWriter rows(Format::kCsv,
                    MeshRecord::Names({"memory_bytes", "group", "group_triangles", "closed"}), out);
  const MeshRecord record(info);
  for (const Group& group : info.groups) {
    rows.Add(record.Cells({MemoryCell(info), group.name, group.triangle_count, group.closed}));
  }
  rows.Finish();
}

void WriteInfoJson(const MeshInfo& info, Output& out) {
  const std::vector<std::string> names = {"name", "triangles", "closed"};
  std::vector<std::string> groups;
  groups.reserve(info.groups.size());
  for (const Group& group : info.groups) groups.push_back(JsonObject(names, GroupCells(group)));
  const std::string list = fmt::format("[{}]", fmt::join(groups, ", "));
  WriteOneRecord(Format::kJson, {}, MeshRecord::Names({"memory_bytes", "groups"}),
                 MeshRecord(info).Cells({MemoryCell(info), Verbatim{list}}), out);
}

}  // namespace

int List(const Arguments& arguments, Output& out) {
  const StatusOr<std::vector<Client>> replicas = FindReplicas(arguments.connection);
  if (!replicas.ok()) return ReportServerFailure(replicas.status());
  const std::vector<Inventory> inventories = CallEach(*replicas, Inventory::Of);
  std::vector<Status> outcomes;
  Listing listing;
  for (const Inventory& inventory : inventories) {
    outcomes.push_back(inventory.status);
    for (const auto& [name, info] : inventory.meshes)
      ++listing.try_emplace({name, info.version}, Listed{info}).first->second.replicas;
  }
  if (std::ranges::none_of(outcomes, &Status::ok)) return ReportReplicas(*replicas, outcomes);
  WarnOfUnanswered(inventories);
  for (const std::string& mesh : FindDisputed(inventories)) WarnOfDispute(mesh, inventories);
  if (arguments.format == Format::kTable) {
    WriteMeshTable(listing, replicas->size(), out);
    return kExitDone;
  }
  RecordWriter rows(arguments.format, MeshRecord::Names({"memory_bytes"}), out);
  for (const auto& [key, listed] : listing)
    rows.Add(MeshRecord(listed.info).Cells({MemoryCell(listed.info)}));
  rows.Finish();
  return kExitDone;
}

int Info(const Arguments& arguments, Output& out) {
  const StatusOr<ServedMesh> served = FindMesh(arguments);
  if (!served.ok()) return ReportServerFailure(served.status());
  if (const auto replicas = served->client.Replicas(); replicas.ok() && replicas->size() > 1) {
    const std::vector<Inventory> inventories = CallEach(*replicas, Inventory::Of);
    WarnOfUnanswered(inventories);
    if (FindDisputed(inventories).contains(arguments.mesh))
      WarnOfDispute(arguments.mesh, inventories);
  }
  if (arguments.format == Format::kTable) WriteInfoTable(served->info, out);
  if (arguments.format == Format::kCsv) WriteInfoCsv(served->info, out);
  if (arguments.format == Format::kJson) WriteInfoJson(served->info, out);
  return kExitDone;
}

int Get(const Arguments& arguments, Output& out) {
  const StatusOr<ServedMesh> served = FindMesh(arguments);
  if (!served.ok()) return ReportServerFailure(served.status());
  const std::string path = arguments.output.empty() ? arguments.mesh + ".obj" : arguments.output;
  // An existing file may be the one that was uploaded, with textures that the server does not have.
  if (std::error_code ignored; arguments.output.empty() && std::filesystem::exists(path, ignored)) {
    return ReportFailure({StatusCode::kAlreadyExists,
                          fmt::format("{} exists; to replace it, name it with -o", Quoted(path))});
  }
  const StatusOr<Mesh> mesh = served->client.DownloadMesh(arguments.mesh);
  if (!mesh.ok()) return ReportServerFailure(mesh.status());
  if (const Status written = WriteMeshFile(path, *mesh); !written.ok())
    return ReportFailure(written);
  const std::string version = FormatVersion(MeshVersion(*mesh));
  WriteOneRecord(arguments.format,
                 fmt::format("Wrote {}: {}, version {}", path,
                             Counted(mesh->triangles.size(), "triangle"), version),
                 {"name", "version", "triangles", "file"},
                 std::vector<Cell>{arguments.mesh, version, std::ssize(mesh->triangles), path},
                 out);
  return kExitDone;
}

}  // namespace trihit::cli
