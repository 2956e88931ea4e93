#include "server/engine/prepared_query.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <tuple>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"
#include "server/geometry/float_mode.h"

#include "server/queries/queries.h"
#include "server/search/search.h"

namespace trihit {
namespace {

StatusOr<std::optional<TriangleFilter>> ResolveFilter(const IndexedMesh& mesh,
                                                      const Filter& filter) {
  if (filter.only_groups.empty() && filter.skip_groups.empty() && !filter.max_slope_degrees) {
    return std::optional<TriangleFilter>();
  }
  std::vector<uint32_t> only;
  std::vector<uint32_t> skipped;
  for (const std::string& name : filter.only_groups) {
    const std::optional<uint32_t> group = mesh.FindGroup(name);
    if (!group) {
      const std::vector<Group>& groups = mesh.info().groups;
      return InvalidArgument(
          "only_groups names {}, which the mesh does not have; name one of its {} groups, such as "
          "{}",
          Quoted(name), groups.size(), Quoted(groups[0].name));
    }
    only.push_back(*group);
  }
  for (const std::string& name : filter.skip_groups) {
    if (const std::optional<uint32_t> group = mesh.FindGroup(name)) skipped.push_back(*group);
  }
  return std::optional(
      TriangleFilter(mesh.mesh(), std::move(only), std::move(skipped), filter.max_slope_degrees));
}

template <typename Item>
bool IsValid(const Item& item) {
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
  const bool all_valid = ToMeshFrame(given, search.mesh.up_axis, items.data());
  // The origin stands in for an invalid item, whose answer is overwritten afterwards.
  for (size_t i = 0; !all_valid && i < count; ++i) {
    if (!IsValid(given[i])) items[i] = {};
  }
  Run(search, kind, items);
  for (size_t i = 0; !all_valid && i < count; ++i) {
    if (!IsValid(given[i])) WriteNoHit(search.out, i, Outcome::Invalid());
  }
}

}  // namespace

StatusOr<PreparedQuery> PreparedQuery::Create(const IndexedMesh& mesh, const Query& query) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  StatusOr<std::optional<TriangleFilter>> filter = ResolveFilter(mesh, query.filter);
  if (!filter.ok()) return filter.status();
  TRIHIT_RETURN_IF_ERROR(
      std::visit([&](const auto& kind) { return CheckMesh(mesh.index(), kind); }, query.kind));
  return PreparedQuery(mesh, query, std::move(*filter));
}

PreparedQuery::PreparedQuery(const IndexedMesh& mesh, Query query,
                             std::optional<TriangleFilter> filter)
    : mesh_(&mesh), unfiltered_(std::move(query)), filter_(std::move(filter)) {
  unfiltered_.filter = {};
}

bool PreparedQuery::DiffersOnlyInItems(const PreparedQuery& other) const {
  return mesh_ == other.mesh_ && SameExceptItems(unfiltered_, other.unfiltered_) &&
         filter_ == other.filter_;
}

void PreparedQuery::ReplaceItems(std::span<const float> coordinates) {
  SetCoordinates(unfiltered_, coordinates);
}

size_t PreparedQuery::Answer(size_t first, size_t last, const ResultView& out,
                             int64_t& work) const {
  const StandardFloatMode float_mode;
  const std::atomic_ref batch_items(batch_items_);
  const std::atomic_ref batch_work(batch_work_);
  size_t next = first;
  for (bool tried = false; next < last && (work > 0 || !tried); tried = true) {
    const size_t max_count = batch_items.load(std::memory_order_relaxed);
    const size_t count = std::min(last - next, max_count);
    const int64_t max_work = std::max(work, batch_work.load(std::memory_order_relaxed));
    Search search{mesh_->mesh(), mesh_->index(), filter_ ? &*filter_ : nullptr, Advance(out, next),
                  max_work};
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
