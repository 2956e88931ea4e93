#include "server/store/placement_cache.h"

#include <gtest/gtest.h>

#include <thread>

#include "tests/support/meshes/floor.h"

namespace trihit::testing {
namespace {

// A row of instances, which differs for each `seed`.
std::vector<Transform> RowOf(size_t count, int seed) {
  std::vector<Transform> row(count);
  for (size_t i = 0; i < count; ++i) {
    row[i] = Transform::FromParts({static_cast<float>(i), static_cast<float>(seed), 1});
  }
  return row;
}

class PlacementCacheTest : public ::testing::Test {
 protected:
  // Asks for a placement, and returns whether it was in the cache.
  bool Hits(PlacementCache& cache, std::span<const Transform> transforms) const {
    const uint64_t hits = cache.stats().hits;
    EXPECT_TRUE((*cache.Get(*mesh, transforms))->Matches(*mesh, transforms));
    return cache.stats().hits > hits;
  }

  void Admit(PlacementCache& cache, std::span<const Transform> transforms) const {
    EXPECT_FALSE(Hits(cache, transforms));
    EXPECT_FALSE(Hits(cache, transforms));
  }

  uint64_t BytesOfRow(size_t count) const {
    PlacementCache cache(UINT64_MAX);
    Admit(cache, RowOf(count, 0));
    return cache.stats().bytes;
  }

  std::shared_ptr<const IndexedMesh> mesh = *IndexedMesh::Build(Floor(0));
};

TEST_F(PlacementCacheTest, ReusesOnlyTheSameBytesOnTheSameVersion) {
  PlacementCache cache(UINT64_MAX);
  std::vector<Transform> row = RowOf(50, 0);
  Admit(cache, row);
  EXPECT_TRUE(Hits(cache, row));
  EXPECT_GT(cache.stats().bytes, row.size() * sizeof(Transform));
  EXPECT_FALSE(Hits(cache, std::span(row).first(49)));

  mesh = *IndexedMesh::Build(Floor(1));
  EXPECT_FALSE(Hits(cache, row));
  mesh = *IndexedMesh::Build(Floor(0));
  EXPECT_TRUE(Hits(cache, row));
  row.back().rows[1] = -0.0F;
  EXPECT_FALSE(Hits(cache, row));
  EXPECT_EQ(cache.stats().misses, 5);
}

TEST_F(PlacementCacheTest, WhatMovesInEveryTickDoesNotPushOutWhatStandsStill) {
  PlacementCache cache(BytesOfRow(20));
  const std::vector<Transform> still = RowOf(20, 0);
  Admit(cache, still);
  for (int tick = 0; tick < 10; ++tick) {
    for (int i = 1; i <= 30; ++i) EXPECT_FALSE(Hits(cache, RowOf(20, 30 * tick + i)));
    EXPECT_TRUE(Hits(cache, still));
  }
}

TEST_F(PlacementCacheTest, KeepsToItsBudgetByEvictingTheLeastRecentlyUsed) {
  const uint64_t budget = 2 * BytesOfRow(20);
  PlacementCache cache(budget);
  Admit(cache, RowOf(20, 1));
  Admit(cache, RowOf(20, 2));
  EXPECT_TRUE(Hits(cache, RowOf(20, 1)));
  Admit(cache, RowOf(20, 3));
  // This one could never fit, so it evicts nothing.
  Admit(cache, RowOf(200, 4));
  EXPECT_EQ(cache.stats().bytes, budget);
  EXPECT_TRUE(Hits(cache, RowOf(20, 1)));
  EXPECT_TRUE(Hits(cache, RowOf(20, 3)));
  EXPECT_FALSE(Hits(cache, RowOf(20, 2)));
}

TEST_F(PlacementCacheTest, ThreadsShareItWhileItEvicts) {
  const uint64_t budget = 3 * BytesOfRow(20);
  PlacementCache cache(budget);
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 200; ++i) Hits(cache, RowOf(20, i / 4 % 5));
    });
  }
  threads.clear();
  EXPECT_EQ(cache.stats().hits + cache.stats().misses, 800);
  EXPECT_EQ(cache.stats().bytes, budget);
}

}  // namespace
}  // namespace trihit::testing
