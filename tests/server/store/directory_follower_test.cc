#include "server/store/directory_follower.h"

#include <gtest/gtest.h>

#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {
namespace {

class Following : public ::testing::Test {
 protected:
  bool IsSynced() { return follower.CheckFirstSync(directory.List(), {}).ok(); }
  bool Reloads(bool failed = false, int seconds = 0) {
    return follower.NeedsReload(
        *directory.List(), failed,
        DirectoryFollower::Clock::time_point(std::chrono::seconds(seconds)));
  }

  const TempDir folder;
  const DataDirectory directory = *DataDirectory::Open(folder / "meshes", true, Disk::Real());
  DirectoryFollower follower;
};

TEST_F(Following, TheFirstSyncIsOverOnceThereIsAMeshAndNothingChanges) {
  for (int i = 0; i < 2; ++i) EXPECT_FALSE(IsSynced());
  std::filesystem::create_directory(folder / "meshes");
  for (int i = 0; i < 2; ++i) EXPECT_FALSE(IsSynced());
  folder.Write("meshes/a.trimesh", "");
  const std::string partial = folder.Write("meshes/b.trimesh.1a2b.partial", "");
  for (int i = 0; i < 2; ++i) EXPECT_FALSE(IsSynced());
  std::filesystem::rename(partial, folder / "meshes/b.trimesh");
  EXPECT_FALSE(IsSynced());
  EXPECT_TRUE(IsSynced());
  EXPECT_FALSE(Reloads());
}

TEST_F(Following, ReloadsOnAChangeAndSeldomAfterAFailure) {
  std::filesystem::create_directory(folder / "meshes");
  EXPECT_TRUE(Reloads());
  folder.Write("meshes/a.trimesh.1a2b.partial", "");
  EXPECT_FALSE(Reloads());
  folder.Write("meshes/a.trimesh", "");
  EXPECT_TRUE(Reloads());
  EXPECT_FALSE(Reloads(/*failed=*/false, 60));
  EXPECT_TRUE(Reloads(/*failed=*/true, 60));
  EXPECT_FALSE(Reloads(/*failed=*/true, 61));
}

}  // namespace
}  // namespace trihit::testing
