// Triangles that may lie on the vertical line through a point, each with its own point. They are
// collected by index, and then fetched and tested together, one pair to a lane.

#if defined(TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#undef TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#else
#define TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
#endif

#include <span>

#include "server/geometry/frame.h"
#include "server/search/flat_tests-inl.h"
#include "server/search/rows.h"
#include "server/search/search.h"

HWY_BEFORE_NAMESPACE();
namespace trihit::HWY_NAMESPACE {

class Candidates {
 public:
  static constexpr size_t kCapacity = kBatchItems;
  // Before full() is asked, a whole block may have been added. Past that a vector is loaded.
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
    sure_end_ = sure_.data();
    doubtful_end_ = doubtful_.data();
    for (uint32_t first = 0; first < count_; first += kLanes) TestLanes(first);
  }

  // After Test(): the candidates that cover their point, and those that take an exact test to tell.
  std::span<const uint32_t> sure() const { return {sure_.data(), sure_end_}; }
  std::span<const uint32_t> doubtful() const { return {doubtful_.data(), doubtful_end_}; }

  uint32_t item(size_t i) const { return items_[i]; }
  uint32_t id(size_t i) const { return ids_[i]; }
  // These two need Test(), and may be asked of the rest of the last kLanes too.
  HWY_INLINE Corners corners(size_t i) const { return corners_[i]; }
  HWY_INLINE Vec3 point(size_t i) const { return points_[i]; }

 private:
  // In short loops, so that many loads wait for memory at once.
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
    for (auto* places : {&corners_.a, &corners_.b, &corners_.c, &points_}) {
      for (auto* row : {&places->x, &places->y, &places->z})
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
      const Verdict covers =
          Covers({load(a.x), load(a.y), load(b.x), load(b.y), load(c.x), load(c.y)},
                 load(points_.x), load(points_.y));
      maybe |= ToLanes(covers.maybe, lane);
      surely |= ToLanes(covers.surely, lane);
    }
    maybe &= FirstLanes(count_ - first);
    surely &= maybe;
    sure_end_ = AppendLanes(surely, first / kLanes, sure_end_);
    if (maybe != surely)
      doubtful_end_ = AppendLanes(maybe & ~surely, first / kLanes, doubtful_end_);
  }

  size_t count_ = 0;
  std::array<uint32_t, kRoom> items_;
  std::array<uint32_t, kRoom> ids_;
  std::array<uint32_t, kRoom> sure_;
  std::array<uint32_t, kRoom> doubtful_;
  uint32_t* sure_end_ = nullptr;
  uint32_t* doubtful_end_ = nullptr;
  Rows<Corners, kRoom> corners_;
  Rows<Vec3, kRoom> points_;
};

}  // namespace trihit::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif  // TRIHIT_SERVER_SEARCH_GRID_CANDIDATES_INL_H_
