#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/library/requests/message_size.h"
#include "proto/model/result_view.h"
#include "trihit/client.h"

namespace trihit::v1 {
class QueryRequest;
class QueryResponse;
class Scene;
}  // namespace trihit::v1

namespace trihit::internal {

// A request cut into parts that each fit one message, and the response put together from their
// answers. It keeps its memory for the next request.
class Exchange {
 public:
  Exchange();
  ~Exchange();

  // An invalid query is not sent, and fails alone. There is always at least one part, and each has
  // the whole of the scenes that it asks.
  void Encode(std::span<const MeshQuery> request);

  size_t part_count() const { return part_count_; }
  v1::QueryRequest& message(size_t part) { return *parts_[part].message; }

  // Call it for each part in order, starting over at 0 for a retry. A failure is the whole
  // request's.
  Status Decode(size_t part, const v1::QueryResponse& answer);

  // These three follow the last part, in this order.

  // Returns false if a mesh was replaced between two parts, and they should all be sent again.
  bool CheckVersions();
  // Returns whether the replica lacks a mesh or a version that the request asks. The first such
  // response is kept, in case no replica does better.
  bool KeepIfLacking();
  void Complete();

  // Makes response() the one that was kept.
  void CompleteAsKept() { response_ = *std::move(kept_); }

  // Each query has a key, which is a hash of the meshes and versions that it asks. These give the
  // keys of all queries, and of those that lacked something in the last answer.
  const std::vector<size_t>& MeshKeys();
  std::vector<size_t> TakeLackedKeys() { return std::move(lacked_keys_); }

  Response& response() { return response_; }

 private:
  // The entries [first, first + count) of one query's result.
  struct Piece {
    size_t query;
    size_t first;
    size_t count;
  };

  struct Part {
    std::unique_ptr<v1::QueryRequest> message;
    // One for each query of the message.
    std::vector<Piece> pieces;
    MessageSize size;
  };

  // A scene is encoded once, and the messages of the parts that ask it borrow that.
  struct SharedScene {
    std::unique_ptr<v1::Scene> message;
    MessageSize size;
    Status failure;
    // The latest part that has it, and its index there.
    const v1::QueryRequest* last_borrower = nullptr;
    uint32_t index = 0;
  };

  // Where the answers to one query go.
  struct Slot {
    ResultView columns;
    Status failure;
  };

  void EncodeScenes(std::span<const MeshQuery> request);
  void TakeScenesBack();
  SharedScene* FindScene(const Scene* scene);
  void AddQuery(size_t index, const MeshQuery& query, const MessageSize& size, SharedScene* scene);
  void AddPart();
  void NoteVersions(const v1::QueryRequest& asked, const v1::QueryResponse& answer);
  void FailQueriesOfChangedMeshes();
  void ApplyFailures(Response& response) const;

  // These are the request's scenes, sorted and without repeats. They are valid only during Encode.
  std::vector<const Scene*> given_scenes_;
  // One for each of those. The rest are spare.
  std::vector<SharedScene> scenes_;
  // Those past `part_count_` are spare.
  std::vector<Part> parts_;
  size_t part_count_ = 0;
  std::vector<Slot> slots_;
  Response response_;
  std::optional<Response> kept_;
  std::vector<size_t> mesh_keys_;
  std::vector<size_t> lacked_keys_;

  // Kept only for several parts. A mesh that is absent has version 0.
  struct SeenMesh {
    uint64_t version;
    bool changed;
  };
  std::map<std::string, SeenMesh> seen_meshes_;
  int attempts_ = 0;
};

}  // namespace trihit::internal
