#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "proto/model/query_kind.h"
#include "proto/model/result_view.h"
#include "server/engine/visibility.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

// A query that has been checked against a mesh or a scene, and can be answered a slice at a time.
// It refers to that and to the query's coordinates, but not to the Query.
class PreparedQuery {
 public:
  // Algorithm::kDefault means the exact test.
  static StatusOr<PreparedQuery> Create(const IndexedMesh& mesh, const Query& query);
  static StatusOr<PreparedQuery> Create(const IndexedScene& scene, const Query& query,
                                        const ReportWork& report = {});

  size_t item_count() const { return ItemCount(unfiltered_); }
  bool asks_scene() const { return scene_ != nullptr; }
  // Returns the query without its filter, whose names have been resolved.
  const Query& unfiltered() const { return unfiltered_; }

  bool DiffersOnlyInItems(const PreparedQuery& other) const;
  void ReplaceItems(std::span<const float> coordinates);

  // Answers the items from `first` up to `last` into their entries of `out`, and returns the work
  // that it has not reported. Threads may answer separate ranges at once.
  int64_t Answer(size_t first, size_t last, const ResultView& out,
                 const ReportWork& report = {}) const;

 private:
  PreparedQuery(const Query& query, const IndexedMesh& mesh, std::optional<MeshFilter> filter);
  PreparedQuery(const Query& query, const IndexedScene& scene,
                std::shared_ptr<const SceneView> view);

  Query unfiltered_;
  // Either the first two are used or the last two.
  const IndexedMesh* mesh_ = nullptr;
  std::optional<MeshFilter> filter_;
  const IndexedScene* scene_ = nullptr;
  std::shared_ptr<const SceneView> scene_view_;
};

// Answers all of a query about a mesh, with no limit on the work. It fails as PreparedQuery::Create
// does, but copies nothing, which counts for a single point.
Status AnswerAtOnce(const IndexedMesh& mesh, const Query& query, Result& result);

}  // namespace trihit
