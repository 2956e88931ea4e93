#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "proto/model/result_view.h"
#include "trihit/client.h"

namespace trihit::v1 {
class QueryRequest;
class QueryResponse;
}  // namespace trihit::v1

namespace trihit::internal {

// A request cut into parts that each fit one message, and the response put together from their
// answers. It keeps its memory for the next request.
class Exchange {
 public:
  Exchange();
  ~Exchange();

  // An invalid query is not sent, and fails alone. There is always at least one part.
  void Encode(std::span<const MeshQuery> request);

  size_t part_count() const { return part_count_; }
  v1::QueryRequest& message(size_t part) { return *parts_[part].message; }

  // Call it for each part in order, starting over at 0 for a retry. A failure is the whole
  // request's.
  Status Decode(size_t part, const v1::QueryResponse& answer);

  // Completes response() after the last part. Returns false if a mesh was replaced between two
  // parts and they should all be sent again.
  bool Complete();

  Response& response() { return response_; }

 private:
  // The items [first, first + count) of one query.
  struct Piece {
    size_t query;
    size_t first;
    size_t count;
  };

  struct Part {
    std::unique_ptr<v1::QueryRequest> message;
    // One for each query of the message.
    std::vector<Piece> pieces;
    size_t items = 0;
    size_t filter_names = 0;
  };

  // Where the answers to one query go.
  struct Slot {
    ResultView columns;
    Status failure;
  };

  void AddQuery(size_t index, const MeshQuery& query);
  Part& AddPart();
  void NoteVersion(const std::string& mesh, uint64_t version);

  // Those past `part_count_` are spare.
  std::vector<Part> parts_;
  size_t part_count_ = 0;
  std::vector<Slot> slots_;
  Response response_;

  // Kept only for several parts. A mesh that is absent has version 0.
  struct SeenMesh {
    uint64_t version;
    bool changed;
  };
  std::map<std::string, SeenMesh> seen_meshes_;
  int attempts_ = 0;
};

}  // namespace trihit::internal
