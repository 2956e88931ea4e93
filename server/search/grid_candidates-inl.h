// Pairs of a point and a triangle that may lie on its vertical line. The grid has only the
// triangle's index, so the corners are fetched and tested for many pairs together, one pair to a
// lane.

#if defined(TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#undef TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#endif

#include <span>

#include "server/geometry/frame.h"
#include "server/geometry/vertical_line.h"
#include "server/search/flat_tests-inl.h"
#include "server/search/rows.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

class GridCandidates {
 public:
  static constexpr size_t kCapacity = kBatchItems;
  // A whole block may be added before full() is asked, and a vector is loaded past that.
  static constexpr size_t kRoom = kCapacity + 2 * kLanes;

  size_t size() const { return count_; }
  bool full() const { return count_ >= kCapacity; }
  void Clear() { count_ = 0; }

  HWY_INLINE void Add(uint32_t item, uint32_t id) {
    items_[count_] = item;
    ids_[count_++] = id;
  }

  HWY_INLINE void Add(uint32_t item, const EdgeBlock& block, LaneSet lanes) {
    const size_t at = count_;
    count_ = Pack<kEdgeLanes>(block.ids.data(), lanes, &ids_[at]) - ids_.data();
    const hn::CappedTag<uint32_t, kEdgeLanes> d;
    for (size_t lane = 0; lane < kEdgeLanes; lane += hn::MaxLanes(d))
      hn::StoreU(hn::Set(d, item), d, &items_[at + lane]);
  }

  // Fetches the corners and points, and tests them in float.
  HWY_NOINLINE void Test(const Mesh& mesh, const Vec3* points) {
    if (Frame(mesh.up_axis).swaps_axes()) {
      Fetch<UpAxis::kY>(mesh, points);
    } else {
      Fetch<UpAxis::kZ>(mesh, points);
    }
    certain_end_ = certain_.data();
    uncertain_end_ = uncertain_.data();
    for (uint32_t first = 0; first < count_; first += kLanes) TestLanes(first);
  }

  // After Test(), these list the triangles that contain their point, and those that need the exact
  // test.
  std::span<const uint32_t> certain() const { return {certain_.data(), certain_end_}; }
  std::span<const uint32_t> uncertain() const { return {uncertain_.data(), uncertain_end_}; }

  uint32_t item(size_t i) const { return items_[i]; }
  uint32_t id(size_t i) const { return ids_[i]; }
  // These two need Test(), which pads the candidates to a multiple of kLanes.
  HWY_INLINE Corners corners(size_t i) const { return corners_[i]; }
  HWY_INLINE Vec3 point(size_t i) const { return points_[i]; }

 private:
  // The loops are short, so that many loads wait for memory at once.
  template <UpAxis kUp>
  HWY_INLINE void Fetch(const Mesh& mesh, const Vec3* points) {
    const Frame frame(kUp);
    const Vec3* const vertices = mesh.vertices.data();
    const size_t count = count_;
    std::array<Triangle, kRoom> triangles;
    for (size_t i = 0; i < count; ++i) PrefetchFar(&mesh.triangles[ids_[i]]);
    for (size_t i = 0; i < count; ++i) {
      triangles[i] = mesh.triangles[ids_[i]];
      for (const uint32_t vertex : triangles[i]) PrefetchFar(&vertices[vertex]);
    }
    for (size_t i = 0; i < count; ++i) {
      const auto [a, b, c] = triangles[i];
      corners_.Set(i, {frame.In(vertices[a]), frame.In(vertices[b]), frame.In(vertices[c])});
      points_.Set(i, points[items_[i]]);
    }
    for (auto* rows : {&corners_.a, &corners_.b, &corners_.c, &points_}) {
      for (auto* row : {&rows->x, &rows->y, &rows->z})
        TRIHIT_FOR_EACH_VECTOR(lane) StoreLanes(Splat(0), &(*row)[count + lane]);
    }
    TRIHIT_FOR_EACH_VECTOR(lane) StoreLanes(SplatInt(0), &ids_[count + lane]);
  }

  HWY_INLINE void TestLanes(uint32_t first) {
    const auto& [a, b, c] = corners_;
    LaneSet maybe = 0;
    LaneSet surely = 0;
    TRIHIT_FOR_EACH_VECTOR(lane) {
      const auto load = [&](const auto& row) HWY_ATTR { return LoadLanes(&row[first + lane]); };
      const Verdict contains =
          Contains({load(a.x), load(a.y), load(b.x), load(b.y), load(c.x), load(c.y)},
                   load(points_.x), load(points_.y));
      maybe |= ToLanes(contains.maybe, lane);
      surely |= ToLanes(contains.surely, lane);
    }
    maybe &= FirstLanes(count_ - first);
    surely &= maybe;
    certain_end_ = AppendLanes(surely, first / kLanes, certain_end_);
    if (maybe != surely)
      uncertain_end_ = AppendLanes(maybe & ~surely, first / kLanes, uncertain_end_);
  }

  size_t count_ = 0;
  std::array<uint32_t, kRoom> items_;
  std::array<uint32_t, kRoom> ids_;
  std::array<uint32_t, kRoom> certain_;
  std::array<uint32_t, kRoom> uncertain_;
  uint32_t* certain_end_ = nullptr;
  uint32_t* uncertain_end_ = nullptr;
  Rows<Corners, kRoom> corners_;
  Rows<Vec3, kRoom> points_;
};

// Adds hit_of(i) for each candidate that contains its point and is visible. `hit_of` is also called
// for candidates that do not contain the point, since it is cheaper than the exact test.
template <typename HitOf, typename Collector>
HWY_INLINE void CollectContaining(const GridCandidates& candidates, const TriangleFilter* filter,
                                  const HitOf& hit_of, Collector& collector) {
  const auto is_visible = [&](uint32_t i) {
    return filter == nullptr || filter->Sees(candidates.id(i), candidates.corners(i));
  };
  for (const uint32_t i : candidates.certain()) {
    const auto hit = hit_of(i);
    const uint32_t item = candidates.item(i);
    if (filter == nullptr || (collector.Accepts(item, hit) && is_visible(i)))
      collector.Add(item, hit);
  }
  for (const uint32_t i : candidates.uncertain()) {
    const auto hit = hit_of(i);
    const uint32_t item = candidates.item(i);
    if (collector.Accepts(item, hit) &&
        ContainsFromAbove(candidates.corners(i), candidates.point(i)) && is_visible(i))
      collector.Add(item, hit);
  }
}

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
