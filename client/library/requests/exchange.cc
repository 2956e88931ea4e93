#include "client/library/requests/exchange.h"

#include <algorithm>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/query_codec.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::internal {
namespace {

// A filter can name every group of a mesh. The assertion shows that a full part fits one message.
constexpr size_t kMaxFilterNamesPerPart = kMaxGroups;
static_assert(kMaxFilterNamesPerPart * (kMaxNameBytes + 3) + kMaxItemsPerRequest * sizeof(Segment) +
                  kMaxQueriesPerRequest * (kMaxNameBytes + 128) <
              kMaxMessageBytes);

// How often a request is sent if a mesh keeps being replaced between its parts.
constexpr int kMaxAttempts = 3;

size_t NameCount(const Filter& filter) {
  return filter.only_groups.size() + filter.skip_groups.size();
}

// A name that is not UTF-8 would end the stream, and with it other requests.
Status Validate(const MeshQuery& query) {
  TRIHIT_RETURN_IF_ERROR(ValidateMeshName(query.mesh));
  const Filter& filter = query.query.filter;
  if (NameCount(filter) > kMaxFilterNamesPerPart) {
    return MakeError(StatusCode::kResourceExhausted, "the filter has {} names, and the limit is {}",
                     NameCount(filter), kMaxFilterNamesPerPart);
  }
  for (const auto* names : {&filter.only_groups, &filter.skip_groups}) {
    for (const std::string& name : *names) {
      if (name.size() <= kMaxNameBytes && IsValidUtf8(name)) continue;
      return InvalidArgument("{} cannot be a group's name, which is UTF-8 of at most {} bytes",
                             Quoted(name), kMaxNameBytes);
    }
  }
  return ValidateQuery(query.query);
}

}  // namespace

Exchange::Exchange() = default;
Exchange::~Exchange() = default;

void Exchange::Encode(std::span<const MeshQuery> request) {
  part_count_ = 0;
  attempts_ = 0;
  AddPart();
  slots_.resize(request.size());
  response_.status = {};
  response_.results.resize(request.size(), Result());
  for (size_t i = 0; i < request.size(); ++i) {
    Slot& slot = slots_[i];
    slot.failure = Validate(request[i]);
    if (!slot.failure.ok()) continue;
    StatusOr<Result>& result = response_.results[i];
    if (!result.ok()) result = Result();
    slot.columns = ShapeResult(request[i].query, *result);
    AddQuery(i, request[i]);
  }
  // Clearing a message would free its points, so the previous request's queries were overwritten in
  // place. Those left over are removed.
  for (Part& part : std::span(parts_).first(part_count_)) {
    auto& queries = *part.message->mutable_queries();
    while (queries.size() > std::ssize(part.pieces)) queries.RemoveLast();
  }
}

void Exchange::AddQuery(size_t index, const MeshQuery& query) {
  const size_t items = ItemCount(query.query);
  const size_t weight = InfoOf(KindOf(query.query)).weight;
  const size_t names = NameCount(query.query.filter);
  size_t first = 0;
  do {
    Part* part = &parts_[part_count_ - 1];
    if (part->pieces.size() == kMaxQueriesPerRequest ||
        (part->items + weight > kMaxItemsPerRequest && items > 0) ||
        part->filter_names + names > kMaxFilterNamesPerPart) {
      part = &AddPart();
    }
    const size_t count = std::min(items - first, (kMaxItemsPerRequest - part->items) / weight);
    auto& queries = *part->message->mutable_queries();
    const auto place = static_cast<int>(part->pieces.size());
    v1::Query& message = place < queries.size() ? queries[place] : *queries.Add();
    if (count == items) {
      EncodeQuery(query.mesh, query.mesh_version, query.query, message);
    } else {
      EncodeQuery(query.mesh, query.mesh_version, SliceItems(query.query, first, count), message);
    }
    part->pieces.push_back({index, first, count});
    part->items += count * weight;
    part->filter_names += names;
    first += count;
  } while (first < items);
}

Exchange::Part& Exchange::AddPart() {
  if (part_count_ == parts_.size()) parts_.push_back({std::make_unique<v1::QueryRequest>()});
  Part& part = parts_[part_count_++];
  part.pieces.clear();
  part.items = 0;
  part.filter_names = 0;
  return part;
}

Status Exchange::Decode(size_t part, const v1::QueryResponse& answer) {
  if (answer.has_error()) return DecodeError(answer.error());
  const std::vector<Piece>& pieces = parts_[part].pieces;
  if (static_cast<size_t>(answer.results_size()) != pieces.size()) {
    return MakeError(StatusCode::kInternal, "the server sent {} results for {} queries",
                     answer.results_size(), pieces.size());
  }
  if (part == 0) {
    response_.server_time = {};
    seen_meshes_.clear();
  }
  response_.server_time += std::chrono::microseconds(answer.server_micros());

  for (int i = 0; i < answer.results_size(); ++i) {
    const Piece& piece = pieces[i];
    const v1::Result& result = answer.results(i);
    Slot& slot = slots_[piece.query];
    Status status = DecodeResult(result, slot.columns, piece.first, piece.count);
    if (part_count_ > 1 && (status.ok() || status.code() == StatusCode::kNotFound)) {
      NoteVersion(message(part).queries(i).mesh(), status.ok() ? result.mesh_version() : 0);
    }
    if (piece.first == 0 || slot.failure.ok()) slot.failure = std::move(status);
    response_.results[piece.query]->mesh_version = result.mesh_version();
  }
  return {};
}

void Exchange::NoteVersion(const std::string& mesh, uint64_t version) {
  SeenMesh& seen = seen_meshes_.try_emplace(mesh, SeenMesh{version, false}).first->second;
  seen.changed |= seen.version != version;
}

bool Exchange::Complete() {
  if (std::ranges::any_of(seen_meshes_, [](const auto& seen) { return seen.second.changed; })) {
    if (++attempts_ < kMaxAttempts) return false;
    for (size_t part = 0; part < part_count_; ++part) {
      for (int i = 0; i < message(part).queries_size(); ++i) {
        const auto seen = seen_meshes_.find(message(part).queries(i).mesh());
        if (seen == seen_meshes_.end() || !seen->second.changed) continue;
        slots_[parts_[part].pieces[i].query].failure =
            MakeError(StatusCode::kAborted,
                      "mesh {} kept being replaced between the parts of this request; ask again, "
                      "or for at most {} points at a time",
                      Quoted(seen->first), kMaxItemsPerRequest);
      }
    }
  }
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (!slots_[i].failure.ok()) response_.results[i] = slots_[i].failure;
  }
  return true;
}

}  // namespace trihit::internal
