// What a store with a data directory promises: about crashes, bad files and reloads.

#include <fcntl.h>
#include <gmock/gmock.h>

#include <cerrno>
#include <set>

#include "proto/codec/trimesh.h"
#include "proto/model/mesh_version.h"
#include "tests/server/store/store_helpers.h"
#include "tests/support/meshes/floor.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/processes/allocation_hook.h"
#include "tests/support/processes/temp_dir.h"

namespace trihit::testing {
namespace {

namespace fs = std::filesystem;
using ::testing::AnyOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Key;

// Names each system call to `before`, which may return an errno for it to fail with.
class WatchedDisk : public Disk {
 public:
  std::function<int(const std::string& step)> before = [](const std::string&) { return 0; };

  int Open(const fs::path& path, int flags) override {
    opened_ = (flags & O_DIRECTORY) != 0 ? "directory" : "file";
    return Fails("open " + opened_) ? -1 : Disk::Open(path, flags);
  }
  // A short write, as a nearly full disk makes, so that a file can be left cut anywhere.
  ssize_t Write(int file, std::string_view bytes) override {
    return Fails("write") ? -1 : Disk::Write(file, bytes.substr(0, 40));
  }
  int Sync(int file) override { return Fails("sync " + opened_) ? -1 : Disk::Sync(file); }
  int Close(int file) override {
    const int result = Disk::Close(file);
    return Fails("close " + opened_) ? -1 : result;
  }
  int Rename(const fs::path& from, const fs::path& to) override {
    return Fails("rename") ? -1 : Disk::Rename(from, to);
  }
  int Unlink(const fs::path& path) override { return Fails("unlink") ? -1 : Disk::Unlink(path); }

 private:
  bool Fails(const std::string& step) const {
    const int error = before(step);
    errno = error;
    return error != 0;
  }

  std::string opened_;
};

std::unique_ptr<MeshStore> Start(const StoreOptions& options) {
  std::unique_ptr<MeshStore> store = *MeshStore::Open(options);
  store->Reload(false).status().CheckOk();
  return store;
}

std::set<std::string> FilesIn(const fs::path& folder) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder)) names.insert(entry.path().filename());
  names.erase(".trihit-lock");
  return names;
}

// What a new server finds in `folder`, where it must meet nothing but a good mesh "m" or none.
uint64_t VersionAfterRestart(const fs::path& folder) {
  const auto store = Start({.data_dir = folder});
  EXPECT_THAT(store->refused(), IsEmpty());
  EXPECT_EQ(FilesIn(folder).size(), store->catalog().size());
  return VersionOf(*store, "m");
}

// Turns mesh "m" from one floor into another; a height of 0 means no mesh.
struct Change {
  const char* name;
  float before;
  float after;

  static uint64_t Version(float height) { return height == 0 ? 0 : MeshVersion(Floor(height)); }

  std::unique_ptr<MeshStore> Prepare(const TempDir& folder, Disk& disk) const {
    if (before != 0) WriteTrimesh(folder / "m.trimesh", Floor(before)).CheckOk();
    return Start({.data_dir = folder.path(), .disk = &disk});
  }
  Status Make(MeshStore& store) const {
    return after == 0 ? store.Delete("m") : Put(store, "m", Floor(after));
  }
};

class Durability : public ::testing::TestWithParam<Change> {
 protected:
  const Change change = GetParam();
  const uint64_t old_version = Change::Version(change.before);
  const uint64_t new_version = Change::Version(change.after);
};

void PrintTo(const Change& change, std::ostream* out) { *out << change.name; }

INSTANTIATE_TEST_SUITE_P(Changes, Durability,
                         ::testing::Values(Change{"Create", 0, 2}, Change{"Replace", 1, 2},
                                           Change{"Delete", 1, 0}));

TEST_P(Durability, SyncsInOrderBeforeAnyQuerySeesTheChange) {
  const TempDir folder;
  WatchedDisk disk;
  const auto store = change.Prepare(folder, disk);
  std::vector<std::string> steps;
  disk.before = [&](const std::string& step) {
    if (steps.empty() || steps.back() != step) steps.push_back(step);
    EXPECT_EQ(VersionOf(*store, "m"), old_version) << step;
    return 0;
  };
  ASSERT_TRUE(change.Make(*store).ok());
  if (new_version == 0) {
    EXPECT_THAT(steps,
                ElementsAre("unlink", "open directory", "sync directory", "close directory"));
  } else {
    EXPECT_THAT(steps, ElementsAre("open file", "write", "sync file", "close file", "rename",
                                   "open directory", "sync directory", "close directory"));
  }
  EXPECT_EQ(VersionOf(*store, "m"), new_version);
}

// A kill runs no cleanup, so it leaves the folder just as a copy taken at that moment has it.
TEST_P(Durability, AVolumeThatCannotSyncADirectoryStillTakesTheChange) {
  const TempDir folder;
  WatchedDisk disk;
  const auto store = change.Prepare(folder, disk);
  disk.before = [](const std::string& step) { return step == "sync directory" ? EINVAL : 0; };
  EXPECT_TRUE(change.Make(*store).ok());
  EXPECT_EQ(VersionOf(*store, "m"), new_version);
}

TEST_P(Durability, AKillAtAnyStepLeavesTheOldMeshOrTheNew) {
  const TempDir folder;
  WatchedDisk disk;
  const auto store = change.Prepare(folder, disk);
  std::set<uint64_t> found;
  disk.before = [&](const std::string&) {
    const TempDir copy;
    fs::copy(folder.path(), copy.path());
    found.insert(VersionAfterRestart(copy.path()));
    return 0;
  };
  ASSERT_TRUE(change.Make(*store).ok());
  EXPECT_EQ(found, (std::set{old_version, new_version}));
}

TEST_P(Durability, AFailureAtAnyStepIsReportedAndKeepsTheOldMesh) {
  for (int failing = 0, steps = 1; failing < steps; ++failing) {
    const TempDir folder;
    WatchedDisk disk;
    auto store = change.Prepare(folder, disk);
    std::string failed;
    steps = 0;
    disk.before = [&](const std::string& step) {
      if (steps++ != failing) return 0;
      failed = step;
      return EIO;
    };
    const Status status = change.Make(*store);
    SCOPED_TRACE(failed);
    // By then the change is safe.
    const bool harmless = failed == "close directory";
    EXPECT_EQ(status.ok(), harmless);
    EXPECT_EQ(VersionOf(*store, "m"), harmless ? new_version : old_version);
    EXPECT_EQ(FilesIn(folder.path()).size(), store->catalog().size());
    store.reset();
    EXPECT_EQ(VersionAfterRestart(folder.path()), harmless ? new_version : old_version);
    if (!harmless) steps = std::max(steps, failing + 2);
    ASSERT_FALSE(failed.empty());
  }
}

TEST_P(Durability, ADiskThatDiesAtAnyStepLeavesTheOldMeshOrTheNewAndCanBeUsedAgain) {
  for (int failing = 0;; ++failing) {
    const TempDir folder;
    WatchedDisk disk;
    auto store = change.Prepare(folder, disk);
    int steps = 0;
    disk.before = [&](const std::string&) { return steps++ >= failing ? EIO : 0; };
    const Status status = change.Make(*store);
    if (status.ok()) break;
    EXPECT_EQ(VersionOf(*store, "m"), old_version);
    const TempDir copy;
    fs::copy(folder.path(), copy.path());
    const uint64_t stored = VersionAfterRestart(copy.path());
    EXPECT_THAT(stored, AnyOf(old_version, new_version));
    if (stored == new_version) {
      EXPECT_THAT(status.message(), HasSubstr("may or may not"));
    }
    disk.before = [](const std::string&) { return 0; };
    EXPECT_EQ(change.Make(*store).ToString(), "OK");
  }
}

class Folder : public ::testing::Test {
 protected:
  void Bake(const std::string& name, const Mesh& mesh) {
    WriteTrimesh(folder / (name + ".trimesh"), mesh).CheckOk();
  }

  const TempDir folder;
  StoreOptions options{.build_threads = 2, .data_dir = folder.path()};
};

TEST_F(Folder, AFullDiskFailsTheUploadAndKeepsTheOldMesh) {
  Bake("m", Floor(1));
  WatchedDisk disk;
  options.disk = &disk;
  const auto store = Start(options);
  disk.before = [](const std::string& step) { return step == "write" ? ENOSPC : 0; };
  const Status status = Put(*store, "m", Floor(2));
  EXPECT_EQ(status.code(), StatusCode::kResourceExhausted);
  EXPECT_THAT(status.message(), HasSubstr("No space left"));
  EXPECT_EQ(*ReadTrimesh(folder / "m.trimesh"), Floor(1));
  EXPECT_THAT(FilesIn(folder.path()), ElementsAre("m.trimesh"));
}

TEST_F(Folder, HasOneWriterAndAnyNumberOfReaders) {
  options.data_dir /= "made/on/demand";
  auto writer = Start(options);
  ASSERT_TRUE(Put(*writer, "m", Floor(1)).ok());
  EXPECT_THAT(MeshStore::Open(options).status().message(), HasSubstr("another trihitd"));
  const auto reader = Start({.data_dir = options.data_dir, .read_only = true});
  EXPECT_EQ(VersionOf(*reader, "m"), MeshVersion(Floor(1)));
  EXPECT_EQ(Put(*reader, "m", Floor(2)).code(), StatusCode::kFailedPrecondition);
  EXPECT_EQ(reader->Delete("m").code(), StatusCode::kFailedPrecondition);
  writer.reset();
  EXPECT_EQ(VersionAfterRestart(options.data_dir), MeshVersion(Floor(1)));
}

TEST_F(Folder, ABadFileIsNamedAndNeverServedChangedOrDeleted) {
  Bake("good", Floor(1));
  const std::string good = ReadFile(folder / "good.trimesh");
  const std::string damaged = good.substr(0, good.size() - 1);
  std::string newer = good;
  newer[8] = 2;
  folder.Write("damaged.trimesh", damaged);
  folder.Write("newer.trimesh", newer);
  folder.Write("bad name.trimesh", good);
  const auto store = Start(options);
  EXPECT_EQ(store->catalog().size(), 1);
  EXPECT_THAT(store->refused(), ElementsAre(Key("bad name"), Key("damaged"), Key("newer")));
  for (const std::string name : {"damaged", "newer"}) {
    EXPECT_THAT(store->refused()[name].message(), HasSubstr(name + ".trimesh"));
    EXPECT_EQ(store->Admit(PlanFor(name, Floor(2))).status().code(),
              StatusCode::kFailedPrecondition);
    EXPECT_EQ(store->Delete(name).code(), StatusCode::kFailedPrecondition);
  }
  EXPECT_EQ(ReadFile(folder / "damaged.trimesh"), damaged);
  EXPECT_EQ(ReadFile(folder / "newer.trimesh"), newer);

  fs::remove(folder / "damaged.trimesh");
  EXPECT_TRUE(Put(*store, "damaged", Floor(2)).ok());
  EXPECT_THAT(store->refused(), ElementsAre(Key("bad name"), Key("newer")));
}

TEST_F(Folder, AFileThatAppearsDuringAnUploadIsNotOverwritten) {
  const auto store = Start(options);
  MeshStore::Admission admission = *store->Admit(PlanFor("m", Floor(2)));
  Bake("m", Floor(1));
  EXPECT_EQ(store->Put(std::move(admission), Floor(2), false).status().code(),
            StatusCode::kFailedPrecondition);
  EXPECT_EQ(*ReadTrimesh(folder / "m.trimesh"), Floor(1));
}

TEST_F(Folder, AFileReplacedSinceTheLastReloadIsNotOverwrittenOrDeleted) {
  const auto store = Start(options);
  ASSERT_TRUE(Put(*store, "m", Floor(1)).ok());
  Bake("m", Floor(2));
  EXPECT_EQ(Put(*store, "m", Floor(3)).code(), StatusCode::kFailedPrecondition);
  EXPECT_EQ(store->Delete("m").code(), StatusCode::kFailedPrecondition);
  EXPECT_EQ(*ReadTrimesh(folder / "m.trimesh"), Floor(2));
  Bake("m", Floor(1));
  EXPECT_TRUE(Put(*store, "m", Floor(3)).ok());
}

TEST_F(Folder, ReloadTakesUpOnlyWhatChanged) {
  for (const char* name : {"same", "rebaked", "changed", "broken", "gone"}) Bake(name, Floor(1));
  options.read_only = true;
  const auto store = Start(options);
  const MeshHandle rebaked = store->catalog().Find("rebaked");
  Bake("rebaked", Floor(1));
  Bake("changed", Floor(2));
  Bake("new", Floor(3));
  folder.Write("broken.trimesh", "half a copy");
  folder.Write("level.OBJ", "v 0 0 0\n");
  folder.Write("._same.trimesh", "what macOS leaves on a foreign disk");
  fs::remove(folder / "gone.trimesh");

  const ReloadReport report = *store->Reload(false);
  EXPECT_EQ(report.loaded.size(), 2);
  EXPECT_THAT(report.removed, ElementsAre("gone"));
  EXPECT_THAT(report.refused, ElementsAre(Key("broken")));
  EXPECT_THAT(report.unbaked, ElementsAre(folder / "level.OBJ"));
  EXPECT_EQ(store->catalog().Find("rebaked"), rebaked);
  EXPECT_EQ(VersionOf(*store, "changed"), MeshVersion(Floor(2)));
  EXPECT_EQ(VersionOf(*store, "new"), MeshVersion(Floor(3)));
  EXPECT_EQ(VersionOf(*store, "broken"), MeshVersion(Floor(1)));
  EXPECT_EQ(VersionOf(*store, "gone"), 0);
}

TEST_F(Folder, AFileThatRunsOutOfMemoryIsRefusedAndTheNextReloadLoadsIt) {
  Bake("m", Floor(1));
  options.build_threads = 1;
  const auto store = Start(options);
  const uint64_t used = store->memory().used();
  Bake("m", Terrain(60));
  int failing = 0;
  for (; FailsALargeAllocation(failing, [&] { store->Reload(false).status().CheckOk(); });
       ++failing) {
    // std::stable_sort and its like make do without their buffers.
    if (store->refused().empty()) break;
    EXPECT_EQ(store->refused()["m"].code(), StatusCode::kResourceExhausted);
    EXPECT_THAT(store->refused()["m"].message(), HasSubstr("m.trimesh"));
    EXPECT_EQ(VersionOf(*store, "m"), MeshVersion(Floor(1)));
    EXPECT_EQ(store->memory().used(), used);
  }
  EXPECT_GT(failing, 2) << "reading the file takes two, and the build takes the rest";
  EXPECT_EQ(VersionOf(*store, "m"), MeshVersion(Terrain(60)));
}

TEST_F(Folder, ADirectoryThatVanishesDropsNoMesh) {
  Bake("m", Floor(1));
  const auto store = Start(options);
  fs::remove_all(folder.path());
  EXPECT_EQ(store->Reload(false).status().code(), StatusCode::kNotFound);
  EXPECT_EQ(store->catalog().size(), 1);
}

TEST_F(Folder, LoadsMeshesThatFitOnlyWhenBuiltOneAtATime) {
  const Mesh mesh = Terrain(60);
  for (const char* name : {"a", "b"}) Bake(name, mesh);
  options.max_memory = IndexedMesh::PeakBuildBytes(mesh.vertices.size(), mesh.triangles.size()) +
                       (*IndexedMesh::Build(mesh))->info().memory_bytes;
  EXPECT_EQ(Start(options)->catalog().size(), 2);
  --options.max_memory;
  const auto store = Start(options);
  ASSERT_EQ(store->refused().size(), 1);
  EXPECT_THAT(store->refused().begin()->second.message(), HasSubstr("--max-memory"));
}

TEST_F(Folder, SmallMeshesDoNotTakeTheRoomThatALargeOnesBuildNeeds) {
  const Mesh large = Terrain(60);
  for (const char* name : {"a", "b"}) Bake(name, large);
  for (const char* name : {"c", "d"}) Bake(name, Floor(1));
  options.build_threads = 2;
  options.max_memory = IndexedMesh::PeakBuildBytes(large.vertices.size(), large.triangles.size()) +
                       (*IndexedMesh::Build(large))->info().memory_bytes;
  for (int start = 0; start < 5; ++start) EXPECT_THAT(Start(options)->refused(), IsEmpty());
}

TEST_F(Folder, ABadFileTakesNoPlaceFromAGoodOne) {
  folder.Write("a.trimesh", "damaged");
  for (const char* name : {"b", "c", "d"}) Bake(name, Floor(1));
  options.max_meshes = 2;
  const auto store = Start(options);
  EXPECT_EQ(store->catalog().size(), 2);
  EXPECT_THAT(store->refused(), ElementsAre(Key("a"), Key("d")));
  EXPECT_THAT(store->refused()["d"].message(), HasSubstr("--max-meshes"));
}

}  // namespace
}  // namespace trihit::testing
