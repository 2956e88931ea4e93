#include "server/store/mesh_store.h"

#include <gmock/gmock.h>

#include <cmath>
#include <thread>

#include "proto/model/mesh_version.h"
#include "server/engine/prepared_query.h"
#include "tests/server/store/store_helpers.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/processes/process.h"

namespace trihit::testing {
namespace {

using ::testing::HasSubstr;

float GroundHeight(const IndexedMesh& mesh) {
  const Vec3 point{1, 0, 2};
  const Query query{Ground{{&point, 1}, kUnlimited}};
  Result result;
  PreparedQuery::Create(mesh, query)->Answer(0, 1, ShapeResult(query, result));
  return result.heights[0];
}

uint64_t PeakBytes(const Mesh& mesh) {
  return IndexedMesh::PeakBuildBytes(mesh.vertices.size(), mesh.triangles.size());
}

TEST(MeshStore, RejectedReplacementLeavesTheOldMeshServing) {
  const auto store = *MeshStore::Open({});
  ASSERT_TRUE(Put(*store, "floor", Floor(1)).ok());
  const uint64_t used = store->memory().used();
  const Status status = Put(*store, "floor", Floor(NAN));
  EXPECT_EQ(status.code(), StatusCode::kInvalidArgument);
  EXPECT_THAT(status.message(), HasSubstr("\"floor\""));
  EXPECT_EQ(VersionOf(*store, "floor"), MeshVersion(Floor(1)));
  EXPECT_EQ(store->memory().used(), used);
}

Outcome LocateClassically(const IndexedMesh& mesh) {
  const Vec2 point{3.3F, 4.4F};
  const Query query{Locate{{&point, 1}, Algorithm::kBarycentric}};
  Result result;
  PreparedQuery::Create(mesh, query)->Answer(0, 1, ShapeResult(query, result));
  return result.outcomes[0];
}

TEST(MeshStore, BuildsTheClassicIndexWhenItIsAskedForAndFits) {
  const Mesh terrain = Terrain(40);
  const auto store = *MeshStore::Open({.max_memory = 3 * PeakBytes(terrain)});
  ASSERT_TRUE(Put(*store, "m", terrain).ok());
  const MeshHandle mesh = store->catalog().Find("m");
  const uint64_t lean = store->memory().used();
  GroundHeight(*mesh);

  std::vector<MeshStore::Admission> crowd;
  while (store->memory().free() >= PeakBytes(Floor(1)))
    crowd.push_back(*store->Admit(PlanFor("other", Floor(1))));
  const Outcome without = LocateClassically(*mesh);
  EXPECT_TRUE(without.is_hit());
  EXPECT_EQ(mesh->memory_bytes(), lean);

  crowd.clear();
  EXPECT_EQ(store->memory().used(), lean);
  EXPECT_TRUE(Eventually([&] {
    EXPECT_EQ(LocateClassically(*mesh), without);
    return mesh->memory_bytes() > lean && store->memory().used() == mesh->memory_bytes();
  }));
  EXPECT_EQ(LocateClassically(*mesh), without);
}

TEST(MeshStore, TheClassicIndexLeavesRoomToReplaceItsMesh) {
  const Mesh terrain = Terrain(40);
  const uint64_t lean = (*IndexedMesh::Build(terrain, {}))->memory_bytes();
  const auto store = *MeshStore::Open({.max_memory = lean + PeakBytes(terrain)});
  ASSERT_TRUE(Put(*store, "m", terrain).ok());
  LocateClassically(*store->catalog().Find("m"));

  // Indexes are built in turn, so this one's shows that the first would have been built by now.
  ASSERT_TRUE(Put(*store, "small", Terrain(8)).ok());
  MeshHandle small = store->catalog().Find("small");
  EXPECT_TRUE(Eventually([&] {
    LocateClassically(*small);
    return small->memory_bytes() > small->info().memory_bytes;
  }));
  small.reset();
  ASSERT_TRUE(store->Delete("small").ok());
  EXPECT_TRUE(Put(*store, "m", terrain).ok());
}

TEST(MeshStore, DeletingAMeshStopsItsClassicIndexAndFreesItsMemory) {
  const auto store = *MeshStore::Open({});
  ASSERT_TRUE(Put(*store, "m", Terrain(200)).ok());
  const uint64_t lean = store->memory().used();
  LocateClassically(*store->catalog().Find("m"));
  ASSERT_TRUE(Eventually([&] { return store->memory().used() > lean; }));
  ASSERT_TRUE(store->Delete("m").ok());
  EXPECT_EQ(store->memory().used(), 0);
}

TEST(MeshStore, CancelledUploadChangesNothing) {
  const auto store = *MeshStore::Open({});
  const Status status = store->Put(*store->Admit(PlanFor("m", Floor(1))), Floor(1), true).status();
  EXPECT_EQ(status.code(), StatusCode::kCancelled);
  EXPECT_EQ(store->catalog().size(), 0);
  EXPECT_EQ(store->memory().used(), 0);
}

TEST(MeshStore, OfTwoUploadsThatExpectOneVersionOnlyTheFirstWins) {
  const auto store = *MeshStore::Open({});
  UploadPlan plan = PlanFor("m", Floor(1));
  plan.expected_version = 0;
  MeshStore::Admission first = *store->Admit(plan);
  MeshStore::Admission second = *store->Admit(plan);
  EXPECT_TRUE(store->Put(std::move(first), Floor(1), false).ok());
  EXPECT_EQ(store->Put(std::move(second), Floor(2), false).status().code(), StatusCode::kAborted);
  EXPECT_EQ(store->Admit(plan).status().code(), StatusCode::kAborted);
  EXPECT_EQ(VersionOf(*store, "m"), MeshVersion(Floor(1)));
  EXPECT_EQ(store->memory().used(), store->catalog().Find("m")->info().memory_bytes);
}

TEST(MeshStore, MemoryLimitHoldsAtItsValueAndRefusesOneByteLess) {
  const Mesh mesh = Terrain(20);
  EXPECT_TRUE(Put(**MeshStore::Open({.max_memory = PeakBytes(mesh)}), "m", mesh).ok());
  const Status status = Put(**MeshStore::Open({.max_memory = PeakBytes(mesh) - 1}), "m", mesh);
  EXPECT_EQ(status.code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(status.message(), HasSubstr("--max-memory"));
}

TEST(MeshStore, CountsUploadsUnderWay) {
  const auto store = *MeshStore::Open({.max_memory = 2 * PeakBytes(Floor(1)) - 1});
  {
    const MeshStore::Admission under_way = *store->Admit(PlanFor("a", Floor(1)));
    EXPECT_EQ(Put(*store, "b", Floor(1)).code(), StatusCode::kResourceExhausted);
  }
  EXPECT_TRUE(Put(*store, "b", Floor(1)).ok());
}

TEST(MeshStore, NoMeshOutgrowsWhatWasReservedForIt) {
  const auto store = *MeshStore::Open({});
  Mesh copies = Floor(1);
  copies.triangles.resize(3000, copies.triangles[0]);
  for (const Mesh& mesh : {Floor(1), Terrain(40), Fan(3000), Boulder(20), copies}) {
    ASSERT_TRUE(Put(*store, "m", mesh).ok());
    EXPECT_LE(store->memory().used(), PeakBytes(mesh));
  }
}

TEST(MeshStore, CountsAnOldVersionUntilItsLastQueryEnds) {
  const auto store = *MeshStore::Open({});
  ASSERT_TRUE(Put(*store, "m", Floor(1)).ok());
  const uint64_t one = store->memory().used();
  MeshHandle old = store->catalog().Find("m");
  ASSERT_TRUE(Put(*store, "m", Floor(2)).ok());
  EXPECT_EQ(store->memory().used(), 2 * one);
  EXPECT_EQ(GroundHeight(*old), 1);
  old.reset();
  EXPECT_TRUE(Eventually([&] { return store->memory().used() == one; }));
  ASSERT_TRUE(store->Delete("m").ok());
  EXPECT_EQ(store->memory().used(), 0);
  EXPECT_EQ(store->Delete("m").code(), StatusCode::kNotFound);
}

TEST(MeshStore, MeshLimitHoldsAtItsValueEvenForUploadsAdmittedTogether) {
  const auto store = *MeshStore::Open({.max_meshes = 2});
  ASSERT_TRUE(Put(*store, "a", Floor(1)).ok());
  MeshStore::Admission late = *store->Admit(PlanFor("c", Floor(1)));
  EXPECT_TRUE(Put(*store, "b", Floor(1)).ok());
  EXPECT_EQ(store->Put(std::move(late), Floor(1), false).status().code(),
            StatusCode::kResourceExhausted);
  EXPECT_THAT(Put(*store, "c", Floor(1)).message(), HasSubstr("--max-meshes"));
  EXPECT_TRUE(Put(*store, "b", Floor(2)).ok());
}

TEST(MeshStore, UnderConstantReplacementEachAnswerMatchesItsVersionAndMemoryIsFlat) {
  constexpr int kSwaps = 200;
  std::map<uint64_t, float> height_of;
  for (int i = 0; i <= kSwaps; ++i) height_of[MeshVersion(Floor(i))] = i;
  const auto store = *MeshStore::Open({});
  ASSERT_TRUE(Put(*store, "m", Floor(0)).ok());
  const uint64_t used = store->memory().used();

  std::atomic<int> acknowledged = 0;
  std::vector<std::jthread> readers(2);
  for (std::jthread& thread : readers) {
    thread = std::jthread([&] {
      Catalog::Reader reader(store->catalog());
      for (float height = 0; height < kSwaps; std::this_thread::yield()) {
        const float oldest = std::max<float>(height, acknowledged);
        const MeshHandle mesh = reader.Find("m");
        ASSERT_TRUE(mesh);
        height = GroundHeight(*mesh);
        ASSERT_EQ(height, height_of.at(mesh->info().version));
        ASSERT_GE(height, oldest);
      }
    });
  }
  for (int i = 1; i <= kSwaps; ++i) {
    Put(*store, "m", Floor(i)).CheckOk();
    acknowledged = i;
  }
  readers.clear();
  EXPECT_TRUE(Eventually([&] { return store->memory().used() == used; }));
}

TEST(MeshStore, WritersOnSeveralThreadsLeaveTheDiskAndTheCatalogAgreeing) {
  const TempDir folder;
  const auto store = *MeshStore::Open({.build_threads = 2, .data_dir = folder.path()});
  std::vector<std::jthread> threads;
  threads.reserve(3);
  for (int writer = 0; writer < 3; ++writer) {
    threads.emplace_back([&, writer] {
      for (int i = 0; i < 6; ++i) {
        EXPECT_TRUE(Put(*store, i % 2 == 0 ? "a" : "b", Floor(10 * writer + i)).ok());
        if (i == writer) std::ignore = store->Delete("a");
        EXPECT_THAT(store->Reload(false)->refused, ::testing::IsEmpty());
      }
    });
  }
  threads.clear();
  const auto copy = *MeshStore::Open({.data_dir = folder.path(), .read_only = true});
  ASSERT_TRUE(copy->Reload(false).ok());
  EXPECT_EQ(VersionOf(*copy, "a"), VersionOf(*store, "a"));
  EXPECT_EQ(VersionOf(*copy, "b"), VersionOf(*store, "b"));
  EXPECT_NE(VersionOf(*copy, "b"), 0);
}

}  // namespace
}  // namespace trihit::testing
