// Converts queries, results and errors to and from their messages. A function that fills a message
// expects an empty one, unless it says otherwise.

#pragma once

#include <optional>
#include <string_view>

#include "proto/model/query_kind.h"
#include "trihit/query.h"
#include "trihit/status.h"

namespace trihit {

namespace v1 {
class Error;
class Query;
class Result;
}  // namespace v1

// `out` may hold an earlier query, whose memory is used again. A `mesh_version` of 0 accepts any.
void EncodeQuery(std::string_view mesh, uint64_t mesh_version, const Query& query, v1::Query& out);

// These read a message without decoding it. A partial item is not counted.
std::optional<Kind> KindOf(const v1::Query& message);
size_t ItemCount(const v1::Query& message);

// Overwrites `out`, which then refers to the message's coordinates. It fails on an unknown field, a
// missing kind or a partial item, and leaves the parameters to ValidateQuery.
Status DecodeQuery(const v1::Query& message, Query& out);

// Sizes the columns of `out` for `query`, without setting their entries.
ResultView ShapeResult(const Query& query, v1::Result& out);

// Copies the answers to `count` items into entries [first, first + count) of `out`. Fails with the
// message's error, or with kInternal if a column that `out` has is of another length.
Status DecodeResult(const v1::Result& message, const ResultView& out, size_t first, size_t count);

// Cuts the text to kMaxErrorBytes.
void EncodeError(const Status& failure, v1::Error& out);

// The result is a failure even if the message has the code for success.
Status DecodeError(const v1::Error& message);

}  // namespace trihit
