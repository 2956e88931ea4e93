#include "server/engine/prepared_query.h"

#include <algorithm>
#include <bit>
#include <memory>

#include "proto/base/errors.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"
#include "server/geometry/float_mode.h"
#include "server/queries/queries.h"
#include "server/search/search.h"

namespace trihit {
namespace {

// This bounds the memory of a collector, for a query with several hits for each item.
constexpr size_t kMaxBatchEntries = 16 * kBatchItems;

// The structured binding makes a new member of Query a compile error until it is copied.
Query WithoutFilter(const Query& query) {
  const auto& [kind, filter, details, max_hits] = query;
  return {kind, {}, details, EntriesPerItem(max_hits)};
}

Status CheckKind(const Query& query, bool has_solid) {
  return std::visit([&](const auto& kind) { return CheckTarget(kind, has_solid); }, query.kind);
}

bool ReadsRectangleGrid(const Query& query) {
  const auto* const locate = std::get_if<Locate>(&query.kind);
  return locate != nullptr && locate->algorithm != Algorithm::kDefault &&
         locate->algorithm != Algorithm::kExact && query.max_hits <= 1;
}

template <typename Item>
[[gnu::flatten]] bool IsValid(const Item& item) {
  return std::ranges::all_of(std::bit_cast<std::array<float, sizeof(Item) / sizeof(float)>>(item),
                             IsValidCoordinate);
}

// Answers `count` items from `first` on, unless the search gives up.
template <typename Kind>
void AnswerBatch(Search& search, const Kind& kind, size_t first, size_t count) {
  const auto given = ItemsOf(kind).subspan(first, count);
  using Given = typename decltype(given)::value_type;
  using Item = std::conditional_t<std::is_same_v<Given, Vec2>, Vec3, Given>;
  // The union leaves the array uninitialized, so that ten points do not pay for a whole batch.
  union Storage {
    Storage() {}  // NOLINT(modernize-use-equals-default)
    std::array<Item, kBatchItems> items;
  } storage;
  const std::span<Item> items(storage.items.data(), count);
  if (count == 1 && IsValid(given[0])) {
    items[0] = Frame(search.up_axis).In(given[0]);
    return Run(search, kind, items);
  }
  const bool all_valid = ToMeshFrame(given, search.up_axis, items.data());
  // The origin stands in for an invalid item, whose answer is overwritten afterwards.
  for (size_t i = 0; !all_valid && i < count; ++i) {
    if (!IsValid(given[i])) items[i] = {};
  }
  Run(search, kind, items);
  for (size_t i = 0; !all_valid && i < count; ++i) {
    for (size_t hit = 0; hit < search.max_hits && !IsValid(given[i]); ++hit)
      WriteNoHit(search.out, i * search.max_hits + hit, Outcome::Invalid());
  }
}

// The meshes that a search reads directly, with their filters made ready on this thread.
class MeshViews {
 public:
  MeshViews() {}  // NOLINT(modernize-use-equals-default): the union stays uninitialized.

  void Add(MeshView view, const std::optional<MeshFilter>& filter, int64_t& work) {
    if (filter) view.filter = &filters_[count_].emplace(view.mesh, view.index, *filter, work);
    std::construct_at(&views_[count_++], view);
  }

  std::span<const MeshView> all() const { return {views_.data(), count_}; }

 private:
  static constexpr size_t kRoom = SceneIndex::kMaxDirectInstances;

  size_t count_ = 0;
  union {
    std::array<MeshView, kRoom> views_;
  };
  std::array<std::optional<TriangleFilter>, kRoom> filters_;
};

// Item `first` goes to entry 0 of search.out.
template <typename Kind>
void AnswerBatches(Search& search, const Kind& kind, size_t first, size_t last) {
  const size_t batch = search.max_hits == 1
                           ? kBatchItems
                           : std::min(kBatchItems, kMaxBatchEntries / search.max_hits);
  for (; first + batch < last && search.GoesOn(); first += batch) {
    AnswerBatch(search, kind, first, batch);
    search.out = Advance(search.out, batch * search.max_hits);
  }
  if (first < last && search.GoesOn()) AnswerBatch(search, kind, first, last - first);
}

}  // namespace

Status AnswerAtOnce(const IndexedMesh& mesh, const Query& query, Result& result) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  const auto answer = [&](const TriangleFilter* filter) {
    const auto answer_kind = [&](const auto& kind) {
      Status status = CheckTarget(kind, mesh.index().has_solid);
      if (!status.ok()) return status;
      const MeshView view = {mesh.mesh(), mesh.index(), filter};
      Search search = {.meshes = {&view, 1},
                       .scene = nullptr,
                       .scene_filter = nullptr,
                       .up_axis = view.mesh.up_axis,
                       .max_hits = EntriesPerItem(query.max_hits),
                       .out = ShapeResult(query, result),
                       .work_left = INT64_MAX};
      AnswerBatches(search, kind, 0, ItemsOf(kind).size());
      return status;
    };
    return std::visit(answer_kind, query.kind);
  };
  if (!HidesTriangles(query.filter) && query.filter.skip_instances.empty()) return answer(nullptr);
  TRIHIT_ASSIGN_OR_RETURN(const auto resolved, ResolveFilter(mesh, query.filter));
  if (!resolved) return answer(nullptr);
  int64_t work = 0;
  const TriangleFilter filter(mesh.mesh(), mesh.index(), *resolved, work);
  return answer(&filter);
}

StatusOr<PreparedQuery> PreparedQuery::Create(const IndexedMesh& mesh, const Query& query) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  StatusOr<std::optional<MeshFilter>> filter = ResolveFilter(mesh, query.filter);
  if (!filter.ok()) return filter.status();
  TRIHIT_RETURN_IF_ERROR(CheckKind(query, mesh.index().has_solid));
  if (ReadsRectangleGrid(query)) mesh.AskForRectangleGrid();
  return PreparedQuery(query, mesh, std::move(*filter));
}

StatusOr<PreparedQuery> PreparedQuery::Create(const IndexedScene& scene, const Query& query,
                                              const ReportWork& report) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  StatusOr<std::shared_ptr<const SceneView>> view = SceneView::Create(scene, query.filter, report);
  if (!view.ok()) return view.status();
  TRIHIT_RETURN_IF_ERROR(CheckKind(query, scene.has_solid()));
  if (ReadsRectangleGrid(query)) {
    for (const MeshView& direct : (*view)->direct)
      scene.MeshOf(direct.instance).AskForRectangleGrid();
  }
  return PreparedQuery(query, scene, std::move(*view));
}

PreparedQuery::PreparedQuery(const Query& query, const IndexedMesh& mesh,
                             std::optional<MeshFilter> filter)
    : unfiltered_(WithoutFilter(query)), mesh_(&mesh), filter_(std::move(filter)) {}

PreparedQuery::PreparedQuery(const Query& query, const IndexedScene& scene,
                             std::shared_ptr<const SceneView> view)
    : unfiltered_(WithoutFilter(query)), scene_(&scene), scene_view_(std::move(view)) {}

bool PreparedQuery::DiffersOnlyInItems(const PreparedQuery& other) const {
  return mesh_ == other.mesh_ && scene_ == other.scene_ &&
         SameExceptItems(unfiltered_, other.unfiltered_) &&
         (asks_scene() ? scene_view_->filter == other.scene_view_->filter
                       : filter_ == other.filter_);
}

void PreparedQuery::ReplaceItems(std::span<const float> coordinates) {
  SetCoordinates(unfiltered_, coordinates);
}

int64_t PreparedQuery::Answer(size_t first, size_t last, const ResultView& out,
                              const ReportWork& report) const {
  const StandardFloatMode float_mode;
  const int64_t allowance = report ? kWorkBetweenReports : INT64_MAX;
  Search search = {.max_hits = unfiltered_.max_hits,
                   .out = Advance(out, first * unfiltered_.max_hits),
                   .work_left = allowance,
                   .report = report ? &report : nullptr};
  MeshViews views;
  if (asks_scene()) {
    for (size_t i = 0; i < scene_view_->direct.size(); ++i)
      views.Add(scene_view_->direct[i], scene_view_->direct_filters[i], search.work_left);
    search.scene = &scene_->index();
    search.scene_filter = scene_view_->filter ? &*scene_view_->filter : nullptr;
    search.up_axis = scene_->up_axis();
  } else {
    views.Add({mesh_->mesh(), mesh_->index()}, filter_, search.work_left);
    search.up_axis = mesh_->mesh().up_axis;
  }
  search.meshes = views.all();
  std::visit([&](const auto& kind) { AnswerBatches(search, kind, first, last); }, unfiltered_.kind);
  return allowance - search.work_left;
}

}  // namespace trihit
