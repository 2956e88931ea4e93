#include "client/cli/commands/trigger_warning.h"

#include <fmt/format.h>

#include "api/check/check.h"
#include "client/common/exit_status.h"
#include "proto/base/text.h"
#include "proto/model/filtering.h"

namespace trihit::cli {

void WarnOfTriggers(std::string_view source, const Mesh& mesh, const Filter& filter) {
  const std::vector<check::Finding> findings = check::CheckTriggers(mesh, filter);
  if (findings.empty()) return;
  ReportWarning(fmt::format(
      "{}: `inside` never finds group {}, which {}{}", source,
      Quoted(mesh.group_names.empty() ? kDefaultGroupName
                                      : mesh.group_names[GroupOf(mesh, findings[0].triangle)]),
      findings[0].detail,
      findings.size() > 1 ? fmt::format("; `trihit check` lists {} more", findings.size() - 1)
                          : "; `trihit check` shows where"));
}

void WarnOfServedTriggers(const ServedMesh& served, const Filter& filter) {
  constexpr size_t kMaxDownloadedTriangles = 100'000;
  const std::map<std::string, MeshInfo> one = {{served.info.name, served.info}};
  size_t triangles = 0;
  for (const auto& [name, info] : served.scene ? served.scene->meshes : one) {
    if (triangles + info.triangle_count > kMaxDownloadedTriangles) continue;
    triangles += info.triangle_count;
    // If this fails, the query will say why.
    if (const StatusOr<Mesh> mesh = served.client.DownloadMesh(name); mesh.ok())
      WarnOfTriggers(name, *mesh, filter);
  }
}

}  // namespace trihit::cli
