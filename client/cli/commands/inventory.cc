#include "client/cli/commands/inventory.h"

#include <fmt/format.h>

#include "client/common/exit_status.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::cli {

Inventory Inventory::Of(const Client& replica) {
  StatusOr<std::vector<MeshInfo>> meshes = replica.ListMeshes();
  Inventory inventory = {replica.servers(), meshes.status()};
  if (!meshes.ok()) return inventory;
  for (const MeshInfo& mesh : *meshes) inventory.meshes[mesh.name] = mesh;
  return inventory;
}

std::string Inventory::VersionOf(const std::string& mesh) const {
  const auto found = meshes.find(mesh);
  return found == meshes.end() ? "missing" : FormatVersion(found->second.version);
}

std::set<std::string> FindDisputed(std::span<const Inventory> replicas) {
  std::set<std::string> disputed;
  for (const Inventory& one : replicas) {
    for (const auto& [mesh, info] : one.meshes) {
      for (const Inventory& other : replicas) {
        if (other.status.ok() && other.VersionOf(mesh) != one.VersionOf(mesh))
          disputed.insert(mesh);
      }
    }
  }
  return disputed;
}

void WarnOfDispute(const std::string& mesh, std::span<const Inventory> replicas) {
  std::vector<std::string> versions;
  for (const Inventory& replica : replicas) {
    if (replica.status.ok())
      versions.push_back(fmt::format("{} on {}", replica.VersionOf(mesh), replica.address));
  }
  ReportWarning(
      fmt::format("the replicas differ on mesh {}: {}", Quoted(mesh), fmt::join(versions, ", ")));
}

void WarnOfUnanswered(std::span<const Inventory> replicas) {
  for (const Inventory& replica : replicas) {
    if (replica.status.ok()) continue;
    ReportWarning(fmt::format("{} is left out: {}", replica.address, replica.status.message()));
  }
}

}  // namespace trihit::cli
