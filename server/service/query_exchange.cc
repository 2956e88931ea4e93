#include "server/service/query_exchange.h"

#include <algorithm>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_version.h"

namespace trihit {
namespace {

Status CheckLimit(size_t count, size_t limit, std::string_view what) {
  if (count <= limit) return {};
  return MakeError(StatusCode::kResourceExhausted,
                   "the request has {} {}, and the limit is {}; split it", count, what, limit);
}

size_t KindIndex(const v1::Query& query) {
  const std::optional<Kind> kind = KindOf(query);
  return kind ? static_cast<size_t>(*kind) : Counters::kUnknownKind;
}

}  // namespace

QueryExchange::QueryExchange(const Settings& settings)
    : settings_(settings), arena_(block_.data(), block_.size()) {}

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

  response_->mutable_results()->Reserve(request_->queries_size());
  Status first_failure;
  for (const v1::Query& query : request_->queries()) {
    v1::Result& result = *response_->add_results();
    if (const Status status = Prepare(query, meshes, result); !status.ok()) {
      EncodeError(status, *result.mutable_error());
      if (first_failure.ok()) first_failure = status;
    }
  }
  batch_.Seal();
  if (!first_failure.ok()) {
    LogRateLimited(LogLevel::kWarn, "query failed", first_failure.ToString());
  }
  return {};
}

Status QueryExchange::CheckDeadline() const {
  if (Clock::now() - opened_at_ < timeout_) return {};
  return MakeError(StatusCode::kDeadlineExceeded,
                   "the request was not answered within {} us; send fewer points, or raise {}",
                   timeout_.count(),
                   timeout_ == settings_.request_timeout ? "--request-timeout" : "its timeout");
}

const v1::QueryResponse& QueryExchange::Close(const Status& outcome, Counters* counters) {
  if (outcome.ok()) {
    batch_.Deliver();
  } else {
    response_->clear_results();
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
  batch_.Clear();
  pinned_.clear();
  arena_.Reset();
}

Status QueryExchange::CheckLimits() const {
  TRIHIT_RETURN_IF_ERROR(CheckLimit(request_->queries_size(), kMaxQueriesPerRequest, "queries"));
  size_t items = 0;
  size_t weighted_items = 0;
  size_t names = 0;
  for (const v1::Query& query : request_->queries()) {
    const size_t count = ItemCount(query);
    items += count;
    if (count > 0) weighted_items += count * InfoOf(*KindOf(query)).weight;
    names += query.filter().only_groups_size() + query.filter().skip_groups_size();
  }
  TRIHIT_RETURN_IF_ERROR(CheckLimit(items, kMaxItemsPerRequest, "points and segments"));
  TRIHIT_RETURN_IF_ERROR(CheckLimit(weighted_items, kMaxItemsPerRequest,
                                    "points and segments, counting each sweep and move twice"));
  return CheckLimit(names, kMaxFilterNamesPerRequest, "filter names");
}

Status QueryExchange::Prepare(const v1::Query& message, Catalog::Reader& meshes,
                              v1::Result& result) {
  TRIHIT_RETURN_IF_ERROR(DecodeQuery(message, query_));
  if (auto* locate = std::get_if<Locate>(&query_.kind);
      locate != nullptr && locate->algorithm == Algorithm::kDefault) {
    locate->algorithm = settings_.algorithm;
  }
  const IndexedMesh* mesh = Pin(message.mesh(), meshes);
  if (mesh == nullptr) return NoSuchMesh(message.mesh());
  const uint64_t version = mesh->info().version;
  if (message.mesh_version() != 0 && message.mesh_version() != version) {
    return MakeError(StatusCode::kAborted, "mesh {} has version {}, and the query requires {}",
                     Quoted(message.mesh()), FormatVersion(version),
                     FormatVersion(message.mesh_version()));
  }
  StatusOr<PreparedQuery> prepared = PreparedQuery::Create(*mesh, query_);
  if (!prepared.ok()) return WithContext("mesh " + Quoted(message.mesh()), prepared.status());
  result.set_mesh_version(version);
  batch_.Add(std::move(*prepared), ShapeResult(query_, result));
  return {};
}

// Looks each name up once, so that all its queries see one version.
const IndexedMesh* QueryExchange::Pin(const std::string& name, Catalog::Reader& meshes) {
  auto place = std::partition_point(pinned_.begin(), pinned_.end(),
                                    [&](const auto& pin) { return pin.first < name; });
  if (place == pinned_.end() || place->first != name) {
    place = pinned_.emplace(place, name, meshes.Find(name));
  }
  return place->second.get();
}

void QueryExchange::CountQueries(Counters& counters) const {
  for (int i = 0; i < response_->results_size(); ++i) {
    const v1::Result& result = response_->results(i);
    counters.CountQuery(KindIndex(request_->queries(i)),
                        static_cast<StatusCode>(result.error().code()),
                        {result.triangles().data(), static_cast<size_t>(result.triangles_size())});
  }
}

}  // namespace trihit
