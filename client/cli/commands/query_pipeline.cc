#include "client/cli/commands/query_pipeline.h"

#include "client/common/exit_status.h"
#include "proto/base/errors.h"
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
    : served_(served), timeout_(timeout), sink_(sink) {
  for (const Query& query : queries) request_.push_back({served.info.name, query});
}

void QueryPipeline::AddExtra(std::string text) {
  filling_bytes_ += sizeof(std::string) + text.size();
  filling_.extras.push_back(std::move(text));
}

Status QueryPipeline::AddRow(std::span<const float> coordinates) {
  filling_.coordinates.insert(filling_.coordinates.end(), coordinates.begin(), coordinates.end());
  if (++filling_.rows < kBatchRows && filling_bytes_ < kBatchExtraBytes) return {};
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
    const StatusOr<const MeshInfo*> info = InfoFor(*response.results[0]);
    if (info.ok()) return sink_.Take(oldest.batch, response.results, **info);
    if (info.status().code() != StatusCode::kAborted || attempt == kMaxAttempts)
      return info.status();
    oldest.pending = Submit(oldest.batch);
  }
}

StatusOr<const MeshInfo*> QueryPipeline::InfoFor(const Result& result) {
  const uint64_t version = result.mesh_version;
  if (version == served_.info.version) return &served_.info;
  if (!std::exchange(warned_of_version_, true)) {
    ReportWarning(fmt::format("some answers are from version {} of the mesh, and not {}",
                              FormatVersion(version), FormatVersion(served_.info.version)));
  }
  if (result.groups.empty()) return &served_.info;
  if (!other_infos_.contains(version)) {
    StatusOr<MeshInfo> info = served_.client.GetMesh(served_.info.name, version);
    TRIHIT_RETURN_IF_ERROR(info.status());
    if (other_infos_.size() == kRememberedVersions) other_infos_.clear();
    other_infos_[version] = *std::move(info);
  }
  return &other_infos_[version];
}

}  // namespace trihit::cli
