#include "client/load/workload/preparation.h"

#include <algorithm>
#include <cmath>

#include "client/common/suggestions.h"
#include "client/load/workload/replay.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"

namespace trihit::load {
namespace {

// With fewer points, the part of a large mesh's index that they touch would stay in the CPU's
// cache.
constexpr size_t kPointsDrawn = size_t{1} << 18;

Status ChooseTheOnlyMesh(const Client& client, Settings& settings) {
  const StatusOr<std::vector<MeshInfo>> meshes = client.ListMeshes();
  TRIHIT_RETURN_IF_ERROR(meshes.status());
  if (meshes->empty()) {
    return MakeError(StatusCode::kNotFound,
                     "the server has no mesh; add one with 'trihit put FILE'");
  }
  if (meshes->size() > 1) {
    return InvalidArgument("the server has {} meshes, such as {}; choose one with --mesh",
                           meshes->size(), Quoted(meshes->front().name));
  }
  settings.mesh = meshes->front().name;
  return {};
}

Status DescribeServers(const Client& client, Report& report) {
  const StatusOr<ServerInfo> server = client.GetServerInfo();
  TRIHIT_RETURN_IF_ERROR(server.status());
  report.server = *server;
  const StatusOr<std::vector<Client>> replicas = client.Replicas();
  if (replicas.ok()) report.replicas = replicas->size();
  return {};
}

// Fills in the lengths that were left out, in the same proportions as in the engine's benchmark.
void FitLengthsToMesh(const MeshInfo& mesh, Settings& settings) {
  const double diagonal = Distance(ToPoint(mesh.bounds_min), ToPoint(mesh.bounds_max));
  for (KindVariant& kind : settings.query.kinds) {
    ForEachFloatParameter(kind, [&](const ParameterInfo&, float& length) {
      if (std::isnan(length)) length = static_cast<float>(0.002 * diagonal);
    });
  }
  settings.scatter = settings.scatter.value_or(0.004 * diagonal);
  settings.segment_length = settings.segment_length.value_or(0.1 * diagonal);
}

StatusOr<Workload::Part> PreparePart(const Client& client, const Report& report, const Mesh& mesh,
                                     const KindShare& kind) {
  const Settings& settings = report.settings;
  const StatusOr<Query> query = MakeQuery(kind.kind, settings.query);
  TRIHIT_RETURN_IF_ERROR(query.status());
  Query probe = *query;
  const std::array<float, 6> origin = {};
  SetCoordinates(probe, std::span(origin).first(FloatsPerItem(kind.kind)));
  TRIHIT_RETURN_IF_ERROR(client.Run(settings.mesh, probe).status());

  Workload::Part part = {.query = {settings.mesh, *query}, .share = kind.share};
  if (settings.verify) {
    // Another version's answers are not wrong, so they must fail rather than be counted.
    part.query.mesh_version = report.mesh.version;
    part.known_answers = MakeKnownAnswers(mesh, report.mesh, *query, settings.seed);
  }
  return part;
}

StatusOr<std::vector<Segment>> PrepareSegments(const Settings& settings, const Mesh& mesh) {
  if (settings.replay_file.empty()) {
    return DrawSegments(mesh, settings.query.filter,
                        {kPointsDrawn, settings.seed, *settings.scatter, *settings.segment_length});
  }
  const auto width = [](const KindShare& part) { return FloatsPerItem(part.kind); };
  return ReadReplay(settings.replay_file, std::ranges::max(settings.mix, {}, width).kind,
                    mesh.up_axis);
}

}  // namespace

StatusOr<Workload> PrepareWorkload(Report& report) {
  Settings& settings = report.settings;
  // This client is destroyed before the load starts, so that its stream does not count against the
  // server's limit.
  const StatusOr<Client> created = Client::Create(settings.connection);
  TRIHIT_RETURN_IF_ERROR(created.status());
  const Client& client = *created;
  TRIHIT_RETURN_IF_ERROR(DescribeServers(client, report));
  if (settings.mesh.empty()) TRIHIT_RETURN_IF_ERROR(ChooseTheOnlyMesh(client, settings));
  StatusOr<Mesh> mesh = client.DownloadMesh(settings.mesh);
  if (!mesh.ok()) return SuggestMesh(client, settings.mesh, mesh.status());
  const StatusOr<MeshInfo> info = client.GetMesh(settings.mesh, MeshVersion(*mesh));
  TRIHIT_RETURN_IF_ERROR(info.status());
  TRIHIT_RETURN_IF_ERROR(CheckGroups(*info, settings.query.filter));
  report.mesh = *info;
  FitLengthsToMesh(report.mesh, settings);

  Workload workload = {.mesh = *std::move(mesh)};
  for (const KindShare& kind : settings.mix) {
    StatusOr<Workload::Part> part = PreparePart(client, report, workload.mesh, kind);
    TRIHIT_RETURN_IF_ERROR(part.status());
    workload.parts.push_back(*std::move(part));
  }
  StatusOr<std::vector<Segment>> segments = PrepareSegments(settings, workload.mesh);
  TRIHIT_RETURN_IF_ERROR(segments.status());
  workload.segments = *std::move(segments);
  return workload;
}

}  // namespace trihit::load
