#include "server/engine/prepared_query.h"

#include <algorithm>
#include <atomic>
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

// Answers `count` items from `first` on, unless the search runs out of work.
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
  MeshViews() {}  // NOLINT(modernize-use-equals-default): the unions stay uninitialized.

  void Add(MeshView view, const std::optional<MeshFilter>& filter, int64_t& work) {
    if (filter)
      view.filter = std::construct_at(&filters_[count_], view.mesh, view.index, *filter, work);
    std::construct_at(&views_[count_++], view);
  }

  std::span<const MeshView> all() const { return {views_.data(), count_}; }

 private:
  static constexpr size_t kRoom = SceneIndex::kMaxDirectInstances;
  static_assert(kRoom <= GroupVisibility::kCached);

  size_t count_ = 0;
  union {
    std::array<MeshView, kRoom> views_;
  };
  union {
    std::array<TriangleFilter, kRoom> filters_;
  };
};

template <typename Kind>
void AnswerBatches(const MeshView& view, const Query& query, const Kind& kind, Result& result) {
  const uint32_t max_hits = EntriesPerItem(query.max_hits);
  Search search = {.meshes = {&view, 1},
                   .scene = nullptr,
                   .scene_filter = nullptr,
                   .up_axis = view.mesh.up_axis,
                   .max_hits = max_hits,
                   .out = ShapeResult(query, result),
                   .work_left = INT64_MAX};
  const size_t batch =
      max_hits == 1 ? kBatchItems : std::min(kBatchItems, kMaxBatchEntries / max_hits);
  const size_t count = ItemsOf(kind).size();
  for (size_t first = 0; first < count; first += batch) {
    if (first > 0) search.out = Advance(search.out, batch * max_hits);
    AnswerBatch(search, kind, first, std::min(count - first, batch));
  }
}

}  // namespace

Status AnswerAtOnce(const IndexedMesh& mesh, const Query& query, Result& result) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  const auto answer = [&](const TriangleFilter* filter) {
    const auto answer_kind = [&](const auto& kind) {
      Status status = CheckTarget(kind, mesh.index().has_solid);
      if (status.ok()) AnswerBatches({mesh.mesh(), mesh.index(), filter}, query, kind, result);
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
                                              std::optional<GroupNameSearch> names) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  StatusOr<std::shared_ptr<const SceneView>> view = SceneView::Create(
      scene, query.filter, names ? std::move(*names) : GroupNameSearch(query.filter));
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

size_t PreparedQuery::Answer(size_t first, size_t last, const ResultView& out,
                             int64_t& work) const {
  const StandardFloatMode float_mode;
  Search search = {.max_hits = unfiltered_.max_hits};
  MeshViews views;
  if (asks_scene()) {
    for (size_t i = 0; i < scene_view_->direct.size(); ++i)
      views.Add(scene_view_->direct[i], scene_view_->direct_filters[i], work);
    search.scene = &scene_->index();
    search.scene_filter = scene_view_->filter ? &*scene_view_->filter : nullptr;
    search.up_axis = scene_->up_axis();
  } else {
    views.Add({mesh_->mesh(), mesh_->index()}, filter_, work);
    search.up_axis = mesh_->mesh().up_axis;
  }
  search.meshes = views.all();
  const std::atomic_ref batch_items(batch_items_);
  const std::atomic_ref batch_work(batch_work_);
  size_t next = first;
  for (bool tried = false; next < last && (work > 0 || !tried); tried = true) {
    const size_t max_count = batch_items.load(std::memory_order_relaxed);
    const size_t count = std::min({last - next, max_count, kMaxBatchEntries / search.max_hits});
    const int64_t max_work = std::max(work, batch_work.load(std::memory_order_relaxed));
    search.out = Advance(out, next * search.max_hits);
    search.work_left = max_work;
    std::visit([&](const auto& kind) { AnswerBatch(search, kind, next, count); }, unfiltered_.kind);
    work -= max_work - search.work_left;
    if (search.work_left >= 0) {
      next += count;
      if (max_count < kBatchItems && search.work_left >= max_work / 2)
        batch_items.store(std::clamp(2 * count, max_count, kBatchItems), std::memory_order_relaxed);
    } else if (count > 1) {
      batch_items.store((count + 7) / 8, std::memory_order_relaxed);
    } else {
      batch_work.store(2 * max_work, std::memory_order_relaxed);
    }
  }
  return next;
}

}  // namespace trihit
