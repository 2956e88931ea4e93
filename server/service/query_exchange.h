#pragma once

#include <google/protobuf/arena.h>

#include <array>
#include <chrono>
#include <string_view>
#include <utility>
#include <vector>

#include "server/scheduling/batch.h"
#include "server/service/counters.h"
#include "server/service/settings.h"
#include "server/store/catalog.h"
#include "trihit/v1/collision.pb.h"

namespace trihit {

// Turns one request into its response: call Open, answer batch(), then call Close and Reset. The
// engine reads the parsed request's floats and writes the response's columns. An exchange is
// reused, so that a request of everyday size allocates nothing.
class QueryExchange {
 public:
  using Clock = std::chrono::steady_clock;

  explicit QueryExchange(const Settings& settings);

  // Parses the request and prepares its queries. A failure is the whole request's; kInvalidArgument
  // means that the bytes are no request at all.
  Status Open(std::string_view bytes, Catalog::Reader& meshes);

  const Batch& batch() const { return batch_; }

  // The size of the parsed request and its response.
  uint64_t memory_bytes() const { return arena_.SpaceUsed() + batch_.pooled_bytes(); }

  std::chrono::microseconds timeout() const { return timeout_; }

  // Fails with kDeadlineExceeded once the timeout has passed.
  Status CheckDeadline() const;

  // `outcome` is that of Open or of answering. Adds to `counters` unless it is null.
  const v1::QueryResponse& Close(const Status& outcome, Counters* counters);

  // Releases the meshes and the messages.
  void Reset();

 private:
  // Holds a request and response of some 8,000 points.
  static constexpr size_t kBlockBytes = size_t{256} << 10;

  Status CheckLimits() const;
  Status Prepare(const v1::Query& message, Catalog::Reader& meshes, v1::Result& result);
  const IndexedMesh* Pin(const std::string& name, Catalog::Reader& meshes);
  void CountQueries(Counters& counters) const;

  const Settings& settings_;
  alignas(std::max_align_t) std::array<char, kBlockBytes> block_;
  google::protobuf::Arena arena_;
  v1::QueryRequest* request_ = nullptr;
  v1::QueryResponse* response_ = nullptr;
  // Sorted by name. The handle is null for a mesh that does not exist.
  std::vector<std::pair<std::string_view, MeshHandle>> pinned_;
  Query query_;
  Batch batch_;
  Clock::time_point opened_at_;
  std::chrono::microseconds timeout_{};
};

}  // namespace trihit
