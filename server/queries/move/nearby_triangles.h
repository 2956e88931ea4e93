// The triangles around one character. They are gathered from the index once, into columns, and each
// sweep of the move then culls them there with SIMD. Only what cannot be near is culled, so answers
// are those of a scan of the whole mesh.

#pragma once

#include <array>
#include <cstdint>

#include "server/index/block.h"
#include "server/index/box.h"
#include "server/queries/move/narrow_phase.h"
#include "server/search/search.h"

namespace trihit::character {

class CandidateVisitor {
 public:
  // Triangles come in no fixed order, and on a path that has a length one may come twice.
  virtual void Visit(const Candidates& candidates) = 0;

  // The fraction of the path beyond which triangles are of no more interest.
  double max_t = 1;

 protected:
  ~CandidateVisitor() = default;
};

// Copies of the lanes of leaves, with bounds that are worked out from them.
struct TriangleColumns {
  // More triangles than this are gone through a part at a time.
  static constexpr uint32_t kCapacity = 512;
  // With room for the leaf that overflows, and for whole vectors.
  using Column = std::array<float, kCapacity + 2 * kLanes>;

  // The triangles from `first` on. The block's `count` is only the length of a row.
  Block block(uint32_t first) const { return {&rows[0][first], std::tuple_size_v<Column>}; }

  alignas(64) std::array<Column, kSize> rows;
  std::array<uint32_t, std::tuple_size_v<Column>> instances;
  // Each triangle's box and the offset of its plane, relative to `origin`, and that offset's error.
  std::array<Column, 3> low, high;
  Column offset, offset_error;
  Vec3 origin;
  uint32_t count;
};

// A closed box, in double.
struct Region {
  Point low, high;
};

class NearbyTriangles {
 public:
  explicit NearbyTriangles(Search& search) : search_(search) {}

  // Gathers the triangles in `region` for the calls that follow, and says whether they all fit. A
  // path that leaves the region gathers again.
  bool Load(const Region& region);

  // Visits at least the triangles that come within `distance` of the axis on its path.
  void ForEach(const AxisPath& path, double distance, CandidateVisitor& visitor);

 private:
  void ForEachBetween(const AxisPath& path, double first_t, double last_t, double distance,
                      CandidateVisitor& visitor);
  bool Holds(const Region& region) const;
  void VisitLoaded(const AxisPath& path, double distance, CandidateVisitor& visitor);

  Search& search_;
  // The columns hold all the triangles whose boxes meet this.
  std::optional<Region> region_;
  int splits_left_ = 0;
  TriangleColumns columns_;
};

}  // namespace trihit::character
