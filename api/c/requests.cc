// Queries on their way in, and columns on their way out.

#include <optional>

#include "api/c/boundary.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/query_kind.h"

struct trihit_request {  // NOLINT(readability-identifier-naming): the C API's name.
  trihit::Querier querier;
  // Their memory is kept from one tick to the next.
  std::vector<trihit::MeshQuery> queries = {};
  std::optional<trihit::Querier::Pending> pending = {};
};

namespace trihit::c {
namespace {

static_assert(sizeof(void*) != 8 || (sizeof(trihit_query) == 160 && sizeof(trihit_response) == 24 &&
                                     sizeof(trihit_result) == 120));

constexpr size_t kMostQueries = size_t{1} << 20;
constexpr size_t kMostItems = size_t{1} << 28;

std::optional<float> Optional(float value) {
  return value == TRIHIT_UNSET ? std::nullopt : std::optional(value);
}

StatusOr<KindVariant> ReadKind(const trihit_query& q) {
  switch (q.kind) {
    case TRIHIT_LOCATE:
      return {Locate{{}, static_cast<Algorithm>(q.algorithm)}};
    case TRIHIT_THICK:
      return {Thick{{}, q.half_thickness}};
    case TRIHIT_NEAREST:
      return {Nearest{{}, q.max_distance}};
    case TRIHIT_GROUND:
      return {Ground{{}, q.step_up, q.max_drop}};
    case TRIHIT_RAYCAST:
      return {Raycast{{}, q.any_hit != 0}};
    case TRIHIT_INSIDE:
      return {Inside{}};
    case TRIHIT_SWEEP:
      return {Sweep{{}, q.radius, {q.half_axis[0], q.half_axis[1], q.half_axis[2]}}};
    case TRIHIT_MOVE:
      return {Move{{},
                   q.radius,
                   q.height,
                   q.step_up,
                   Optional(q.step_down),
                   Optional(q.max_slope_degrees).value_or(Move().max_slope_degrees),
                   Optional(q.skin)}};
    default:
      static_assert(kAllKinds.size() == TRIHIT_MOVE, "a new kind needs a case here");
      return InvalidArgument("kind {} is unknown; give one from TRIHIT_LOCATE to TRIHIT_MOVE",
                             q.kind);
  }
}

Status ReadFilter(const trihit_query& q, Filter& filter) {
  constexpr size_t kLimit = kMaxFilterNamesPerRequest;
  TRIHIT_RETURN_IF_ERROR(
      ReadNames(q.only_groups, q.only_group_count, kLimit, "only_groups", filter.only_groups));
  TRIHIT_RETURN_IF_ERROR(
      ReadNames(q.skip_groups, q.skip_group_count, kLimit, "skip_groups", filter.skip_groups));
  TRIHIT_RETURN_IF_ERROR(
      CheckArray(q.skip_instances, q.skip_instance_count, kLimit, "skip_instances"));
  filter.skip_instances.assign(q.skip_instances, q.skip_instances + q.skip_instance_count);
  filter.max_slope_degrees = q.kind == TRIHIT_MOVE ? std::nullopt : Optional(q.max_slope_degrees);
  return {};
}

Status ReadQuery(const trihit_query* from, MeshQuery& out) {
  TRIHIT_ASSIGN_OR_RETURN(const trihit_query q, Read(from, "the query"));
  if (q.mesh == nullptr && q.scene == nullptr)
    return InvalidArgument("mesh and scene are both NULL");
  if (q.details >= 2 * TRIHIT_DETAIL_CONTACT_NORMALS)
    return InvalidArgument("details is {}, which is no sum of TRIHIT_DETAIL_ bits", q.details);
  TRIHIT_RETURN_IF_ERROR(CheckArray(q.items, q.item_count, kMostItems, "items"));
  out.mesh = q.mesh != nullptr ? q.mesh : "";
  out.mesh_version = q.mesh_version;
  out.scene = q.scene != nullptr ? &q.scene->scene : nullptr;
  Query& query = out.query;
  TRIHIT_ASSIGN_OR_RETURN(query.kind, ReadKind(q));
  SetCoordinates(query, {q.items, q.item_count * FloatsPerItem(KindOf(query))});
  const auto asks = [&](uint32_t detail) { return (q.details & detail) != 0; };
  query.details = {asks(TRIHIT_DETAIL_POSITIONS), asks(TRIHIT_DETAIL_NORMALS),
                   asks(TRIHIT_DETAIL_WEIGHTS), asks(TRIHIT_DETAIL_GROUPS),
                   asks(TRIHIT_DETAIL_CONTACT_NORMALS)};
  query.max_hits = q.max_hits;
  return ReadFilter(q, query.filter);
}

Status CheckSubmitted(const trihit_request* request) {
  if (request == nullptr) return Null("request");
  if (request->pending) return {};
  return {StatusCode::kFailedPrecondition, "nothing has been submitted; call trihit_submit first"};
}

template <typename Out, typename Entry>
void Expose(const std::vector<Entry>& column, const Out*& out) {
  static_assert(sizeof(Entry) % sizeof(Out) == 0);
  out = column.empty() ? nullptr : reinterpret_cast<const Out*>(column.data());
}

}  // namespace
}  // namespace trihit::c

// The C API's functions cannot be in a namespace.
using namespace trihit;     // NOLINT(google-build-using-namespace)
using namespace trihit::c;  // NOLINT(google-build-using-namespace)

trihit_code trihit_request_create(trihit_querier* querier, trihit_request** request) {
  return Guard([&] {
    if (request == nullptr) return Null("request");
    *request = nullptr;
    if (querier == nullptr) return Null("querier");
    *request = new trihit_request{querier->querier};
    return Status();
  });
}

void trihit_request_destroy(trihit_request* request) { delete request; }

trihit_code trihit_submit(trihit_request* request, const trihit_query* queries, size_t query_count,
                          int64_t timeout_micros) {
  return Guard([&]() -> Status {
    if (request == nullptr) return Null("request");
    request->pending.reset();
    TRIHIT_RETURN_IF_ERROR(CheckArray(queries, query_count, kMostQueries, "queries"));
    request->queries.resize(query_count);
    // The caller's array has the caller's struct, which may be larger.
    const auto* const bytes = reinterpret_cast<const char*>(queries);
    for (size_t i = 0; i < query_count; ++i) {
      const auto* query = reinterpret_cast<const trihit_query*>(bytes + i * queries->size);
      const Status status = query->size == queries->size
                                ? ReadQuery(query, request->queries[i])
                                : InvalidArgument("its size differs from that of the first");
      if (!status.ok()) return WithContext(fmt::format("query {}", i), status);
    }
    request->pending = request->querier.Submit(request->queries, Timeout(timeout_micros));
    return {};
  });
}

trihit_code trihit_poll(trihit_request* request, int32_t* ended) {
  return Guard([&]() -> Status {
    if (ended == nullptr) return Null("ended");
    *ended = 0;
    TRIHIT_RETURN_IF_ERROR(CheckSubmitted(request));
    *ended = request->pending->Poll() ? 1 : 0;
    return {};
  });
}

trihit_code trihit_wait(trihit_request* request, trihit_response* response) {
  return Guard([&]() -> Status {
    if (response != nullptr) {
      TRIHIT_RETURN_IF_ERROR(Clear(response, "response"));
      response->server_failure = "";
    }
    TRIHIT_RETURN_IF_ERROR(CheckSubmitted(request));
    const Response& answer = request->pending->Wait();
    if (response != nullptr) {
      *response = {response->size, static_cast<uint32_t>(answer.source),
                   answer.server_failure.message().c_str(), answer.server_time.count()};
    }
    return answer.status;
  });
}

trihit_code trihit_get_result(trihit_request* request, size_t query_index, trihit_result* result) {
  return Guard([&]() -> Status {
    TRIHIT_RETURN_IF_ERROR(Clear(result, "result"));
    TRIHIT_RETURN_IF_ERROR(CheckSubmitted(request));
    if (query_index >= request->queries.size()) {
      return InvalidArgument("query_index is {}, but the request has {} queries", query_index,
                             request->queries.size());
    }
    const Response& response = request->pending->Wait();
    TRIHIT_RETURN_IF_ERROR(response.results[query_index].status());
    const Result& answers = *response.results[query_index];
    result->scene_version_count = response.scene_versions[query_index].size();
    Expose(response.scene_versions[query_index], result->scene_versions);
    result->mesh_version = answers.mesh_version;
    result->entry_count = answers.outcomes.size();
    static_assert(kResultColumnCount == 11, "a new column needs a member of trihit_result");
    Expose(answers.outcomes, result->triangles);
    Expose(answers.distances, result->distances);
    Expose(answers.heights, result->heights);
    Expose(answers.groups, result->groups);
    Expose(answers.instances, result->instances);
    Expose(answers.contacts, result->contacts);
    Expose(answers.positions, result->positions);
    Expose(answers.normals, result->normals);
    Expose(answers.weights, result->weights);
    Expose(answers.contact_normals, result->contact_normals);
    Expose(answers.ends, result->ends);
    return {};
  });
}
