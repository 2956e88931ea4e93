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
#include "server/geometry/frame.h"
#include "server/queries/details.h"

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

// These unpack each kind whole, so that a new parameter cannot be forgotten.
auto ParametersOf(const auto& kind) {
  const auto& [items, parameter] = kind;
  return parameter;
}
auto ParametersOf(const Ground& kind) {
  const auto& [items, step_up, max_drop] = kind;
  return std::pair(step_up, max_drop);
}
auto ParametersOf(const Inside& kind) {
  [[maybe_unused]] const auto& [items] = kind;
  return std::tuple();
}

using Points = std::span<const Vec3>;

void Run(Search& search, const Locate& kind, Points points) {
  if (kind.algorithm == Algorithm::kDefault || kind.algorithm == Algorithm::kExact) {
    SearchLocate(search, points);
  } else {
    SearchClassic(search, points, kind.algorithm);
  }
}
void Run(Search& search, const Thick& kind, Points points) {
  SearchThick(search, points, kind.half_thickness);
}
void Run(Search& search, const Nearest& kind, Points points) {
  SearchNearest(search, points, kind.max_distance);
}
void Run(Search& search, const Ground& kind, Points points) {
  SearchGround(search, points, kind.step_up, kind.max_drop);
}
void Run(Search& search, const Inside&, Points points) { SearchInside(search, points); }
// The first hit serves for any hit: "whichever is found first" would depend on the rest of the
// batch.
void Run(Search& search, const Raycast&, std::span<const Segment> segments) {
  SearchRaycast(search, segments);
}

}  // namespace

StatusOr<PreparedQuery> PreparedQuery::Create(const IndexedMesh& mesh, const Query& query) {
  const StandardFloatMode float_mode;
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query));
  StatusOr<std::optional<TriangleFilter>> filter = ResolveFilter(mesh, query.filter);
  if (!filter.ok()) return filter.status();
  if (KindOf(query) == Kind::kInside && !mesh.has_closed_group()) {
    return Status(
        StatusCode::kFailedPrecondition,
        "the mesh has no closed group, so nothing is inside it; give each solid a group of its "
        "own, with no holes and with all faces wound the same way");
  }
  return PreparedQuery(mesh, query, std::move(*filter));
}

PreparedQuery::PreparedQuery(const IndexedMesh& mesh, const Query& query,
                             std::optional<TriangleFilter> filter)
    : mesh_(&mesh),
      unfiltered_{.kind = query.kind, .details = query.details},
      item_count_(ItemCount(query)),
      filter_(std::move(filter)) {}

bool PreparedQuery::DiffersOnlyInItems(const PreparedQuery& other) const {
  const auto details = [](const Query& query) {
    const auto [positions, normals, weights, groups] = query.details;
    return std::tuple(positions, normals, weights, groups);
  };
  const auto same_parameters = [&]<typename Kind>(const Kind& kind) {
    const Kind* const others = std::get_if<Kind>(&other.unfiltered_.kind);
    return others != nullptr && ParametersOf(kind) == ParametersOf(*others);
  };
  return mesh_ == other.mesh_ && std::visit(same_parameters, unfiltered_.kind) &&
         details(unfiltered_) == details(other.unfiltered_) && filter_ == other.filter_;
}

void PreparedQuery::ReplaceItems(std::span<const float> coordinates) {
  SetCoordinates(unfiltered_, coordinates);
  item_count_ = ItemCount(unfiltered_);
}

size_t PreparedQuery::Answer(size_t first, size_t last, const ResultView& out,
                             int64_t& work) const {
  const StandardFloatMode float_mode;
  const std::atomic_ref batch_items(batch_items_);
  const std::atomic_ref batch_work(batch_work_);
  size_t next = first;
  for (bool tried = false; next < last && (work > 0 || !tried); tried = true) {
    const size_t count = std::min(last - next, batch_items.load(std::memory_order_relaxed));
    const int64_t max_work = std::max(work, batch_work.load(std::memory_order_relaxed));
    const int64_t spent =
        std::visit([&](const auto& kind) { return AnswerBatch(kind, next, count, out, max_work); },
                   unfiltered_.kind);
    work -= spent;
    if (spent <= max_work) {
      next += count;
    } else if (count > 1) {
      batch_items.store((count + 7) / 8, std::memory_order_relaxed);
    } else {
      batch_work.store(2 * max_work, std::memory_order_relaxed);
    }
  }
  return next;
}

template <typename Kind>
int64_t PreparedQuery::AnswerBatch(const Kind& kind, size_t first, size_t count,
                                   const ResultView& out, int64_t max_work) const {
  const Mesh& mesh = mesh_->mesh();
  const auto given = ItemsOf(kind).subspan(first, count);
  using Item = decltype(Frame(mesh.up_axis).In(given[0]));
  // Not initialized: a query of ten points should not pay for a whole batch.
  union Storage {
    Storage() {}  // NOLINT(modernize-use-equals-default)
    std::array<Item, kBatchItems> items;
  } storage;
  const std::span<Item> items(storage.items.data(), count);
  const bool all_valid = ToMeshFrame(given, mesh.up_axis, items.data());
  // The origin stands in for an invalid item, and its answer is struck out afterwards.
  for (size_t i = 0; !all_valid && i < count; ++i) {
    if (!IsValid(given[i])) items[i] = {};
  }

  float* const values = out.heights != nullptr ? out.heights : out.distances;
  Search search{mesh,
                mesh_->index(),
                filter_ ? &*filter_ : nullptr,
                out.outcomes + first,
                values != nullptr ? values + first : nullptr,
                max_work};
  Run(search, kind, items);
  if (search.work_left < 0) return max_work - search.work_left;

  for (size_t i = 0; !all_valid && i < count; ++i) {
    if (IsValid(given[i])) continue;
    search.outcomes[i] = Outcome::Invalid();
    if (values != nullptr) search.values[i] = kNoValue;
  }
  const int64_t spent = max_work - search.work_left +
                        WriteDetails(mesh, kind, std::span<const Item>(items), first, out);
  return std::min(spent, max_work);
}

}  // namespace trihit
