#include "server/service/query_exchange.h"

#include <algorithm>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/query_validation.h"

namespace trihit {
namespace {

// These are in the engine's units of about 10 ns. A name is copied and sorted, and then looked up.
constexpr int64_t kWorkToPrepareQuery = 30;
constexpr int64_t kWorkToSortName = 20;

Status CheckLimit(size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "the request has {} {}, and the limit is {}; split it", count, what, limit);
}

size_t FilterNameCount(const v1::Filter& filter) {
  return filter.only_groups_size() + filter.skip_groups_size() + filter.skip_instances_size();
}

// A query about a scene holds its filter as decoded and as sorted, and also as indexes for each
// instance that is searched directly.
uint64_t SceneFilterBytes(const v1::Filter& filter) {
  constexpr size_t kBytesPerName =
      2 * sizeof(std::string) + SceneIndex::kMaxDirectInstances * sizeof(uint32_t);
  return sizeof(SceneView) + FilterNameCount(filter) * kBytesPerName + 2 * filter.ByteSizeLong();
}

size_t KindIndex(const v1::Query& query) {
  const std::optional<Kind> kind = KindOf(query);
  return kind ? static_cast<size_t>(*kind) : Counters::kUnknownKind;
}

}  // namespace

QueryExchange::QueryExchange(const Settings& settings, PlacementCache& placements)
    : settings_(settings), placements_(placements), arena_(block_.data(), block_.size()) {}

Status QueryExchange::Open(std::string_view bytes, Catalog::Reader& meshes) {
  opened_at_ = Clock::now();
  request_ = v1::QueryRequest::default_instance().New(&arena_);
  response_ = v1::QueryResponse::default_instance().New(&arena_);
  const Status parsed = ParseGuarded(bytes, *request_);
  response_->set_id(parsed.ok() ? request_->id() : PeekRequestId(bytes));
  TRIHIT_RETURN_IF_ERROR(parsed);
  TRIHIT_RETURN_IF_ERROR(CheckLimits());

  const std::chrono::microseconds asked(request_->timeout_micros());
  timeout_ = settings_.request_timeout;
  if (asked.count() != 0) timeout_ = std::min(timeout_, asked);

  scenes_.resize(request_->scenes_size());
  while (response_->scenes_size() < request_->scenes_size()) response_->add_scenes();
  response_->mutable_results()->Reserve(request_->queries_size());
  for (const v1::Query& query : request_->queries()) {
    v1::Result& result = *response_->add_results();
    if (Status status = OpenQuery(query, meshes, result); !status.ok())
      FailQuery(std::move(status), result);
  }
  return {};
}

bool QueryExchange::Prepare(Catalog::Reader& meshes, Slice& slice) {
  meshes_ = &meshes;
  const auto prepare = [this](const ReportWork& report) {
    PrepareSceneQueries(report);
    return int64_t{0};
  };
  if (!scene_queries_.empty() && !preparing_.Advance(slice, prepare)) return false;
  batch_.Seal();
  if (!first_failure_.ok()) {
    LogRateLimited(LogLevel::kWarn, "query failed", first_failure_.ToString());
  }
  return true;
}

Status QueryExchange::CheckDeadline(Clock::time_point now) const {
  if (now - opened_at_ < timeout_) return {};
  return MakeError(StatusCode::kDeadlineExceeded,
                   "the request was not answered within {} us; send fewer points, or raise {}",
                   timeout_.count(), has_own_timeout() ? "its timeout" : "--request-timeout");
}

const v1::QueryResponse& QueryExchange::Close(const Status& outcome, Counters* counters) {
  if (outcome.ok()) {
    batch_.Deliver();
  } else {
    response_->clear_results();
    response_->clear_scenes();
    EncodeError(outcome, *response_->mutable_error());
  }
  const Clock::duration time = Clock::now() - opened_at_;
  response_->set_server_micros(std::chrono::ceil<std::chrono::microseconds>(time).count());
  if (counters != nullptr) {
    counters->CountRequest(outcome.code(), time);
    CountQueries(*counters);
  }
  return *response_;
}

void QueryExchange::Reset() {
  preparing_.Abandon();
  batch_.Clear();
  scene_queries_.clear();
  scenes_.clear();
  scene_bytes_ = 0;
  pinned_.Clear();
  first_failure_ = {};
  arena_.Reset();
}

Status QueryExchange::CheckLimits() const {
  TRIHIT_RETURN_IF_ERROR(CheckLimit(request_->queries_size(), kMaxQueriesPerRequest, "queries"));
  size_t weighted_items = 0;
  size_t names = 0;
  for (const v1::Query& query : request_->queries()) {
    weighted_items += WeightedItemCount(query);
    names += FilterNameCount(query.filter());
  }
  if (weighted_items > kMaxItemsPerRequest) {
    size_t items = 0;
    for (const v1::Query& query : request_->queries()) items += ItemCount(query);
    TRIHIT_RETURN_IF_ERROR(CheckLimit(items, kMaxItemsPerRequest, "points and segments"));
    return CheckLimit(weighted_items, kMaxItemsPerRequest,
                      "points and segments, counting each max_hits times, and twice that in a "
                      "sweep or a move");
  }
  TRIHIT_RETURN_IF_ERROR(
      CheckLimit(names, kMaxFilterNamesPerRequest, "filter names and skipped instances"));

  TRIHIT_RETURN_IF_ERROR(CheckLimit(request_->scenes_size(), kMaxScenesPerRequest, "scenes"));
  size_t placements = 0;
  size_t instances = 0;
  for (const v1::Scene& scene : request_->scenes()) {
    placements += scene.placements_size();
    instances += InstanceCount(scene);
  }
  TRIHIT_RETURN_IF_ERROR(CheckLimit(placements, kMaxPlacements, "placements"));
  return CheckLimit(instances, kMaxInstances, "instances");
}

Status QueryExchange::OpenQuery(const v1::Query& message, Catalog::Reader& meshes,
                                v1::Result& result) {
  TRIHIT_RETURN_IF_ERROR(DecodeQuery(message, query_));
  if (auto* locate = std::get_if<Locate>(&query_.kind);
      locate != nullptr && locate->algorithm == Algorithm::kDefault) {
    locate->algorithm = settings_.algorithm;
  }
  if (message.has_scene()) return OpenSceneQuery(message, result);
  const StatusOr<const IndexedMesh*> mesh =
      pinned_.Pin(message.mesh(), message.mesh_version(), meshes);
  if (!mesh.ok()) return mesh.status();
  StatusOr<PreparedQuery> prepared = PreparedQuery::Create(**mesh, query_);
  if (!prepared.ok()) return WithContext("mesh " + Quoted(message.mesh()), prepared.status());
  result.set_mesh_version((*mesh)->info().version);
  batch_.Add(std::move(*prepared), ShapeResult(query_, result));
  return {};
}

Status QueryExchange::OpenSceneQuery(const v1::Query& message, v1::Result& result) {
  const uint32_t scene = message.scene();
  if (scene >= scenes_.size()) {
    return InvalidArgument(
        "the query asks scene {}, but the request has {} (numbers start at 0); send a scene with "
        "each request that asks it",
        scene, scenes_.size());
  }
  // An invalid max_hits was counted as 1, so it must not size the columns.
  TRIHIT_RETURN_IF_ERROR(ValidateQuery(query_));
  if (!std::exchange(scenes_[scene].is_asked, true))
    scene_bytes_ += PeakSceneBytes(request_->scenes(static_cast<int>(scene)));
  scene_bytes_ += SceneFilterBytes(message.filter());
  if (QueryPool::IsSmall(query_))
    scene_bytes_ += ItemCount(query_) * QueryPool::BytesPerItem(query_, /*asks_scene=*/true);
  scene_queries_.push_back(
      {query_, scene, &result, ShapeResult(query_, result, /*asks_scene=*/true)});
  return {};
}

void QueryExchange::PrepareSceneQueries(const ReportWork& report) {
  for (const SceneQuery& waiting : scene_queries_) {
    const Status status = PrepareSceneQuery(waiting, report);
    // Once it has given up, the response has no results any more.
    if (!report(kWorkToPrepareQuery)) return;
    if (!status.ok())
      FailQuery(WithContext(fmt::format("scene {}", waiting.scene), status), *waiting.result);
  }
}

Status QueryExchange::PrepareSceneQuery(const SceneQuery& waiting, const ReportWork& report) {
  auto& scene = scenes_[waiting.scene].built;
  if (!scene) {
    const auto pin = [this](const v1::Placement& placement) {
      return pinned_.Pin(placement.mesh(), placement.mesh_version(), *meshes_);
    };
    const auto index = static_cast<int>(waiting.scene);
    scene = BuildScene(request_->scenes(index), pin, placements_, report,
                       *response_->mutable_scenes(index));
  }
  TRIHIT_RETURN_IF_ERROR(scene->status());
  const Filter& filter = waiting.query.filter;
  const int64_t names = std::ssize(filter.only_groups) + std::ssize(filter.skip_groups) +
                        std::ssize(filter.skip_instances);
  if (!report(kWorkToSortName * names)) return GaveUp();
  StatusOr<PreparedQuery> prepared = PreparedQuery::Create(***scene, waiting.query, report);
  if (prepared.ok()) batch_.Add(std::move(*prepared), waiting.columns);
  return prepared.status();
}

void QueryExchange::FailQuery(Status failure, v1::Result& result) {
  result.Clear();
  EncodeError(failure, *result.mutable_error());
  if (first_failure_.ok()) first_failure_ = std::move(failure);
}

void QueryExchange::CountQueries(Counters& counters) const {
  for (int i = 0; i < response_->results_size(); ++i) {
    const v1::Result& result = response_->results(i);
    const v1::Query& query = request_->queries(i);
    counters.CountQuery(KindIndex(query), static_cast<StatusCode>(result.error().code()),
                        {result.triangles().data(), static_cast<size_t>(result.triangles_size())},
                        EntriesPerItem(query.max_hits()));
  }
}

}  // namespace trihit
