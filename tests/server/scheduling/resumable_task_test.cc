#include "server/scheduling/resumable_task.h"

#include <gtest/gtest.h>

#include <thread>

#include "server/engine/prepared_query.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"

namespace trihit::testing {
namespace {

struct ResumableSearch {
  bool Advance(Slice& slice) {
    return task.Advance(slice, [this](const ReportWork& report) {
      return query.Answer(0, query.item_count(), out, report);
    });
  }

  const PreparedQuery& query;
  const ResultView& out;
  ResumableTask task = {};
};

// Each query is about the hub of a fan, where all its triangles are equally near.
class CostlySearch : public ::testing::Test {
 protected:
  static constexpr int64_t kSlice = 3000;

  static Mesh FanAndBoxes() {
    Mesh mesh;
    AddGroup(mesh, Fan(20'000), "fan");
    for (int i = 0; i < 60; ++i) {
      const auto size = static_cast<float>(i + 50);
      AddGroup(mesh, Box({-size, -size, -size}, {size, size, size}), std::to_string(i));
    }
    return mesh;
  }

  // Runs `check` on each query, asked of the mesh and of a turned instance of it.
  void ForEachQuery(const std::function<void(const PreparedQuery&, const Query&)>& check) {
    const Transform turned[] = {Transform::FromParts({}, {0, 0.6F, 0, 0.8F})};
    const auto scene =
        *IndexedScene::Build({{"fan", mesh.get(), *IndexedPlacement::Build(*mesh, turned)}});
    const Query queries[] = {
        {Locate{flat}},          {Locate{flat, Algorithm::kBarycentric}},
        {Thick{points, 2}},      {Nearest{points}, {.skip_groups = {"0"}}, {.positions = true}, 9},
        {Ground{points, 0}},     {.kind = Raycast{drops}, .max_hits = 2},
        {Inside{points}},        {Sweep{drops, 10, {0, 10, 0}}},
        {Move{drops, 10, 25, 1}}};
    for (const Query& query : queries) {
      SCOPED_TRACE(KindName(KindOf(query)));
      check(*PreparedQuery::Create(*mesh, query), query);
      check(*PreparedQuery::Create(*scene, query), query);
    }
  }

  const std::unique_ptr<IndexedMesh> mesh = *IndexedMesh::Build(FanAndBoxes());
  const std::vector<Vec2> flat = std::vector<Vec2>(4);
  const std::vector<Vec3> points = std::vector<Vec3>(4, {0, 1, 0});
  const std::vector<Segment> drops = std::vector<Segment>(1, {{0, 15, 0}, {0, -15, 0}});
};

TEST_F(CostlySearch, KeepsToItsSlicesRepeatsNoWorkAndGivesTheSameBits) {
  ForEachQuery([&](const PreparedQuery& prepared, const Query& query) {
    Result whole, sliced;
    const size_t count = prepared.item_count();
    const int64_t total =
        prepared.Answer(0, count, ShapeResult(query, whole, prepared.asks_scene()));
    const ResultView out = ShapeResult(query, sliced, prepared.asks_scene());
    ResumableSearch search{prepared, out};
    int64_t spent = 0;
    int slices = 0;
    for (bool done = false; !done; ++slices) {
      Slice slice = {kSlice};
      // The thread that began the search has ended by the time that another resumes it.
      if (slices < 3) {
        std::jthread([&] { done = search.Advance(slice); }).join();
      } else {
        done = search.Advance(slice);
      }
      EXPECT_LE(kSlice - slice.work, kSlice + 4 * kWorkBetweenReports);
      spent += kSlice - slice.work;
    }
    EXPECT_GT(total, kWorkBetweenReports);
    // Only one of the two has had to work out which groups the filter leaves.
    EXPECT_NEAR(spent, total, 1000);
    EXPECT_TRUE(BitsOf(sliced) == BitsOf(whole));
  });
}

TEST_F(CostlySearch, TakesTurnsWithAnotherOnOneThreadAndCanBeAbandoned) {
  ForEachQuery([&](const PreparedQuery& prepared, const Query& query) {
    std::array<Result, 2> results;
    const std::array outs = {ShapeResult(query, results[0], prepared.asks_scene()),
                             ShapeResult(query, results[1], prepared.asks_scene())};
    ResumableSearch search{prepared, outs[0]};
    for (Slice slice = {kSlice}; !search.Advance(slice); slice = {16 * kSlice}) {
      Slice brief = {1};
      EXPECT_FALSE((ResumableSearch{prepared, outs[1]}.Advance(brief)));
    }
    prepared.Answer(0, prepared.item_count(), outs[1]);
    EXPECT_TRUE(BitsOf(results[0]) == BitsOf(results[1]));
  });
}

TEST(Slice, IsSpentWhenItsTimeIsUpWhateverItsWork) {
  Slice slice = {INT64_MAX, Slice::Clock::now()};
  slice.Spend(1);
  EXPECT_TRUE(slice.spent());
}

}  // namespace
}  // namespace trihit::testing
