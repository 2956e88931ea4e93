#pragma once

#include <chrono>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "client/cli/commands/servers.h"
#include "trihit/client.h"

namespace trihit::cli {

// Some rows of the input.
struct Batch {
  size_t rows = 0;
  std::vector<float> coordinates;
  // The cells that are not coordinates, row by row.
  std::vector<std::string> extras;
};

// Returns how many of a row's `max_hits` entries are worth showing: its hits, or else the first.
inline size_t ShownEntries(const Result& result, size_t row, size_t max_hits) {
  size_t count = 1;
  while (count < max_hits && result.outcomes[row * max_hits + count].is_hit()) ++count;
  return count;
}

// Receives the answers, in the order of their rows.
class AnswerSink {
 public:
  virtual ~AnswerSink() = default;

  // This is called once, before any answer.
  virtual void Start(std::vector<std::string> extra_names) = 0;

  // Receives a result for each query. `meshes` has the mesh, or that of each placement of a
  // scene. If the results have groups, it describes the versions that answered. Returning
  // kCancelled means that no more are wanted.
  virtual Status Take(const Batch& batch, std::span<const StatusOr<Result>> results,
                      std::span<const MeshInfo* const> meshes) = 0;

  // Whether a progress bar would get in the way of the answers.
  virtual bool writes_to_terminal() const { return false; }
};

// Gathers rows into batches, and keeps a few of them in flight while more are read.
class QueryPipeline {
 public:
  // Asks each of `queries`, which have no points yet, about every row.
  QueryPipeline(const ServedMesh& served, std::span<const Query> queries,
                std::chrono::nanoseconds timeout, AnswerSink& sink);

  // Call AddExtra for each of a row's other cells, and then AddRow with its coordinates.
  void AddExtra(std::string text);
  Status AddRow(std::span<const float> coordinates);

  // Answers every row added so far. After a failure, it returns that failure again.
  Status Drain();

 private:
  struct InFlight {
    Batch batch;
    Pending pending;
  };

  Pending Submit(const Batch& batch);
  void SendFilling();
  Status FinishOldest();
  StatusOr<std::vector<const MeshInfo*>> InfosFor(const Response& response);
  StatusOr<const MeshInfo*> InfoFor(const MeshInfo& known, uint64_t version, bool has_groups);

  const ServedMesh& served_;
  std::vector<MeshQuery> request_;
  std::chrono::nanoseconds timeout_;
  AnswerSink& sink_;
  size_t batch_rows_;
  Batch filling_;
  size_t filling_bytes_ = 0;
  std::deque<InFlight> in_flight_;
  // These describe the versions that have answered since served_ was found.
  std::map<uint64_t, MeshInfo> other_infos_;
  bool warned_of_version_ = false;
  Status status_;
};

}  // namespace trihit::cli
