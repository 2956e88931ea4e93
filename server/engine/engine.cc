#include "trihit/engine.h"

#include "proto/base/errors.h"
#include "proto/model/mesh_version.h"
#include "proto/model/result_view.h"
#include "server/engine/indexed_scene.h"
#include "server/engine/prepared_query.h"

namespace trihit {
namespace {

// A caller who ignores a failure must not read the last tick's answers.
void Invalidate(const Query& query, bool asks_scene, Result& result) {
  result = {};
  ShapeResult(query, result, asks_scene);
}

Status CheckVersion(const Placement& placement, const MeshInfo& info) {
  if (placement.mesh_version == 0 || placement.mesh_version == info.version) return {};
  return MakeError(StatusCode::kAborted, "the mesh has version {}, and the placement requires {}",
                   FormatVersion(info.version), FormatVersion(placement.mesh_version));
}

}  // namespace

Engine::Engine(std::shared_ptr<const IndexedMesh> indexed) : indexed_(std::move(indexed)) {}

StatusOr<Engine> Engine::Create(Mesh mesh) { return Create(std::move(mesh), Options()); }

StatusOr<Engine> Engine::Create(Mesh mesh, const Options& options) {
  if (options.build_threads < 1) {
    return InvalidArgument("build_threads is {}; give 1 or more", options.build_threads);
  }
  TRIHIT_ASSIGN_OR_RETURN(
      auto indexed, IndexedMesh::Build(std::move(mesh), {.threads = options.build_threads,
                                                         .rectangle_grid = options.classic_index}));
  return Engine(std::move(indexed));
}

const Mesh& Engine::mesh() const { return indexed_->mesh(); }

const MeshInfo& Engine::info() const { return indexed_->info(); }

StatusOr<Result> Engine::Run(const Query& query) const {
  Result result;
  TRIHIT_RETURN_IF_ERROR(Run(query, result));
  return result;
}

Status Engine::Run(const Query& query, Result& result) const {
  result.mesh_version = indexed_->info().version;
  Status status = AnswerAtOnce(*indexed_, query, result);
  if (!status.ok()) Invalidate(query, /*asks_scene=*/false, result);
  return status;
}

SceneEngine::SceneEngine(Meshes meshes)
    : meshes_(std::make_shared<const Meshes>(std::move(meshes))) {}

Status SceneEngine::Place(const Scene& scene) {
  size_t instance_count = 0;
  for (const Placement& placement : scene.placements) instance_count += placement.transforms.size();
  TRIHIT_RETURN_IF_ERROR(IndexedScene::CheckSize(scene.placements.size(), instance_count));

  std::vector<IndexedScene::Part> parts;
  const auto add_part = [&](const Placement& placement) -> Status {
    const auto found = meshes_->find(placement.mesh);
    if (found == meshes_->end())
      return {StatusCode::kNotFound,
              "this process holds no such mesh; give it to the SceneEngine or the Querier"};
    const IndexedMesh& mesh = *found->second.indexed_;
    TRIHIT_RETURN_IF_ERROR(CheckVersion(placement, mesh.info()));
    if (scene_ != nullptr && parts.size() < scene_->parts().size()) {
      if (const auto& old = scene_->parts()[parts.size()].placement;
          old->Matches(mesh, placement.transforms)) {
        parts.push_back({placement.mesh, &mesh, old});
        return {};
      }
    }
    auto built = IndexedPlacement::Build(mesh, placement.transforms);
    if (built.ok()) parts.push_back({placement.mesh, &mesh, std::move(*built)});
    return built.status();
  };
  for (size_t i = 0; i < scene.placements.size(); ++i) {
    const Placement& placement = scene.placements[i];
    TRIHIT_RETURN_IF_ERROR(IndexedScene::AboutPlacement(i, placement.mesh, add_part(placement)));
  }
  auto built = IndexedScene::Build(std::move(parts));
  if (built.ok()) scene_ = std::move(*built);
  return built.status();
}

StatusOr<Result> SceneEngine::Run(const Query& query) const {
  Result result;
  TRIHIT_RETURN_IF_ERROR(Run(query, result));
  return result;
}

Status SceneEngine::Run(const Query& query, Result& result) const {
  result.mesh_version = 0;
  const StatusOr<PreparedQuery> prepared =
      scene_ != nullptr
          ? PreparedQuery::Create(*scene_, query)
          : Status(StatusCode::kFailedPrecondition, "no scene has been placed; call Place first");
  if (prepared.ok()) {
    prepared->Answer(0, prepared->item_count(), ShapeResult(query, result, /*asks_scene=*/true));
  } else {
    Invalidate(query, /*asks_scene=*/true, result);
  }
  return prepared.status();
}

}  // namespace trihit
