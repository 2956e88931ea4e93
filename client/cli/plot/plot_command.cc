#include <fmt/format.h>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/query_spec.h"
#include "client/cli/output/record_writer.h"
#include "client/cli/plot/chart.h"
#include "client/cli/plot/picture.h"
#include "client/common/exit_status.h"
#include "client/common/flat_scene.h"
#include "client/common/quantities.h"
#include "proto/base/errors.h"

namespace trihit::cli {
namespace {

// With no kind, one that asks nothing.
StatusOr<QuerySpec> MakePlotSpec(const Arguments& arguments) {
  if (arguments.query.all_algorithms)
    return InvalidArgument("a plot shows one --algorithm at a time");
  if (arguments.kind) return MakeQuerySpec(arguments);
  if (arguments.query.max_hits) return InvalidArgument("--max-hits needs a --kind, and points");
  if (arguments.points.empty() && arguments.points_file.empty()) return QuerySpec();
  return InvalidArgument("say what to ask about the points, as in --kind ground --step-up 0.5");
}

StatusOr<Marks> CollectMarks(const Arguments& arguments, QuerySpec spec, const ServedMesh& served) {
  Marks marks;
  if (spec.queries.empty()) return marks;
  MarkCollector collector(spec.queries[0], served.info.up_axis, marks);
  spec.queries[0].details = {.positions = collector.needs_positions()};
  TRIHIT_RETURN_IF_ERROR(RunQuerySpec(arguments, spec, served, collector));
  return marks;
}

StatusOr<Mesh> DownloadSubject(const Arguments& arguments, const ServedMesh& served) {
  const auto download = [&](const std::string& name) { return served.client.DownloadMesh(name); };
  if (!served.scene) return download(arguments.mesh);
  TRIHIT_ASSIGN_OR_RETURN(
      FlatScene flat, FlattenScene(*served.scene, arguments.query.filter.skip_instances, download));
  return std::move(flat.mesh);
}

void ReportPlot(const Arguments& arguments, const Picture& picture, const Marks& marks,
                Output& out) {
  std::string sentence =
      fmt::format("Wrote {}, {} x {} pixels", arguments.output, picture.width, picture.height);
  if (arguments.kind) {
    sentence += fmt::format(": {} {}, {} {}, {} invalid", FormatCount(marks.hits.count()),
                            OutcomeWord(*arguments.kind, true), FormatCount(marks.misses.count()),
                            OutcomeWord(*arguments.kind, false), FormatCount(marks.invalid));
  }
  WriteOneRecord(arguments.format, sentence,
                 {"name", "file", "width", "height", "hits", "misses", "invalid"},
                 std::vector<Cell>{arguments.subject(), arguments.output, int64_t{picture.width},
                                   int64_t{picture.height}, marks.hits.count(),
                                   marks.misses.count(), marks.invalid},
                 out);
}

}  // namespace

int Plot(const Arguments& arguments, Output& out) {
  const StatusOr<QuerySpec> spec = MakePlotSpec(arguments);
  if (!spec.ok()) return ReportUsageError(spec.status().message());
  const StatusOr<ServedMesh> served = FindMesh(arguments);
  if (!served.ok()) return ReportServerFailure(served.status());
  const StatusOr<Mesh> mesh = DownloadSubject(arguments, *served);
  if (!mesh.ok()) return ReportServerFailure(mesh.status());
  const StatusOr<Marks> marks = CollectMarks(arguments, *spec, *served);
  if (!marks.ok()) return ReportServerFailure(marks.status());

  const StatusOr<Chart> chart = DrawChart(arguments, *mesh, *marks);
  const Status written =
      chart.ok() ? WritePicture(arguments.output, chart->picture) : chart.status();
  if (!written.ok()) return ReportFailure(written);
  if (chart->is_empty)
    ReportWarning("no triangle is in view; check --region, --below and the filters");
  ReportPlot(arguments, chart->picture, *marks, out);
  return kExitDone;
}

}  // namespace trihit::cli
