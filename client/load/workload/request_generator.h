// Makes each tick's request, and counts its answers.

#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/load/workload/crowd.h"
#include "client/load/workload/known_answers.h"
#include "proto/model/query_kind.h"
#include "trihit/client.h"

namespace trihit::load {

// With --verify, one item in this many has a known answer.
inline constexpr size_t kKnownAnswerInterval = 16;

// Everything that is asked, at any load.
struct Workload {
  struct Part {
    MeshQuery query;  // With no points yet.
    double share = 1;
    std::vector<KnownAnswer> known_answers;  // Empty unless answers are verified.
    // If this is not empty, the part asks about it in place of the workload's segments.
    std::vector<Segment> own_segments = {};
  };

  // For a scene, this is the flattened one.
  Mesh mesh;
  // There is at least one segment. Kinds that take points use the starts.
  std::vector<Segment> segments;
  std::vector<Part> parts;
  // If this is set, the items of the Move part are the moves of walking players.
  std::optional<Playground> playground = {};
  MovingScene scene = {};
};

struct Tally {
  struct Counts {
    uint64_t points = 0;
    uint64_t hits = 0;
    uint64_t invalid = 0;
    // The hits after each point's first, with --max-hits.
    uint64_t later_hits = 0;
  };

  void Add(const Tally& other);
  Counts total() const;
  uint64_t answered_points() const { return total().points + verified; }

  // This is indexed by Kind, and leaves out the items with known answers.
  std::array<Counts, kAllKinds.size()> kinds;
  uint64_t verified = 0;
  uint64_t wrong = 0;
  std::string first_wrong;
};

// Cuts a workload into requests of one size. Apart from the moves of a crowd, a request's number
// alone decides what it asks, so a run repeats exactly. Any thread may use the generator, and the
// workload must outlive it.
class RequestGenerator {
 public:
  // What a request for a moving scene refers to.
  struct Snapshot {
    Scene scene;
    std::array<std::vector<float>, kAllKinds.size()> coordinates;
  };

  RequestGenerator(const Workload& workload, uint32_t points_per_request);

  // Writes one query for each part. Their items stay valid as long as the generator does, and
  // `request` may be reused.
  void Fill(uint64_t number, std::vector<MeshQuery>& request) const;

  // After Fill, this moves the scene's instances to `phase`, and the known answers with them. The
  // request then refers to `snapshot`, which may be reused.
  void FillScene(uint64_t number, double phase, Snapshot& snapshot,
                 std::vector<MeshQuery>& request) const;

  // The size that a crowd needs, for a workload with a playground.
  size_t crowd_size() const { return tracks_[move_track_].stride; }

  // After Fill, this points the Move query at `moves`, which it fills with the crowd's next moves.
  void FillMoves(uint64_t number, Crowd& crowd, std::vector<Segment>& moves,
                 std::vector<MeshQuery>& request) const;

  // For these two, every query of the response must have succeeded.
  void ApplyMoves(uint64_t number, const Response& response, Crowd& crowd) const;
  Tally Count(uint64_t number, const Response& response, double phase = 0) const;

 private:
  // One part's items as a ring, whose start is repeated at its end so that no request wraps.
  struct Track {
    const Workload::Part* part = nullptr;
    std::vector<float> coordinates;
    size_t ring_size = 0;
    size_t stride = 0;  // Items from one request's first to the next one's.
    // Where the part begins and ends within a request, in points.
    double from = 0;
    double to = 0;
  };

  struct Window {
    size_t first = 0;
    size_t count = 0;
  };

  static Window WindowOf(const Track& track, uint64_t number);

  // Calls `visit` with each known answer of the request, at `phase`, and its item's index.
  void ForEachKnown(const Track& track, uint64_t number, double phase, const auto& visit) const;

  // Calls `visit` with each player and its entry in the request, which skips the known answers.
  void ForEachPlayer(uint64_t number, const auto& visit) const;

  const Workload& workload_;
  std::vector<Track> tracks_;
  size_t move_track_ = 0;
};

}  // namespace trihit::load
