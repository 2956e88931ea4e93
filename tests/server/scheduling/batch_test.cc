#include "server/scheduling/batch.h"

#include <gtest/gtest.h>

#include <deque>

#include "proto/model/query_kind.h"
#include "tests/server/engine/awkward.h"
#include "tests/server/engine/judge.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

std::string BitsAlone(const IndexedMesh& mesh, const Query& query) {
  Result result;
  PreparedQuery::Create(mesh, query)->Answer(0, ItemCount(query), ShapeResult(query, result));
  return BitsOf(result);
}

// Rounds with few sorts of query overfill pools, and rounds with many run out of them.
TEST(Batch, GivesSmallQueriesTheAnswersThatTheyGetAlone) {
  const std::array meshes = {*IndexedMesh::Build(AwkwardMesh("Landscape", 1)),
                             *IndexedMesh::Build(AwkwardMesh("Lattice", 1))};
  const AwkwardQueries awkward(meshes[0]->mesh(), 100, 1);
  Random random(1);
  Batch batch;
  for (int round = 0; round < 40; ++round) {
    const size_t sorts = 1 + random.Below(round % 4 == 0 ? awkward.all().size() : 4);
    const size_t first_sort = random.Below(awkward.all().size());
    std::deque<std::pair<Result, std::string>> got_and_expected;
    for (int i = 0; i < 60; ++i) {
      const IndexedMesh& mesh = *meshes[random.Below(8) / 7];
      const Query& whole = awkward.all()[(first_sort + random.Below(sorts)) % awkward.all().size()];
      const size_t first = random.Below(30);
      Query query = SliceItems(whole, first, random.Below(70));
      query.details.groups = random.Below(8) > 0;
      Result& got = got_and_expected.emplace_back(Result(), BitsAlone(mesh, query)).first;
      batch.Add(*PreparedQuery::Create(mesh, query), ShapeResult(query, got));
    }
    batch.Seal();
    Slice slice = {INT64_MAX};
    ASSERT_EQ(batch.Answer(0, batch.search_count(), slice), batch.search_count());
    batch.Deliver();
    for (const auto& [got, expected] : got_and_expected)
      ASSERT_TRUE(BitsOf(got) == expected) << "round " << round;
    batch.Clear();
  }
}

TEST(QueryPool, TakesOnlySmallQueriesThatAreAlike) {
  const auto mesh = *IndexedMesh::Build(Terrain(3));
  const std::vector<Vec3> points(QueryPool::kMaxEntriesOfMember + 1);
  const std::span few = std::span(points).first(2);
  QueryPool pool;
  const auto takes = [&](const Query& query) {
    return pool.Add(*PreparedQuery::Create(*mesh, query), {});
  };
  EXPECT_FALSE(takes({Ground{points, 1, 2}}));
  EXPECT_FALSE(takes({.kind = Ground{few, 1, 2}, .max_hits = QueryPool::kMaxEntriesOfMember}));
  EXPECT_TRUE(takes({Ground{few, 1, 2}}));
  EXPECT_TRUE(takes({Ground{few.first(1), 1, 2}}));
  EXPECT_FALSE(takes({Ground{few, 1, 3}}));
  EXPECT_FALSE(takes({Ground{few, 0, 2}}));
  EXPECT_FALSE(takes({Thick{few, 1}}));
  EXPECT_FALSE(takes({.kind = Ground{few, 1, 2}, .filter = {.max_slope_degrees = 45}}));
  EXPECT_FALSE(takes({.kind = Ground{few, 1, 2}, .details = {.normals = true}}));
  pool.Seal();
  EXPECT_EQ(pool.query().item_count(), 3);
  EXPECT_EQ(pool.bytes(), 3 * (sizeof(Vec3) + sizeof(Outcome) + sizeof(float)));
}

}  // namespace
}  // namespace trihit::testing
