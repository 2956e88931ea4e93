#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "client/cli/commands/mesh_summary.h"
#include "client/cli/commands/names.h"
#include "client/cli/output/cell.h"
#include "client/common/suggestions.h"
#include "proto/model/mesh_validation.h"
#include "trihit/formats.h"

namespace trihit::cli {
namespace {

std::string Written(void (*append)(const Cell&, std::string&), const Cell& cell) {
  std::string line;
  append(cell, line);
  return line;
}

TEST(Cells, EveryFiniteFloatReadsBackExactly) {
  std::mt19937 random(5);
  for (int i = 0; i < 20'000; ++i) {
    const auto bits = static_cast<uint32_t>(random());
    if (!std::isfinite(std::bit_cast<float>(bits))) continue;
    const std::string text = Written(AppendJson, std::bit_cast<float>(bits));
    ASSERT_EQ(std::bit_cast<uint32_t>(std::strtof(text.c_str(), nullptr)), bits) << text;
  }
  EXPECT_EQ(Written(AppendCsv, 0.1F), "0.1");
  EXPECT_EQ(Written(AppendCsv, 1e5F), "100000");
  EXPECT_EQ(Written(AppendCsv, -0.0F), "-0");
  EXPECT_EQ(Written(AppendJson, NAN), "null");
}

TEST(Cells, TextStaysText) {
  using namespace std::string_view_literals;
  EXPECT_EQ(Written(AppendPlain, "a\x1b[2J\nb"sv), R"(a\x1b[2J\x0ab)");
  EXPECT_EQ(Written(AppendCsv, "=1+1"sv), "\"'=1+1\"");
  EXPECT_EQ(Written(AppendCsv, "\t@SUM(A1)"sv), "\"'\t@SUM(A1)\"");
  EXPECT_EQ(Written(AppendCsv, "a;b \"c\"\nd"sv), "\"a;b \"\"c\"\"\nd\"");
  EXPECT_EQ(Written(AppendCsv, "-12.5"sv), "-12.5");
  EXPECT_EQ(Written(AppendJson, "\"\\\n\x7Fé😀"sv), R"("\"\\\n\u007f\u00e9\ud83d\ude00")");
  EXPECT_EQ(Written(AppendJson, "T\xFCr\x1b"sv), R"("T\u00fcr\u001b")");
}

TEST(Names, AnyFileNameGivesAValidMeshName) {
  EXPECT_EQ(MeshNameFor("maps/Château Nord (v2).obj"), "Chateau-Nord-v2");
  EXPECT_EQ(MeshNameFor("Cha\u0302teau Straße_1.5.glb"), "Chateau-Strasse_1.5");
  EXPECT_NE(MeshNameFor("地图.obj"), MeshNameFor("城堡.obj"));
  for (const std::string& file : std::vector<std::string>{"地图.obj", "-x.obj", "...obj",
                                                          "\xFF\n.obj", std::string(200, 'a')}) {
    EXPECT_TRUE(ValidateMeshName(MeshNameFor(file)).ok()) << file;
  }
}

TEST(Names, ASlipGetsASuggestionAndAnythingElseAList) {
  const std::vector<std::string> known = {"keep", "keep-triggers", "Dungeon"};
  EXPECT_EQ(Suggest("kepe", known, "meshes"), "; did you mean \"keep\"?");
  EXPECT_EQ(Suggest("dungeon.obj", known, "meshes"), "; did you mean \"Dungeon\"?");
  EXPECT_EQ(Suggest("city", known, "meshes"),
            R"(; the meshes are "keep", "keep-triggers", "Dungeon")");
}

TEST(MeshSummary, CountsOnlyTrianglesWhoseAreaIsExactlyZero) {
  const Mesh mesh = {.vertices = {{0, 0, 0},
                                  {1, 2, 3},
                                  {3, 6, 9},
                                  {1e9F, 1e9F, 0},
                                  {1e-30F, 0, 0},
                                  {1, 1, 0},
                                  {0, 0, -77}},
                     .triangles = {{0, 1, 2}, {1, 1, 2}, {3, 4, 5}}};
  const MeshInfo info = SummarizeMesh("slivers", mesh);
  EXPECT_EQ(info.degenerate_count, 2);
  EXPECT_EQ(info.bounds_min, Vec3());
}

TEST(MeshSummary, HintsAtALevelOnItsSideOrFacingDown) {
  const auto hint = [](const ReadOptions& options) {
    const Mesh mesh = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj", options);
    return OrientationHint(mesh).value_or("none");
  };
  EXPECT_EQ(hint({}), "none");
  EXPECT_TRUE(hint({.up_axis = UpAxis::kZ}).ends_with("add --up y"));
  EXPECT_TRUE(hint({.flip_winding = true}).ends_with("--flip-winding"));
}

TEST(MeshSummary, HintsAtALevelWhoseUpIsX) {
  Mesh mesh = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj");
  for (Vec3& v : mesh.vertices) v = {v.y, -v.x, v.z};
  EXPECT_TRUE(OrientationHint(mesh).value_or("none").ends_with("export it with y or z up"));
}

TEST(MeshSummary, DoesNotTakeADoorForALevelOnItsSide) {
  EXPECT_FALSE(OrientationHint(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep-door.obj")));
}

}  // namespace
}  // namespace trihit::cli
