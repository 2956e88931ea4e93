#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "api/check/check.h"
#include "client/cli/commands/commands.h"
#include "client/cli/commands/mesh_file.h"
#include "client/cli/commands/mesh_summary.h"
#include "client/cli/commands/servers.h"
#include "client/cli/output/record_writer.h"
#include "client/cli/plot/chart.h"
#include "client/cli/plot/frame.h"
#include "client/common/exit_status.h"
#include "client/common/quantities.h"
#include "client/common/suggestions.h"
#include "proto/base/errors.h"
#include "proto/model/filtering.h"

namespace trihit::cli {
namespace {

using check::Finding;

// A file wins over a mesh of the same name.
StatusOr<Mesh> LoadSubject(const Arguments& arguments) {
  const std::string& subject = arguments.mesh;
  std::error_code ignored;
  if (std::filesystem::is_regular_file(subject, ignored) || !ValidateMeshName(subject).ok()) {
    TRIHIT_ASSIGN_OR_RETURN(Mesh mesh, LoadMeshFile(arguments, subject));
    TRIHIT_RETURN_IF_ERROR(CheckGroups(SummarizeMesh(subject, mesh), arguments.query.filter));
    return mesh;
  }
  const StatusOr<ServedMesh> served = FindMesh(arguments);
  if (served.ok()) return served->client.DownloadMesh(subject);
  return WithContext(fmt::format("there is no file {}, so it is taken for a mesh's name", subject),
                     served.status());
}

std::string_view NameOf(const Finding& finding) {
  return check::kFlawNames[static_cast<size_t>(finding.flaw)];
}

void WriteFindings(Format format, const Mesh& mesh, std::span<const Finding> findings,
                   Output& out) {
  if (format == Format::kTable && findings.empty()) return;
  RecordWriter rows(
      format, {"rank", "severity", "kind", "x", "y", "z", "triangle", "group", "detail"}, out);
  for (int64_t rank = 0; const Finding& finding : findings) {
    rows.Add(std::vector<Cell>{
        ++rank, std::string_view(finding.is_fault ? "fault" : "note"), NameOf(finding),
        finding.at.x, finding.at.y, finding.at.z, int64_t{finding.triangle},
        mesh.group_names.empty()
            ? kDefaultGroupName
            : std::string_view{mesh.group_names[GroupOf(mesh, finding.triangle)]},
        finding.detail});
  }
  rows.Finish();
}

// Returns a phrase such as "3 faults (hole 2, gap 1)".
std::string Tally(std::span<const Finding> findings, bool is_fault) {
  std::array<size_t, check::kFlawNames.size()> counts = {};
  for (const Finding& finding : findings)
    counts[static_cast<size_t>(finding.flaw)] += finding.is_fault == is_fault ? 1 : 0;
  std::vector<std::string> parts;
  size_t total = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    total += counts[i];
    if (counts[i] > 0)
      parts.push_back(fmt::format("{} {}", check::kFlawNames[i], FormatCount(counts[i])));
  }
  const std::string counted = Counted(total, is_fault ? "fault" : "note");
  return total == 0 ? counted : fmt::format("{} ({})", counted, fmt::join(parts, ", "));
}

Status PlotFindings(const Arguments& arguments, const Mesh& mesh,
                    std::span<const Finding> findings) {
  Marks marks;
  for (const Finding& finding : findings)
    marks.pins.push_back({FromAbove(finding.at, mesh.up_axis), NameOf(finding), finding.is_fault});
  TRIHIT_ASSIGN_OR_RETURN(const Chart chart, DrawChart(arguments, mesh, marks));
  return WritePicture(arguments.output, chart.picture);
}

}  // namespace

int Check(const Arguments& arguments, Output& out) {
  const StatusOr<Mesh> mesh = LoadSubject(arguments);
  if (!mesh.ok()) return ReportServerFailure(mesh.status());
  const CheckOptions& options = arguments.check;
  StatusOr<std::vector<Finding>> findings =
      check::CheckMesh(*mesh, {arguments.query.filter, options.max_gap});
  if (!findings.ok()) return ReportFailure(findings.status());
  std::erase_if(*findings, [&](const Finding& finding) {
    return std::ranges::count(options.ignored, NameOf(finding)) > 0;
  });

  const auto shown = std::span(*findings).first(std::min(options.limit, findings->size()));
  WriteFindings(arguments.format, *mesh, shown, out);
  std::string summary = fmt::format("{} and {}", Tally(*findings, true), Tally(*findings, false));
  if (shown.size() < findings->size())
    summary += fmt::format("; the first {} are listed, and --limit lists more", shown.size());
  if (arguments.format == Format::kTable) {
    out.Write(summary + "\n");
  } else if (shown.size() < findings->size()) {
    ReportWarning(summary);
  }
  out.Flush();
  if (!arguments.output.empty()) {
    if (const Status drawn = PlotFindings(arguments, *mesh, shown); !drawn.ok())
      return ReportFailure(drawn);
  }
  return std::ranges::any_of(*findings, &Finding::is_fault) ? kExitCheckFailed : kExitDone;
}

}  // namespace trihit::cli
