#include "client/cli/commands/query_pipeline.h"

#include <algorithm>

#include "client/common/exit_status.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/mesh_version.h"
#include "proto/model/query_kind.h"

namespace trihit::cli {
namespace {

// These bound the memory that any number of rows takes.
constexpr size_t kBatchRows = 8192;
constexpr size_t kBatchExtraBytes = size_t{2} << 20;
constexpr size_t kBatchesInFlight = 4;
constexpr size_t kRememberedVersions = 8;

// A batch is asked again if the mesh is replaced before its groups' names can be fetched.
constexpr int kMaxAttempts = 20;

}  // namespace

QueryPipeline::QueryPipeline(const ServedMesh& served, std::span<const Query> queries,
                             std::chrono::nanoseconds timeout, AnswerSink& sink)
    : served_(served),
      timeout_(timeout),
      sink_(sink),
      batch_rows_(std::min(kBatchRows, kMaxItemsPerRequest / EntriesPerItem(queries[0].max_hits))) {
  for (const Query& query : queries) {
    request_.push_back({.mesh = served.info.name,
                        .query = query,
                        .scene = served.scene ? &served.scene->scene : nullptr});
  }
}

void QueryPipeline::AddExtra(std::string text) {
  filling_bytes_ += sizeof(std::string) + text.size();
  filling_.extras.push_back(std::move(text));
}

Status QueryPipeline::AddRow(std::span<const float> coordinates) {
  filling_.coordinates.insert(filling_.coordinates.end(), coordinates.begin(), coordinates.end());
  if (++filling_.rows < batch_rows_ && filling_bytes_ < kBatchExtraBytes) return {};
  SendFilling();
  if (in_flight_.size() >= kBatchesInFlight) status_ = FinishOldest();
  return status_;
}

Status QueryPipeline::Drain() {
  if (status_.ok() && filling_.rows > 0) SendFilling();
  while (status_.ok() && !in_flight_.empty()) status_ = FinishOldest();
  return status_;
}

Pending QueryPipeline::Submit(const Batch& batch) {
  for (MeshQuery& asked : request_) SetCoordinates(asked.query, batch.coordinates);
  return served_.client.Submit(request_, timeout_);
}

void QueryPipeline::SendFilling() {
  Pending pending = Submit(filling_);
  in_flight_.push_back({std::exchange(filling_, {}), std::move(pending)});
  filling_bytes_ = 0;
}

Status QueryPipeline::FinishOldest() {
  InFlight oldest = std::move(in_flight_.front());
  in_flight_.pop_front();
  for (int attempt = 1;; ++attempt) {
    const Response& response = oldest.pending.Wait();
    for (const StatusOr<Result>& result : response.results) TRIHIT_RETURN_IF_ERROR(result.status());
    const StatusOr<std::vector<const MeshInfo*>> infos = InfosFor(response);
    if (infos.ok()) return sink_.Take(oldest.batch, response.results, *infos);
    if (infos.status().code() != StatusCode::kAborted || attempt == kMaxAttempts)
      return infos.status();
    oldest.pending = Submit(oldest.batch);
  }
}

StatusOr<std::vector<const MeshInfo*>> QueryPipeline::InfosFor(const Response& response) {
  const Result& result = *response.results[0];
  const std::optional<ServedScene>& scene = served_.scene;
  if (other_infos_.size() >= kRememberedVersions * (scene ? scene->meshes.size() : 1))
    other_infos_.clear();
  std::vector<const MeshInfo*> infos(scene ? scene->scene.placements.size() : 1);
  for (size_t i = 0; i < infos.size(); ++i) {
    const MeshInfo& known =
        scene ? scene->meshes.at(scene->scene.placements[i].mesh) : served_.info;
    const uint64_t version = scene ? response.scene_versions[0][i] : result.mesh_version;
    TRIHIT_ASSIGN_OR_RETURN(infos[i], InfoFor(known, version, !result.groups.empty()));
  }
  return infos;
}

StatusOr<const MeshInfo*> QueryPipeline::InfoFor(const MeshInfo& known, uint64_t version,
                                                 bool has_groups) {
  if (version == known.version) return &known;
  if (!std::exchange(warned_of_version_, true)) {
    ReportWarning(fmt::format(
        "some answers are from version {} of {}, and not {}", FormatVersion(version),
        served_.scene ? "mesh " + Quoted(known.name) : "the mesh", FormatVersion(known.version)));
  }
  if (!has_groups) return &known;
  if (!other_infos_.contains(version)) {
    TRIHIT_ASSIGN_OR_RETURN(MeshInfo info, served_.client.GetMesh(known.name, version));
    other_infos_[version] = std::move(info);
  }
  return &other_infos_[version];
}

}  // namespace trihit::cli
