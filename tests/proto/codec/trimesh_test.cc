#include "proto/codec/trimesh.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <sstream>

#include "proto/model/mesh_version.h"
#include "tests/support/processes/temp_dir.h"

namespace trihit {
namespace {

using ::testing::HasSubstr;

// Users have files like this one and store its version: neither may ever be changed here.
constexpr const char* kPinnedFile = TRIHIT_SOURCE_DIR "/tests/data/trimesh/version-1.trimesh";
constexpr uint64_t kPinnedVersion = 0x056d4091713aac29;

Mesh PinnedMesh() {
  return {.up_axis = UpAxis::kY,
          .vertices = {{0, 0, 0}, {4, 0, 0}, {4, 0, 4}, {-0.0F, 0, 4}, {0.1F, 2.5F, -1e9F}},
          .triangles = {{0, 2, 1}, {0, 3, 2}, {0, 1, 4}},
          .group_names = {"floor", "tür"},
          .groups = {0, 0, 1}};
}

std::string Encode(const Mesh& mesh) {
  std::string bytes;
  EncodeTrimesh(mesh, [&](std::string_view piece) {
    bytes += piece;
    return Status();
  }).CheckOk();
  return bytes;
}

Status Decode(const std::string& bytes, const AdmitMesh& admit = {}) {
  std::istringstream input(bytes);
  return DecodeTrimesh(input, bytes.size(), admit).status();
}

TEST(Trimesh, ReadsThePinnedFileWithItsPinnedVersion) {
  const Mesh mesh = *ReadTrimesh(kPinnedFile);
  EXPECT_EQ(mesh, PinnedMesh());
  EXPECT_EQ(MeshVersion(mesh), kPinnedVersion);
}

TEST(Trimesh, WritesThePinnedFileByteForByte) {
  EXPECT_EQ(Encode(PinnedMesh()), testing::ReadFile(kPinnedFile));
}

TEST(Trimesh, KeepsAMeshOfManyChunks) {
  Mesh mesh{.up_axis = UpAxis::kZ};
  for (uint32_t i = 0; i < 50'000; ++i) {
    mesh.vertices.push_back({static_cast<float>(i), 1, 2});
    mesh.triangles.push_back({i, i / 2, i / 3});
  }
  const testing::TempDir folder;
  ASSERT_TRUE(WriteTrimesh(folder / "a.trimesh", mesh).ok());
  EXPECT_TRUE(*ReadTrimesh(folder / "a.trimesh") == mesh);
}

TEST(Trimesh, RefusesEveryTruncationExtensionAndFlippedBit) {
  const std::string good = Encode(PinnedMesh());
  for (size_t size = 0; size < good.size(); ++size) {
    EXPECT_EQ(Decode(good.substr(0, size)).code(), StatusCode::kDataLoss) << size;
    EXPECT_EQ(Decode(good + std::string(size + 1, '\0')).code(), StatusCode::kDataLoss) << size;
  }
  for (size_t bit = 0; bit < 8 * good.size(); ++bit) {
    std::string bad = good;
    bad[bit / 8] ^= static_cast<char>(1 << bit % 8);
    EXPECT_FALSE(Decode(bad).ok()) << bit;
  }
}

TEST(Trimesh, TellsANewerFormatFromDamage) {
  std::string bytes = Encode(PinnedMesh());
  bytes[8] = 2;
  EXPECT_EQ(Decode(bytes).code(), StatusCode::kUnimplemented);
  EXPECT_THAT(Decode(bytes).message(), HasSubstr("format version 2"));
}

TEST(Trimesh, RefusesAnInvalidMeshWithAGoodChecksum) {
  Mesh mesh = PinnedMesh();
  mesh.triangles[1][2] = 5;
  EXPECT_THAT(Decode(Encode(mesh)).ToString(), HasSubstr("DATA_LOSS: the file is damaged"));
  const testing::TempDir folder;
  EXPECT_EQ(WriteTrimesh(folder / "a.trimesh", mesh).code(), StatusCode::kInvalidArgument);
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(Trimesh, AsksForRoomOnlyForCountsThatTheFileCanHold) {
  const AdmitMesh refuse = [](size_t vertices, size_t triangles) {
    return Status(StatusCode::kResourceExhausted, std::to_string(10 * vertices + triangles));
  };
  const std::string bytes = Encode(PinnedMesh());
  EXPECT_EQ(Decode(bytes, refuse).ToString(), "RESOURCE_EXHAUSTED: 53");
  EXPECT_EQ(Decode(bytes.substr(0, 60), refuse).code(), StatusCode::kDataLoss);
}

TEST(Trimesh, NamesAFileThatIsMissingOrAPipe) {
  const testing::TempDir folder;
  EXPECT_THAT(ReadTrimesh(folder / "gone").status().message(), HasSubstr("gone: No such file"));
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(ReadTrimesh(folder / "pipe").status().message(), HasSubstr("not a regular file"));
}

}  // namespace
}  // namespace trihit
