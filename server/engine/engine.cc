#include "trihit/engine.h"

#include <limits>

#include "proto/base/errors.h"
#include "proto/model/result_view.h"
#include "server/engine/indexed_mesh.h"
#include "server/engine/prepared_query.h"

namespace trihit {

Engine::Engine(std::shared_ptr<const IndexedMesh> indexed) : indexed_(std::move(indexed)) {}

StatusOr<Engine> Engine::Create(Mesh mesh) { return Create(std::move(mesh), Options()); }

StatusOr<Engine> Engine::Create(Mesh mesh, const Options& options) {
  if (options.build_threads < 1) {
    return InvalidArgument("build_threads is {}; give 1 or more", options.build_threads);
  }
  TRIHIT_ASSIGN_OR_RETURN(auto indexed,
                          IndexedMesh::Build(std::move(mesh), {.threads = options.build_threads}));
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
  const StatusOr<PreparedQuery> prepared = PreparedQuery::Create(*indexed_, query);
  if (!prepared.ok()) {
    // A caller who ignores the status must not read the last tick's answers.
    result = {};
    ShapeResult(query, result);
    return prepared.status();
  }
  result.mesh_version = info().version;
  int64_t work = std::numeric_limits<int64_t>::max();
  prepared->Answer(0, prepared->item_count(), ShapeResult(query, result), work);
  return {};
}

}  // namespace trihit
