#include <fmt/format.h>
#include <gmock/gmock.h>
#include <png.h>

#include <nlohmann/json.hpp>

#include "proto/model/filtering.h"
#include "tests/support/processes/temp_dir.h"
#include "trihit/formats.h"

namespace trihit {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

const std::filesystem::path kHard = TRIHIT_SOURCE_DIR "/tests/data/hard-files/meshes";
const std::string kThreeVertices = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

class HardMeshes : public ::testing::Test {
 protected:
  StatusOr<Mesh> Read(std::string_view name, std::string_view content, ReadOptions options = {}) {
    warnings.clear();
    options.on_warning = [this](std::string_view warning) { warnings += warning; };
    return ReadMeshFile(folder.Write(name, content), options);
  }
  std::string Error(std::string_view name, std::string_view content) {
    return Read(name, content).status().message();
  }

  static std::string Patched(const char* name, const char* pointer, const nlohmann::json& value) {
    auto root = nlohmann::json::parse(testing::ReadFile(kHard / name));
    root[nlohmann::json::json_pointer(pointer)] = value;
    return root.dump();
  }

  static std::string Png(uint32_t format, const std::vector<uint8_t>& two_by_two) {
    png_image image = {.version = PNG_IMAGE_VERSION, .width = 2, .height = 2, .format = format};
    png_alloc_size_t size = 1000;
    std::string bytes(size, '\0');
    png_image_write_to_memory(&image, bytes.data(), &size, 0, two_by_two.data(), 0, nullptr);
    return bytes.substr(0, size);
  }

  const HeightMapOptions map = {.spacing = 2, .heights = {{-10, 245}}};
  testing::TempDir folder;
  std::string warnings;
};

TEST_F(HardMeshes, NoGltfIntegerFallsBackToItsDefault) {
  for (const char* pointer :
       {"/accessors/0/byteOffset", "/bufferViews/0/byteStride", "/nodes/1/mesh",
        "/nodes/1/children/0", "/scenes/0/nodes/0", "/scene", "/meshes/0/primitives/0/mode",
        "/meshes/0/primitives/0/indices", "/meshes/0/primitives/0/attributes/POSITION"}) {
    for (const nlohmann::json& value :
         {nlohmann::json(0.5), nlohmann::json("1"), nlohmann::json(-4294967296)}) {
      EXPECT_THAT(Error("a.gltf", Patched("gltf_prefab_doors.gltf", pointer, value)),
                  HasSubstr("needs a whole number"))
          << pointer;
    }
  }
  EXPECT_TRUE(Read("a.gltf", Patched("gltf_prefab_doors.gltf", "/nodes/0/extras/count", 0.5)).ok());
}

TEST_F(HardMeshes, ASkinInItsBindPoseKeepsItsNodesVertices) {
  const auto unskinned = Read("a.gltf", Patched("gltf_skin_under_rig.gltf", "/nodes/3/skin", -1));
  EXPECT_EQ(*ReadMeshFile(kHard / "gltf_skin_under_rig.gltf"), *unskinned);
  EXPECT_THAT(Error("a.gltf", Patched("gltf_skin_under_rig.gltf", "/skins/0/joints/1", 9)),
              HasSubstr("no node 9"));
}

TEST_F(HardMeshes, DamagedCompressedDataIsRefused) {
  for (const char* name : {"glb_draco_two_nodes.glb", "glb_meshopt.glb"}) {
    std::string bytes = testing::ReadFile(kHard / name);
    bytes[bytes.rfind("BIN") + 4] ^= 0x50;
    EXPECT_THAT(Error("a.glb", bytes), HasSubstr("data is damaged")) << name;
  }
}

TEST_F(HardMeshes, GroupingByInstanceKeepsCopiesApartAndPartsTogether) {
  const ReadOptions options = {.group_by = GroupBy::kInstance};
  EXPECT_THAT(ReadMeshFile(kHard / "gltf_prefab_doors.gltf", options)->group_names,
              ElementsAre("Floor", "WestDoor/Leaf", "EastDoor/Leaf"));
  EXPECT_THAT(ReadMeshFile(kHard / "obj_material_groups.obj", options)->group_names,
              ElementsAre("Pool", "Checkpoint"));
  for (const char* keyword : {"o", "g"}) {
    const std::string text = fmt::format("{0}{1} a\nf 1 2 3\n{1} a~2\nf 1 2 3\n{1} a\nf 1 2 3\n",
                                         kThreeVertices, keyword);
    EXPECT_THAT(Read("a.obj", text, options)->group_names, ElementsAre("a", "a~2", "a~3"));
    EXPECT_EQ(warnings, "");
    EXPECT_THAT(Read("a.obj", text)->group_names, ElementsAre("a", "a~2"));
    EXPECT_EQ(warnings.empty(), keyword[0] == 'g');
  }
}

TEST_F(HardMeshes, ABadVertexMattersOnlyIfAFaceUsesIt) {
  for (const char* word : {"nan", "-nan(ind)", "1.#QNAN0", "-1.#INF00e+000", "1.#J", "3e38"}) {
    const std::string text = fmt::format("{}v 1 1 {} # note\n", kThreeVertices, word);
    EXPECT_EQ(Read("a.obj", text + "f 1 2 3\n")->vertices[3], Vec3());
    EXPECT_THAT(warnings, HasSubstr("line 4"));
    EXPECT_THAT(Error("a.obj", text + "f 1 2 4\n"), HasSubstr("bad vertex: line 4"));
  }
  EXPECT_EQ(Read("a.obj", kThreeVertices + "v 0 0 1.#top\nf 1 2 4\n")->vertices[3].z, 1);
}

TEST_F(HardMeshes, AnOriginIsSubtractedBeforeRounding) {
  const std::string row = "412345.6 5123456.7 1";
  const std::string ply =
      "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float "
      "z\n"
      "element face 1\nproperty list uchar int vertex_indices\nend_header\n{0}\n3 0 0 0\n";
  for (const auto& [name, form] : std::initializer_list<std::pair<const char*, std::string>>{
           {"a.obj", "v {0}\nf 1 1 1\n"},
           {"a.txt", "{0} {0} {0}\n"},
           {"a.ply", ply},
           {"a.stl", "solid\nvertex {0}\nvertex {0}\nvertex {0}\nendloop\nendsolid\n"}}) {
    const std::string text = fmt::format(fmt::runtime(form), row);
    EXPECT_EQ(Read(name, text, {.scale = 2, .origin = {{412345, 5123456, 0}}})->vertices[0],
              (Vec3{1.2F, 1.4F, 2}))
        << name;
    EXPECT_EQ(warnings, "");
    EXPECT_EQ(Read(name, text)->vertices[0].y, 5123456.5);
    EXPECT_THAT(warnings,
                HasSubstr("up to 0.2; to keep more precision, add --origin 412346,5123457,1"));
  }
}

TEST_F(HardMeshes, AHeightMapHasItsStatedLayout) {
  const std::string grey = Png(PNG_FORMAT_GRAY, {0, 1, 2, 255});
  const Mesh mesh = *Read("a.png", grey, {.height_map = map});
  EXPECT_THAT(mesh.vertices,
              ElementsAre(Vec3{0, -10, 0}, Vec3{2, -9, 0}, Vec3{0, -8, 2}, Vec3{2, 245, 2}));
  EXPECT_THAT(mesh.triangles, ElementsAre(Triangle{0, 2, 3}, Triangle{0, 3, 1}));
  EXPECT_GT(AreaVector(mesh, mesh.triangles[0])[1], 0);
  const Mesh z_up = *Read("a.png", grey, {.up_axis = UpAxis::kZ, .height_map = map});
  EXPECT_EQ(z_up.vertices[2], (Vec3{0, 2, -8}));
  EXPECT_GT(AreaVector(z_up, z_up.triangles[0])[2], 0);

  EXPECT_EQ(*Read("a.png", Png(PNG_FORMAT_RGB, {0, 0, 0, 1, 1, 1, 2, 2, 2, 255, 255, 255}),
                  {.height_map = map}),
            mesh);
  EXPECT_EQ(*Read("a.raw", std::string("\0\0\1\1\2\2\xFF\xFF", 8), {.height_map = map}), mesh);
  EXPECT_THAT(
      Read("a.png", Png(PNG_FORMAT_RGB, {0, 0, 0, 1, 9, 1, 2, 2, 2, 5, 5, 5}), {.height_map = map})
          .status()
          .message(),
      HasSubstr("pixel at 1,0 has a colour"));
  EXPECT_THAT(
      Read("a.png", grey.substr(0, grey.size() - 20), {.height_map = map}).status().message(),
      HasSubstr("cut off"));
  EXPECT_THAT(Error("a.png", grey), HasSubstr("--spacing 1 --heights"));
}

TEST_F(HardMeshes, ARawHeightMapOfTheWrongShapeOrOrderIsNamed) {
  std::string bytes;
  for (int i = 0; i < 200; ++i)
    bytes += {static_cast<char>(i * 37 / 256), static_cast<char>(i * 37)};
  HeightMapOptions options = map;
  EXPECT_THAT(Read("a.r16", bytes, {.height_map = options}).status().message(),
              HasSubstr("--width"));
  options.width = 20;
  EXPECT_EQ(Read("a.r16", bytes, {.height_map = options})->triangles.size(), 2 * 19 * 9);
  EXPECT_THAT(warnings, HasSubstr("add --big-endian"));
  options.big_endian = true;
  EXPECT_TRUE(Read("a.r16", bytes, {.height_map = options}).ok());
  EXPECT_THAT(warnings, Not(HasSubstr("--big-endian")));
}

}  // namespace
}  // namespace trihit
