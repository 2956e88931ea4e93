// Converts queries, scenes, results and errors to and from their messages. A function that fills a
// message expects an empty one, unless it says otherwise.

#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "proto/model/query_kind.h"
#include "trihit/query.h"
#include "trihit/scene.h"
#include "trihit/status.h"

namespace trihit {

namespace v1 {
class Error;
class Placement;
class Query;
class Result;
class Scene;
}  // namespace v1

// `out` may hold an earlier query, whose memory is used again. A `mesh_version` of 0 accepts any.
// For a query about a scene, name no mesh, and set the scene's index afterwards.
void EncodeQuery(std::string_view mesh, uint64_t mesh_version, const Query& query, v1::Query& out);

// These read a message without decoding it. A partial item is not counted.
std::optional<Kind> KindOf(const v1::Query& message);
size_t ItemCount(const v1::Query& message);
// What the query counts toward kMaxItemsPerRequest.
size_t WeightedItemCount(const v1::Query& message);

// Overwrites `out`, which then refers to the message's coordinates. It fails on an unknown field, a
// missing kind, a partial item or a mesh beside a scene, and leaves the parameters to
// ValidateQuery.
Status DecodeQuery(const v1::Query& message, Query& out);

// `out` may hold an earlier scene, whose memory is used again.
void EncodeScene(const Scene& scene, v1::Scene& out);

// A partial transform is not counted.
size_t InstanceCount(const v1::Placement& message);
size_t InstanceCount(const v1::Scene& message);

// Fails on an unknown field, but does not look into the placements.
Status CheckScene(const v1::Scene& message);

// The result refers to the message. It fails on an unknown field or a partial transform.
StatusOr<std::span<const Transform>> DecodeTransforms(const v1::Placement& message);

// Sizes the columns of `out` for `query`, without setting their entries.
ResultView ShapeResult(const Query& query, v1::Result& out, bool asks_scene = false);

// Copies the message's columns into entries [first, first + count) of `out`. Fails with the
// message's error, or with kInternal if a column that `out` has is of another length.
Status DecodeResult(const v1::Result& message, const ResultView& out, size_t first, size_t count);

// Cuts the text to kMaxErrorBytes.
void EncodeError(const Status& failure, v1::Error& out);

// The result is a failure even if the message has the code for success.
Status DecodeError(const v1::Error& message);

}  // namespace trihit
