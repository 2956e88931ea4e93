#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <chrono>
#include <optional>
#include <string_view>
#include <vector>

#include "server/scheduling/batch.h"
#include "server/service/counters.h"
#include "server/service/scene_builder.h"
#include "server/service/settings.h"
#include "server/store/pinned_meshes.h"
#include "trihit/v1/collision.pb.h"

namespace trihit {

// Turns one request into its response: call Open and Prepare, answer batch(), then call Close and
// Reset. The engine reads the parsed request's floats and writes the response's columns. An
// exchange is reused, so that a request of everyday size without scenes allocates nothing.
class QueryExchange {
 public:
  using Clock = std::chrono::steady_clock;

  QueryExchange(const Settings& settings, PlacementCache& placements);

  // Parses the request and prepares the queries about plain meshes. A failure is the whole
  // request's; kInvalidArgument means that the bytes are no request at all.
  Status Open(std::string_view bytes, Catalog::Reader& meshes);

  // Spends the slice on the scenes that are asked and on their queries. Call it until it returns
  // true, which means that batch() is complete.
  bool Prepare(Catalog::Reader& meshes, Slice& slice);

  Batch& batch() { return batch_; }

  // After Open, the size of the parsed request and its response, and the most that Prepare adds.
  uint64_t memory_bytes() const {
    return arena_.SpaceUsed() + batch_.pooled_bytes() + scene_bytes_;
  }

  Clock::time_point opened_at() const { return opened_at_; }
  std::chrono::microseconds timeout() const { return timeout_; }
  // Whether the timeout is the request's own, and not the server's.
  bool has_own_timeout() const { return timeout_ < settings_.request_timeout; }

  // Fails with kDeadlineExceeded once the timeout has passed.
  Status CheckDeadline(Clock::time_point now) const;

  // `outcome` is that of Open or of answering. Adds to `counters` unless it is null.
  const v1::QueryResponse& Close(const Status& outcome, Counters* counters);

  // Releases the meshes and the messages.
  void Reset();

 private:
  // Holds a request and response of some 8,000 points.
  static constexpr size_t kBlockBytes = size_t{256} << 10;

  struct SceneSlot {
    bool is_asked = false;
    std::optional<StatusOr<std::unique_ptr<IndexedScene>>> built;
  };

  // A valid query that waits for its scene.
  struct SceneQuery {
    Query query;
    uint32_t scene;
    v1::Result* result;
    ResultView columns;
  };

  Status CheckLimits() const;
  Status OpenQuery(const v1::Query& message, Catalog::Reader& meshes, v1::Result& result);
  Status OpenSceneQuery(const v1::Query& message, v1::Result& result);
  void PrepareSceneQueries(const ReportWork& report);
  Status PrepareSceneQuery(const SceneQuery& waiting, const ReportWork& report);
  void FailQuery(Status failure, v1::Result& result);
  void CountQueries(Counters& counters) const;

  const Settings& settings_;
  PlacementCache& placements_;
  alignas(std::max_align_t) std::array<char, kBlockBytes> block_;
  google::protobuf::Arena arena_;
  v1::QueryRequest* request_ = nullptr;
  v1::QueryResponse* response_ = nullptr;
  PinnedMeshes pinned_;
  // One for each scene of the request.
  std::vector<SceneSlot> scenes_;
  std::vector<SceneQuery> scene_queries_;
  uint64_t scene_bytes_ = 0;
  Query query_;
  Status first_failure_;
  Batch batch_;
  Clock::time_point opened_at_;
  std::chrono::microseconds timeout_{};
  // That of the thread which has the present slice.
  Catalog::Reader* meshes_ = nullptr;
  // It refers to all the rest.
  ResumableTask preparing_;
};

}  // namespace trihit
