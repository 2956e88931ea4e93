#include "client/load/workload/preparation.h"

#include <algorithm>
#include <chrono>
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
// A capsule that spans thousands of triangles is slow to drop. So the drops go in small requests,
// and the search settles for fewer spawn points once its time is up.
constexpr size_t kSpawnsTried = 16384;
constexpr size_t kDropsPerRequest = 128;
constexpr std::chrono::seconds kSpawnSearchTime{3};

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

Status PrepareMesh(const Client& client, Report& report, Workload& workload) {
  Settings& settings = report.settings;
  if (settings.mesh.empty()) TRIHIT_RETURN_IF_ERROR(ChooseTheOnlyMesh(client, settings));
  StatusOr<Mesh> mesh = client.DownloadMesh(settings.mesh);
  if (!mesh.ok()) return SuggestMesh(client, settings.mesh, mesh.status());
  TRIHIT_ASSIGN_OR_RETURN(report.mesh, client.GetMesh(settings.mesh, MeshVersion(*mesh)));
  workload.mesh = *std::move(mesh);
  return CheckGroups(report.mesh, settings.query.filter);
}

// Renumbers `skipped`, since the moving instances are sent last.
Status PrepareScene(const Client& client, Report& report, Workload& workload,
                    std::vector<uint32_t>& skipped) {
  const Settings& settings = report.settings;
  TRIHIT_ASSIGN_OR_RETURN(ServedScene served,
                          FindScene(client, settings.query.scene_file, settings.query.filter));
  Scene& scene = served.scene;
  TRIHIT_ASSIGN_OR_RETURN(const size_t movers,
                          SetMoversApart(settings.moving_percent, scene, skipped));
  const auto download = [&](const std::string& name) { return client.DownloadMesh(name); };
  TRIHIT_ASSIGN_OR_RETURN(FlatScene flat, FlattenScene(served, skipped, download));
  if (settings.verify) {
    for (Placement& placement : scene.placements)
      placement.mesh_version = served.meshes.at(placement.mesh).version;
  }
  report.mesh = flat.info;
  report.scene = {scene.placements.size(), InstanceCount(scene), movers};
  workload.scene = MovingScene(std::move(scene), movers, flat);
  workload.mesh = std::move(flat.mesh);
  return {};
}

StatusOr<Result> AskAtRest(const Client& client, const Workload& workload, MeshQuery asked) {
  asked.scene = workload.scene.at_rest();
  return std::move(client.Run({&asked, 1}).results[0]);
}

// Fills in the sizes that were left out with a human's, scaled to a height or radius that was
// given.
void FitShapesToHuman(const Mesh& mesh, QueryFlags& flags) {
  auto& move = std::get<Move>(flags.Of(Kind::kMove));
  const float scale = !std::isnan(move.height)   ? move.height / kHuman.height
                      : !std::isnan(move.radius) ? move.radius / kHuman.radius
                                                 : 1;
  for (const auto size : {&Move::radius, &Move::height, &Move::step_up}) {
    if (std::isnan(move.*size)) move.*size = scale * kHuman.*size;
  }
  // As in `trihit sweep`, a radius alone makes a sphere.
  auto& sweep = std::get<Sweep>(flags.Of(Kind::kSweep));
  if (std::isnan(sweep.half_axis.x)) {
    Point half_axis = {};
    if (std::isnan(sweep.radius)) half_axis[UpIndex(mesh)] = move.height / 2 - move.radius;
    sweep.half_axis = ToVec3(half_axis);
  }
  if (std::isnan(sweep.radius)) sweep.radius = move.radius;
}

// Fills in the other lengths that were left out, in the same proportions as in the engine's
// benchmark.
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

// Drops a character onto points of the floors, and keeps the places where it stands in the clear.
StatusOr<Playground> PreparePlayground(const Client& client, const Report& report,
                                       const Workload& workload, Query query) {
  const Mesh& mesh = workload.mesh;
  auto& move = std::get<Move>(query.kind);
  const size_t up = UpIndex(mesh);
  Playground playground = {
      .up_index = up,
      .lowest = static_cast<float>(ToPoint(report.mesh.bounds_min)[up] - move.height),
      .units_per_metre = move.height / kHuman.height,
      .seed = report.settings.seed};
  Filter floors = query.filter;
  floors.max_slope_degrees = move.max_slope_degrees;
  StatusOr<std::vector<Segment>> drops =
      DrawSegments(mesh, floors, {kSpawnsTried, playground.seed});
  const auto deadline = std::chrono::steady_clock::now() + kSpawnSearchTime;
  for (size_t first = 0; drops.ok() && first < drops->size(); first += kDropsPerRequest) {
    const std::span<Segment> some = std::span(*drops).subspan(first, kDropsPerRequest);
    for (Segment& drop : some) {
      const Point floor = ToPoint(drop.start);
      drop = {ToVec3(Moved(floor, UpVector(mesh), move.radius)),
              ToVec3(Moved(floor, UpVector(mesh), -move.radius))};
    }
    move.segments = some;
    const StatusOr<Result> landed = AskAtRest(client, workload, {report.settings.mesh, query});
    TRIHIT_RETURN_IF_ERROR(landed.status());
    for (size_t i = 0; i < some.size(); ++i) {
      if (landed->outcomes[i].is_hit() && landed->contacts[i] == 0)
        playground.spawns.push_back(landed->ends[i]);
    }
    if (std::chrono::steady_clock::now() > deadline) break;
  }
  if (!playground.spawns.empty()) return playground;
  return MakeError(
      StatusCode::kFailedPrecondition,
      "no floor that faces up has room for a player of radius {:g} and height {:g}; give --height "
      "in the mesh's units, loosen the filters, or give moves with --replay",
      move.radius, move.height);
}

Drawing DrawingFor(const Settings& settings) {
  return {kPointsDrawn, settings.seed, *settings.scatter, *settings.segment_length};
}

StatusOr<Workload::Part> PreparePart(const Client& client, const Report& report,
                                     const Workload& workload, QueryFlags flags,
                                     const KindShare& kind) {
  const Mesh& mesh = workload.mesh;
  const Settings& settings = report.settings;
  // In a mix, --max-hits is for the other kinds.
  if (kind.kind == Kind::kMove) flags.max_hits.reset();
  const StatusOr<Query> query = MakeQuery(kind.kind, flags);
  TRIHIT_RETURN_IF_ERROR(query.status());
  Query probe = *query;
  const std::array<float, 6> origin = {};
  SetCoordinates(probe, std::span(origin).first(FloatsPerItem(kind.kind)));
  TRIHIT_RETURN_IF_ERROR(AskAtRest(client, workload, {settings.mesh, probe}).status());

  Workload::Part part = {.query = {settings.mesh, *query}, .share = kind.share};
  if (settings.verify) {
    // Another version's answers are not wrong, so they must fail rather than be counted.
    part.query.mesh_version = report.mesh.version;
    part.known_answers = MakeKnownAnswers(mesh, report.mesh, *query, settings.seed, workload.scene);
  }
  // A shape that started on the surface would hit at once, which is no load.
  if (kind.kind == Kind::kSweep && settings.replay_file.empty()) {
    Drawing drawing = DrawingFor(settings);
    drawing.shape = std::get<Sweep>(query->kind);
    StatusOr<std::vector<Segment>> lifted = DrawSegments(mesh, query->filter, drawing);
    TRIHIT_RETURN_IF_ERROR(lifted.status());
    part.own_segments = *std::move(lifted);
  }
  return part;
}

StatusOr<std::vector<Segment>> PrepareSegments(const Settings& settings, const Mesh& mesh) {
  if (settings.replay_file.empty()) {
    return DrawSegments(mesh, settings.query.filter, DrawingFor(settings));
  }
  const auto width = [](const KindShare& part) { return FloatsPerItem(part.kind); };
  return ReadReplay(settings.replay_file, settings.replay_columns,
                    std::ranges::max(settings.mix, {}, width).kind, mesh.up_axis);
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
  Workload workload;
  std::vector<uint32_t> skipped = settings.query.filter.skip_instances;
  TRIHIT_RETURN_IF_ERROR(settings.query.scene_file.empty()
                             ? PrepareMesh(client, report, workload)
                             : PrepareScene(client, report, workload, skipped));
  FitShapesToHuman(workload.mesh, settings.query);
  FitLengthsToMesh(report.mesh, settings);

  QueryFlags flags = settings.query;
  flags.filter.skip_instances = std::move(skipped);
  for (const KindShare& kind : settings.mix) {
    StatusOr<Workload::Part> part = PreparePart(client, report, workload, flags, kind);
    TRIHIT_RETURN_IF_ERROR(part.status());
    if (kind.kind == Kind::kMove && settings.replay_file.empty()) {
      StatusOr<Playground> playground =
          PreparePlayground(client, report, workload, part->query.query);
      TRIHIT_RETURN_IF_ERROR(playground.status());
      workload.playground = *std::move(playground);
    }
    workload.parts.push_back(*std::move(part));
  }
  StatusOr<std::vector<Segment>> segments = PrepareSegments(settings, workload.mesh);
  TRIHIT_RETURN_IF_ERROR(segments.status());
  workload.segments = *std::move(segments);
  return workload;
}

}  // namespace trihit::load
