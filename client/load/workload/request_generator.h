// Makes each tick's request, and counts its answers.

#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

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
  };

  Mesh mesh;
  // There is at least one segment. Kinds that take points use the starts.
  std::vector<Segment> segments;
  std::vector<Part> parts;
};

struct Tally {
  struct Counts {
    uint64_t points = 0;
    uint64_t hits = 0;
    uint64_t invalid = 0;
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

// Cuts a workload into requests of one size. A request's number alone decides what it asks, so a
// run repeats exactly. Any thread may use the generator, and the workload must outlive it.
class RequestGenerator {
 public:
  RequestGenerator(const Workload& workload, uint32_t points_per_request);

  // Writes one query for each part. Their items stay valid as long as the generator does, and
  // `request` may be reused.
  void Fill(uint64_t number, std::vector<MeshQuery>& request) const;

  // Every query of the response must have succeeded.
  Tally Count(uint64_t number, const Response& response) const;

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

  const Workload& workload_;
  std::vector<Track> tracks_;
};

}  // namespace trihit::load
