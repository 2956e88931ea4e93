#include "client/library/requests/exchange.h"

#include <algorithm>
#include <tuple>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/query_codec.h"
#include "proto/codec/wire_guard.h"
#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"
#include "trihit/v1/collision.pb.h"

namespace trihit::internal {
namespace {

// Each part repeats a query's filter and scene, so they must leave room for this many bytes of
// items.
constexpr size_t kLeastRoomForItems = 64 << 10;

// How often a request is sent if a mesh keeps being replaced between its parts.
constexpr int kMaxAttempts = 3;

// A name that is not UTF-8 would end the stream, and with it other requests. The server checks the
// rest of a scene.
Status Validate(const Scene& scene, const MessageSize& size) {
  for (size_t i = 0; i < scene.placements.size(); ++i) {
    if (const Status status = ValidateMeshName(scene.placements[i].mesh); !status.ok())
      return WithContext(fmt::format("placement {}", i), status);
  }
  if (!size.Fits()) {
    return MakeError(StatusCode::kResourceExhausted,
                     "the scene has {} placements and {} instances, and the limits are {} and {}; "
                     "merge what stands still into one mesh",
                     size.placements, size.instances, kMaxPlacements, kMaxInstances);
  }
  return {};
}

Status Validate(const MeshQuery& query, const MessageSize& size) {
  if (query.scene == nullptr) {
    TRIHIT_RETURN_IF_ERROR(ValidateMeshName(query.mesh));
  } else if (!query.mesh.empty() || query.mesh_version != 0) {
    return InvalidArgument(
        "the query has a scene, and a mesh or mesh_version too; give those in the scene's "
        "placements instead");
  }
  if (size.filter_names > kMaxFilterNamesPerRequest) {
    return MakeError(StatusCode::kResourceExhausted,
                     "the filter has {} names and skipped instances, and the limit is {}",
                     size.filter_names, kMaxFilterNamesPerRequest);
  }
  const Filter& filter = query.query.filter;
  for (const auto* names : {&filter.only_groups, &filter.skip_groups}) {
    for (const std::string& name : *names) {
      if (name.size() <= kMaxNameBytes && IsValidUtf8(name)) continue;
      return InvalidArgument("{} cannot be a group's name, which is UTF-8 of at most {} bytes",
                             Quoted(name), kMaxNameBytes);
    }
  }
  if (!(size + MessageSize{.bytes = kLeastRoomForItems}).Fits()) {
    return MakeError(StatusCode::kResourceExhausted,
                     "the filter{} would take {} of a message of {}; name fewer groups",
                     query.scene != nullptr ? " and the scene" : "", FormatBytes(size.bytes),
                     FormatBytes(kMaxMessageBytes));
  }
  return ValidateQuery(query.query);
}

// Returns null unless the answer has a version for each placement of the scene.
const v1::SceneVersions* VersionsOf(const v1::QueryRequest& asked, const v1::QueryResponse& answer,
                                    int scene) {
  if (scene >= answer.scenes_size()) return nullptr;
  const v1::SceneVersions& versions = answer.scenes(scene);
  return versions.mesh_versions_size() == asked.scenes(scene).placements_size() ? &versions
                                                                                : nullptr;
}

Status CopyVersions(const v1::SceneVersions* versions, std::vector<uint64_t>& out) {
  if (versions == nullptr)
    return {StatusCode::kInternal, "the server did not send a version for each placement"};
  out.assign(versions->mesh_versions().begin(), versions->mesh_versions().end());
  return {};
}

// Takes a query or a placement.
size_t KeyOf(const auto& message) {
  return std::hash<std::string>()(message.mesh()) ^ message.mesh_version();
}

}  // namespace

Exchange::Exchange() = default;
Exchange::~Exchange() { TakeScenesBack(); }

void Exchange::Encode(std::span<const MeshQuery> request) {
  part_count_ = 0;
  attempts_ = 0;
  kept_.reset();
  mesh_keys_.clear();
  TakeScenesBack();
  EncodeScenes(request);
  AddPart();
  slots_.resize(request.size());
  response_.status = {};
  response_.source = Source::kServer;
  response_.results.resize(request.size(), Result());
  response_.scene_versions.resize(request.size());
  for (size_t i = 0; i < request.size(); ++i) {
    response_.scene_versions[i].clear();
    SharedScene* scene = FindScene(request[i].scene);
    const MessageSize size = MessageSize::Of(request[i].query);
    Slot& slot = slots_[i];
    if (scene == nullptr) {
      slot.failure = Validate(request[i], size);
    } else {
      slot.failure =
          scene->failure.ok() ? Validate(request[i], size + scene->size) : scene->failure;
    }
    if (!slot.failure.ok()) continue;
    StatusOr<Result>& result = response_.results[i];
    if (!result.ok()) result = Result();
    slot.columns = ShapeResult(request[i].query, *result, scene != nullptr);
    AddQuery(i, request[i], size, scene);
  }
  // Clearing a message would free its points, so the previous request's queries were overwritten in
  // place. Those left over are removed.
  for (Part& part : std::span(parts_).first(part_count_)) {
    auto& queries = *part.message->mutable_queries();
    while (queries.size() > std::ssize(part.pieces)) queries.RemoveLast();
  }
}

void Exchange::EncodeScenes(std::span<const MeshQuery> request) {
  given_scenes_.clear();
  for (const MeshQuery& query : request) {
    if (query.scene != nullptr) given_scenes_.push_back(query.scene);
  }
  std::ranges::sort(given_scenes_);
  given_scenes_.erase(std::ranges::unique(given_scenes_).begin(), given_scenes_.end());
  for (size_t i = 0; i < given_scenes_.size(); ++i) {
    if (i == scenes_.size()) scenes_.push_back({std::make_unique<v1::Scene>()});
    SharedScene& scene = scenes_[i];
    scene.last_borrower = nullptr;
    scene.size = MessageSize::Of(*given_scenes_[i]);
    scene.failure = Validate(*given_scenes_[i], scene.size);
    if (scene.failure.ok()) EncodeScene(*given_scenes_[i], *scene.message);
  }
}

// A message would clear or delete the scenes that it has borrowed.
void Exchange::TakeScenesBack() {
  for (const Part& part : parts_) {
    auto& borrowed = *part.message->mutable_scenes();
    while (!borrowed.empty()) std::ignore = borrowed.UnsafeArenaReleaseLast();
  }
}

Exchange::SharedScene* Exchange::FindScene(const Scene* scene) {
  if (scene == nullptr) return nullptr;
  return &scenes_[std::ranges::lower_bound(given_scenes_, scene) - given_scenes_.begin()];
}

void Exchange::AddQuery(size_t index, const MeshQuery& query, const MessageSize& size,
                        SharedScene* scene) {
  const size_t items = ItemCount(query.query);
  const size_t entries_per_item = EntriesPerItem(query.query.max_hits);
  const auto lacks_scene = [&](const Part& part) {
    return scene != nullptr && scene->last_borrower != part.message.get();
  };
  const auto size_with_query = [&](const Part& part) {
    return part.size + size + (lacks_scene(part) ? scene->size : MessageSize());
  };
  const MessageSize first_item = MessageSize::OfItems(query.query, std::min<size_t>(items, 1));
  size_t first = 0;
  do {
    if (!(size_with_query(parts_[part_count_ - 1]) + first_item).Fits()) AddPart();
    Part& part = parts_[part_count_ - 1];
    part.size = size_with_query(part);
    const size_t count = std::min(items - first, part.size.RoomForItems(query.query));
    part.size = part.size + MessageSize::OfItems(query.query, count);
    if (lacks_scene(part)) {
      scene->last_borrower = part.message.get();
      scene->index = part.message->scenes_size();
      part.message->mutable_scenes()->UnsafeArenaAddAllocated(scene->message.get());
    }
    auto& queries = *part.message->mutable_queries();
    const auto place = static_cast<int>(part.pieces.size());
    v1::Query& message = place < queries.size() ? queries[place] : *queries.Add();
    if (count == items) {
      EncodeQuery(query.mesh, query.mesh_version, query.query, message);
    } else {
      EncodeQuery(query.mesh, query.mesh_version, SliceItems(query.query, first, count), message);
    }
    if (scene != nullptr) message.set_scene(scene->index);
    part.pieces.push_back({index, first * entries_per_item, count * entries_per_item});
    first += count;
  } while (first < items);
}

void Exchange::AddPart() {
  if (part_count_ == parts_.size()) parts_.push_back({std::make_unique<v1::QueryRequest>()});
  Part& part = parts_[part_count_++];
  part.pieces.clear();
  part.size = {};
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

  const v1::QueryRequest& asked = message(part);
  if (part_count_ > 1) NoteVersions(asked, answer);
  for (int i = 0; i < answer.results_size(); ++i) {
    const Piece& piece = pieces[i];
    const v1::Result& result = answer.results(i);
    Slot& slot = slots_[piece.query];
    Status status = DecodeResult(result, slot.columns, piece.first, piece.count);
    if (status.ok() && asked.queries(i).has_scene()) {
      status = CopyVersions(VersionsOf(asked, answer, static_cast<int>(asked.queries(i).scene())),
                            response_.scene_versions[piece.query]);
    }
    if (piece.first == 0 || slot.failure.ok()) slot.failure = std::move(status);
    response_.results[piece.query]->mesh_version = result.mesh_version();
  }
  return {};
}

void Exchange::NoteVersions(const v1::QueryRequest& asked, const v1::QueryResponse& answer) {
  const auto note = [&](const std::string& mesh, uint64_t version) {
    SeenMesh& seen = seen_meshes_.try_emplace(mesh, SeenMesh{version, false}).first->second;
    seen.changed |= seen.version != version;
  };
  for (int i = 0; i < asked.queries_size(); ++i) {
    if (asked.queries(i).has_scene()) continue;
    const v1::Result& result = answer.results(i);
    if (!result.has_error() || DecodeError(result.error()).code() == StatusCode::kNotFound)
      note(asked.queries(i).mesh(), result.mesh_version());
  }
  for (int scene = 0; scene < asked.scenes_size(); ++scene) {
    const v1::SceneVersions* versions = VersionsOf(asked, answer, scene);
    for (int i = 0; versions != nullptr && i < versions->mesh_versions_size(); ++i)
      note(asked.scenes(scene).placements(i).mesh(), versions->mesh_versions(i));
  }
}

void Exchange::FailQueriesOfChangedMeshes() {
  const auto check = [&](const std::string& mesh) {
    const auto seen = seen_meshes_.find(mesh);
    if (seen == seen_meshes_.end() || !seen->second.changed) return Status();
    return MakeError(StatusCode::kAborted,
                     "mesh {} kept being replaced between the parts of this request; ask again, "
                     "or for at most {} points at a time",
                     Quoted(mesh), kMaxItemsPerRequest);
  };
  for (const Part& part : std::span(parts_).first(part_count_)) {
    std::vector<Status> of_scenes;
    for (const v1::Scene& scene : part.message->scenes()) {
      Status& status = of_scenes.emplace_back();
      for (int i = 0; status.ok() && i < scene.placements_size(); ++i)
        status = check(scene.placements(i).mesh());
    }
    for (int i = 0; i < part.message->queries_size(); ++i) {
      const v1::Query& query = part.message->queries(i);
      Status status = query.has_scene() ? of_scenes[query.scene()] : check(query.mesh());
      if (!status.ok()) slots_[part.pieces[i].query].failure = std::move(status);
    }
  }
}

bool Exchange::CheckVersions() {
  if (std::ranges::none_of(seen_meshes_, [](const auto& seen) { return seen.second.changed; }))
    return true;
  if (++attempts_ < kMaxAttempts) return false;
  FailQueriesOfChangedMeshes();
  return true;
}

bool Exchange::KeepIfLacking() {
  lacked_keys_.clear();
  for (size_t i = 0; i < slots_.size(); ++i) {
    const StatusCode code = slots_[i].failure.code();
    if (code == StatusCode::kNotFound || code == StatusCode::kAborted)
      lacked_keys_.push_back(MeshKeys()[i]);
  }
  if (!lacked_keys_.empty() && !kept_) ApplyFailures(kept_.emplace(response_));
  return !lacked_keys_.empty();
}

void Exchange::Complete() { ApplyFailures(response_); }

void Exchange::ApplyFailures(Response& response) const {
  for (size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].failure.ok()) continue;
    response.results[i] = slots_[i].failure;
    response.scene_versions[i].clear();
  }
}

const std::vector<size_t>& Exchange::MeshKeys() {
  if (!mesh_keys_.empty()) return mesh_keys_;
  mesh_keys_.resize(slots_.size());
  for (const Part& part : std::span(parts_).first(part_count_)) {
    std::vector<size_t> of_scenes;
    for (const v1::Scene& scene : part.message->scenes()) {
      size_t& key = of_scenes.emplace_back();
      for (const v1::Placement& placement : scene.placements()) key = 31 * key + KeyOf(placement);
    }
    for (int i = 0; i < part.message->queries_size(); ++i) {
      const v1::Query& query = part.message->queries(i);
      mesh_keys_[part.pieces[i].query] =
          query.has_scene() ? of_scenes[query.scene()] : KeyOf(query);
    }
  }
  return mesh_keys_;
}

}  // namespace trihit::internal
