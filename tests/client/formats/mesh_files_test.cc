#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>
#include <random>

#include "proto/model/filtering.h"
#include "proto/model/mesh_version.h"
#include "tests/support/processes/temp_dir.h"
#include "trihit/formats.h"

namespace trihit {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const std::filesystem::path kData = TRIHIT_SOURCE_DIR "/tests/data/mesh-files";
const std::string kCorners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

double Area(const Mesh& mesh) {
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto [x, y, z] = AreaVector(mesh, triangle);
    area += std::hypot(x, y, z) / 2;
  }
  return area;
}

class MeshFiles : public ::testing::Test {
 protected:
  StatusOr<Mesh> Read(std::string_view name, std::string_view content, ReadOptions options = {}) {
    options.on_warning = [this](std::string_view warning) { warnings += warning; };
    return ReadMeshFile(folder.Write(name, content), options);
  }
  std::string Error(std::string_view name, std::string_view content) {
    return Read(name, content).status().message();
  }

  // A glTF file whose mesh 0 is a tetrahedron, with `changes` merged in.
  static std::string Gltf(const std::string& changes) {
    auto root = nlohmann::json::parse(testing::ReadFile(kData / "gltf_embedded.gltf"));
    root.merge_patch(nlohmann::json::parse(changes));
    return root.dump();
  }

  // One face in the plane z = 0.
  static std::string Face(const std::vector<std::pair<float, float>>& outline) {
    std::string vertices;
    std::string face = "f";
    for (size_t i = 0; i < outline.size(); ++i) {
      vertices += fmt::format("v {} {} 0\n", outline[i].first, outline[i].second);
      face += fmt::format(" {}", i + 1);
    }
    return vertices + face;
  }

  // A face with a corner at each radius, in equal steps around the origin.
  static std::string Star(const std::vector<double>& radii) {
    std::vector<std::pair<float, float>> outline;
    for (const double radius : radii) {
      const double angle = 2 * std::numbers::pi * outline.size() / radii.size();
      outline.emplace_back(radius * std::cos(angle), radius * std::sin(angle));
    }
    return Face(outline);
  }

  // With the count right, this means that the triangles cover an anticlockwise face just once.
  static bool NoneFoldsOver(const Mesh& mesh) {
    return std::ranges::all_of(mesh.triangles,
                               [&](auto& t) { return AreaVector(mesh, t)[2] >= 0; });
  }

  testing::TempDir folder;
  std::string warnings;
};

TEST_F(MeshFiles, EachSampleGivesItsExpectedResult) {
  // Where the message words a cause in its own way.
  const std::map<std::string, std::string> wording = {
      {"vertex with two coordinates", "line 2: a vertex needs 3 coordinates"},
      {"last face has two corners", "line 8: a face has 2 corners"},
      {"file shorter than its triangle count", "byte 234: the file is shorter than its triangle"},
      {"file shorter than its header says", "byte 624: the file is shorter than its header says"},
      {"buffer file absent.bin not found", "buffer file \"absent.bin\" not found"},
      {"OFF is not read; say how to convert it", "OFF is not read; export GLB or OBJ"},
      {"DAE is not read; say how to convert it", "DAE is not read; export GLB or OBJ"},
      {"FBX is not read; say how to convert it", "FBX is not read; export GLB or OBJ"}};
  const auto samples = nlohmann::json::parse(testing::ReadFile(kData / "expected.json"));
  ASSERT_GT(samples.size(), 70);
  for (const auto& [name, expected] : samples.items()) {
    SCOPED_TRACE(name);
    const StatusOr<Mesh> mesh = ReadMeshFile(kData / name);
    if (expected.contains("error")) {
      const std::string cause = expected["error"];
      EXPECT_THAT(mesh.status().message(), HasSubstr(name));
      EXPECT_THAT(mesh.status().message(),
                  HasSubstr(wording.contains(cause) ? wording.at(cause) : cause));
      continue;
    }
    ASSERT_TRUE(mesh.ok()) << mesh.status().message();
    EXPECT_EQ(mesh->triangles.size(), expected["triangles"]);
    const double area = expected["area"];
    EXPECT_NEAR(Area(*mesh), area, 1e-12 * area);
    for (const auto& [i, axis] : {std::pair(0, &Vec3::x), {1, &Vec3::y}, {2, &Vec3::z}}) {
      const auto [low, high] = std::ranges::minmax(mesh->vertices, {}, axis);
      EXPECT_EQ(low.*axis, expected["min"][i].get<float>());
      EXPECT_EQ(high.*axis, expected["max"][i].get<float>());
    }
  }
}

TEST_F(MeshFiles, AFileCutOffAnywhereIsRefusedIfItsFormatShowsThat) {
  for (const char* name : {"stl_binary_solid.stl", "ply_be.ply", "glb_sparse.glb"}) {
    const std::string whole = testing::ReadFile(kData / name);
    ASSERT_TRUE(Read(name, whole).ok());
    for (size_t size = 0; size < whole.size(); ++size) {
      ASSERT_FALSE(Read(name, whole.substr(0, size)).ok()) << name << " at " << size;
    }
  }
  const std::string text = testing::ReadFile(kData / "stl_ascii.stl");
  EXPECT_THAT(Error("a.stl", text.substr(0, text.find("endsolid"))), HasSubstr("cut off"));
}

TEST_F(MeshFiles, GroupsComeFromObjectsOrMaterialsAndKeepTheTrianglesInOrder) {
  const auto read = [](GroupBy by) {
    return *ReadMeshFile(kData / "obj_groups.obj", {.group_by = by});
  };
  EXPECT_THAT(read(GroupBy::kDefault).group_names, ElementsAre("floor", "wall"));
  EXPECT_THAT(read(GroupBy::kObject).groups, ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(read(GroupBy::kMaterial).group_names, ElementsAre("stone", "wood"));
  EXPECT_THAT(read(GroupBy::kMaterial).groups, ElementsAre(0, 1, 1, 0));
  EXPECT_THAT(read(GroupBy::kNone).group_names, IsEmpty());
  EXPECT_THAT(Read("a.obj", "v 0 0 0\no Wall\ng default\nf 1 1 1\no Gate\ng default\nf 1 1 1\n")
                  ->group_names,
              ElementsAre("Wall", "Gate"));
  EXPECT_EQ(read(GroupBy::kObject).triangles, read(GroupBy::kNone).triangles);
}

TEST_F(MeshFiles, AwkwardGroupNamesBecomeValidAndStayApart) {
  const std::string tall(200, 'a');
  const Mesh mesh =
      *Read("a.obj", fmt::format("{0}{1}o empty\no T\xFCr #2 # note\n{1}g {2}1\n{1}g {2}2\n{1}",
                                 kCorners, "f 1 2 3\n", tall));
  EXPECT_THAT(mesh.group_names,
              ElementsAre("default", "Tür #2", tall.substr(0, 128), tall.substr(0, 126) + "~3"));
}

TEST_F(MeshFiles, TooManyObjectsAreMergedUnlessGroupsWereAskedFor) {
  std::string text = kCorners;
  for (int i = 0; i < 16384; ++i) text += fmt::format("o {}\nf 1 2 3\n", i);
  EXPECT_EQ(Read("a.obj", text)->group_names.size(), 16384);
  text += "o last\nf 1 2 3\n";
  EXPECT_THAT(Read("a.obj", text)->group_names, IsEmpty());
  EXPECT_THAT(warnings, HasSubstr("at most 16384 groups"));
  EXPECT_FALSE(Read("a.obj", text, {.group_by = GroupBy::kObject}).ok());
}

TEST_F(MeshFiles, OptionsScaleFlipAndSetTheUpAxis) {
  const std::string flat = kCorners + "f 1 2 3";
  EXPECT_EQ(Read("a.obj", flat)->up_axis, UpAxis::kZ);
  EXPECT_EQ(ReadMeshFile(kData / "obj_plain.obj")->up_axis, UpAxis::kY);
  const Mesh mesh =
      *Read("a.obj", flat, {.up_axis = UpAxis::kY, .scale = 0.01, .flip_winding = true});
  EXPECT_EQ(mesh.up_axis, UpAxis::kY);
  EXPECT_EQ(mesh.vertices[1].x, 0.01F);
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 2, 1}));
  EXPECT_THAT(Read("a.obj", flat, {.scale = 2e9}).status().message(), HasSubstr("line 2: "));
  EXPECT_FALSE(Read("a.obj", flat, {.scale = 0}).ok());
}

TEST_F(MeshFiles, ObjIsReadInTheFormsThatExportersWrite) {
  const Mesh plain = *Read("a.obj", kCorners + "f 1 2 3\n");
  for (const std::string& text :
       {"f 1 2 3\n" + kCorners, "mtllib C:\\maps\\\n" + kCorners + "f 1 2 3\n\x1A",
        "# C:\\maps \\\n" + kCorners + "F 1// 2//2 3/1",
        std::string("v 0 0 0\rv 1 0 0\rv 0 1 0\rf 1 2 3\r")}) {
    EXPECT_EQ(*Read("a.obj", text), plain) << text;
  }
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(*Read("a.obj", "v 0 0 0\nv 1,000 0 0\nv 0 1,0 0\nf 1 2 3"), plain);
  EXPECT_THAT(warnings, HasSubstr("commas as decimal marks"));
}

TEST_F(MeshFiles, AMangledObjLineIsNeverSkipped) {
  for (const char* line : {"v0 0 1", "v 0,0,1", "v 0 0 1v 1 1 1", "v 0 0 1 v 1 1 1", "0 0 1",
                           "v 1,234 0.5 0", "f 1 2 3.5", "f 1 2 -4", "f 1 2 99999999999"}) {
    EXPECT_THAT(Error("a.obj", kCorners + line + "\nf 1 2 3"), HasSubstr("a.obj: line 4: "))
        << line;
  }
}

TEST_F(MeshFiles, WrappedFilesAreRefusedByName) {
  EXPECT_THAT(Error("a.glb", "version https://git-lfs.github.com/spec/v1"),
              HasSubstr("git lfs pull"));
  EXPECT_THAT(Error("a.obj", "Kaydara FBX Binary  "), HasSubstr("FBX is not read"));
  EXPECT_THAT(Error("a.xlsx", "PK\x03\x04"), HasSubstr("as CSV"));
  EXPECT_THAT(Error("a.drc", "DRACO"), HasSubstr("Draco is not read"));
  EXPECT_EQ(ReadMeshFile(folder / "absent.obj").status().code(), StatusCode::kNotFound);
}

TEST_F(MeshFiles, RandomConcaveFacesAreCoveredOnce) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    std::vector<double> radii(4 + random() % 40);
    for (double& radius : radii) radius = 1 + random() % 20;
    // A skyline on a grid has straight corners, repeated ones, and corners on its diagonals.
    std::vector<std::pair<float, float>> skyline = {{0, 0}, {radii.size(), 0}};
    for (size_t x = radii.size(); x > 0; --x) {
      const float height = 1 + random() % 3;
      skyline.insert(skyline.end(), {{x, height}, {x - 1, height}});
    }
    std::ranges::rotate(skyline, skyline.begin() + random() % skyline.size());
    for (const std::string& text : {Star(radii), Face(skyline)}) {
      const Mesh mesh = *Read("a.obj", text);
      ASSERT_EQ(mesh.triangles.size(), mesh.vertices.size() - 2);
      ASSERT_TRUE(NoneFoldsOver(mesh)) << text;
    }
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(MeshFiles, ABridgedHoleStaysOpenAndATangleIsReported) {
  EXPECT_EQ(
      Area(*Read(
          "a.obj",
          Face({{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {2, 2}, {2, 7}, {7, 7}, {7, 2}, {2, 2}}))),
      56);
  EXPECT_EQ(warnings, "");
  EXPECT_EQ(Read("a.obj", Face({{0, 0}, {4, 0}, {0, 1}, {1, 2}}))->triangles.size(), 2);
  EXPECT_THAT(warnings, HasSubstr("cross themselves"));
}

TEST_F(MeshFiles, AFaceWith100000CornersIsCutOrRefused) {
  std::vector<double> radii(100'000);
  for (size_t i = 0; i < radii.size(); ++i) radii[i] = 1000 + (i % 2) * 0.1;
  const Mesh cog = *Read("a.obj", Star(radii));
  EXPECT_EQ(cog.triangles.size(), 99'998);
  EXPECT_TRUE(NoneFoldsOver(cog));
  for (size_t i = 0; i < radii.size(); ++i) radii[i] = i % 2 == 0 ? 1000 : 1;
  EXPECT_THAT(Error("a.obj", Star(radii)), HasSubstr("line 100001: a concave face with 100000"));
}

TEST_F(MeshFiles, PlyReadsStripsAndDataThatBeginsWithALineFeed) {
  const std::string header =
      "ply\nformat {} 1.0\nelement vertex 4\nproperty uchar x\nproperty uchar y\n"
      "element tristrips 1\nproperty list uchar char vertex_indices\nend_header\n";
  const Mesh text = *Read("a.ply", fmt::format(fmt::runtime(header), "ascii") +
                                       "10 1\n11 1\n10 2\n11 2\n8 0 1 2 3 -1 0 1 3\n");
  EXPECT_THAT(text.triangles, ElementsAre(Triangle{0, 1, 2}, Triangle{1, 3, 2}, Triangle{0, 1, 3}));
  const std::string bytes = {10, 1, 11, 1, 10, 2, 11, 2, 8, 0, 1, 2, 3, '\xFF', 0, 1, 3};
  EXPECT_EQ(*Read("a.ply", fmt::format(fmt::runtime(header), "binary_big_endian") + bytes), text);
  EXPECT_THAT(Error("a.ply", testing::ReadFile(kData / "ply_ascii.ply") + "3 0 1 2\n"),
              HasSubstr("more than its header counts"));
}

TEST_F(MeshFiles, TablesHoldSixOrNineNumbersATriangle) {
  const Mesh plain = *Read("a.obj", kCorners + "f 1 2 3\n");
  EXPECT_EQ(*Read("a.csv", "0,0,1,0,0,1\n"), plain);
  EXPECT_EQ(*Read("a.txt", "0 0 0 1 0 0 0 1 0\n"), plain);
  const Mesh named = *Read("a.csv", "id;X1;X2;X3;Y1;Y2;Y3;Group\n7;0;1;0;0;0;1;floor\n");
  EXPECT_EQ(named.vertices, plain.vertices);
  EXPECT_THAT(named.group_names, ElementsAre("floor"));
  EXPECT_THAT(Error("a.csv", "7,0,0,1,0,0,1\n"), HasSubstr("line 1: a row needs 6 or 9 numbers"));
}

TEST_F(MeshFiles, GltfNamesGroupsAndKeepsMirroredFacesOutward) {
  const std::string text = Gltf(R"({"nodes": [{"name": "hall", "mesh": 0, "children": [1]},
      {"name": "door", "mesh": 0, "scale": [1, 1, -1]}], "materials": [{"name": "oak"}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}]})");
  const Mesh mesh = *Read("a.gltf", text);
  EXPECT_THAT(mesh.group_names, ElementsAre("hall", "door"));
  EXPECT_LT(AreaVector(mesh, mesh.triangles[0])[2], 0);
  EXPECT_GT(AreaVector(mesh, mesh.triangles[4])[2], 0);
  EXPECT_THAT(Read("a.gltf", text, {.group_by = GroupBy::kMaterial})->group_names,
              ElementsAre("oak"));
}

TEST_F(MeshFiles, GltfThatLoopsOrMultipliesIsRefused) {
  EXPECT_THAT(
      Error("a.gltf", Gltf(R"({"nodes": [{"children": [1]}, {"mesh": 0, "children": [0]}]})")),
      HasSubstr("node 0 is in a cycle"));
  std::string doubling;
  for (int i = 1; i <= 64; ++i) doubling += fmt::format(R"({{"children": [{0}, {0}]}},)", i);
  EXPECT_THAT(Error("a.gltf", Gltf(R"({"nodes": [)" + doubling + R"({"mesh": 0}]})")),
              HasSubstr("two parents"));
  auto crowd = nlohmann::json::parse(Gltf(R"({"nodes": [{"mesh": 0, "extensions":
      {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 2}}}}]})"));
  crowd["accessors"].push_back({{"componentType", 5126}, {"type", "VEC3"}, {"count", 1U << 24}});
  EXPECT_THAT(Error("a.gltf", crowd.dump()), HasSubstr("the scene multiplies to"));
  EXPECT_THAT(Error("a.gltf", std::string(100'000, '[')), HasSubstr("nests more than 128 deep"));
}

TEST_F(MeshFiles, GltfOpensNoFileOutsideItsFolder) {
  const std::string secret = folder.Write("secret.bin", std::string(72, '\0'));
  std::filesystem::create_directory(folder / "inner");
  for (const std::string& uri : {std::string("a/%2E%2E/../secret.bin"), secret}) {
    const std::string text = Gltf(R"({"buffers": [{"byteLength": 72, "uri": ")" + uri + "\"}]}");
    EXPECT_THAT(Error("inner/a.gltf", text), HasSubstr("outside the glTF file's folder"));
  }
  EXPECT_THAT(Error("a.gltf", "{\n\"asset\": oops}"), ContainsRegex("not valid glTF.*line 2"));
}

TEST_F(MeshFiles, WhatIsWrittenReadsBackBitForBit) {
  std::mt19937 random(3);
  const auto any_float = [&] {
    return std::bit_cast<float>(static_cast<uint32_t>(random() % 0x4E000000));
  };
  Mesh mesh = {.up_axis = UpAxis::kZ, .vertices = {{-0.0F, 1e-45F, 1e9F}, {1.234F, 0, 0}}};
  for (int i = 0; i < 3000; ++i) mesh.vertices.push_back({any_float(), -any_float(), any_float()});
  mesh.triangles = {{0, 1, 2}, {5, 5, 5}, {2, 1, 0}, {7, 8, 9}};
  const Mesh ungrouped = mesh;
  mesh.group_names = {"unused", " a # b\\", "line\nv 1 2 3", "100%41 é", "default"};
  mesh.groups = {3, 1, 2, 3};
  for (const Mesh& written : {mesh, ungrouped}) {
    for (const char* name : {"a.obj", "a.trimesh"}) {
      ASSERT_TRUE(WriteMeshFile(folder / name, written).ok());
      const Mesh read = *ReadMeshFile(folder / name);
      EXPECT_EQ(read.group_names, written.group_names) << name;
      EXPECT_EQ(MeshVersion(read), MeshVersion(written)) << name;
    }
  }
  EXPECT_THAT(WriteMeshFile(folder / "a.stl", mesh).message(), HasSubstr("only .obj and .trimesh"));
}

}  // namespace
}  // namespace trihit
