#include "api/check/check.h"

#include <gmock/gmock.h>

#include <random>

#include "proto/model/filtering.h"
#include "tests/support/meshes/generated.h"
#include "trihit/engine.h"
#include "trihit/formats.h"

namespace trihit::check {
namespace {

uint32_t AddVertex(Mesh& mesh, Vec3 at) {
  mesh.vertices.push_back(at);
  return static_cast<uint32_t>(mesh.vertices.size() - 1);
}

Vec3 Mix(Vec3 a, Vec3 b, float t) {
  return {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t)};
}

void AddTriangle(Mesh& mesh, Triangle triangle, uint32_t group) {
  mesh.triangles.push_back(triangle);
  mesh.groups.push_back(group);
}

void RemoveTriangle(Mesh& mesh, size_t triangle) {
  mesh.triangles.erase(mesh.triangles.begin() + static_cast<ptrdiff_t>(triangle));
  mesh.groups.erase(mesh.groups.begin() + static_cast<ptrdiff_t>(triangle));
}

// Adds a unit cube as a group, whose twelve triangles come last.
void AddCube(Mesh& mesh, const std::string& name, Vec3 offset) {
  if (mesh.group_names.empty()) {
    mesh.group_names = {"ground"};
    mesh.groups.resize(mesh.triangles.size());
  }
  const Mesh cube = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/crate.obj");
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (const Vec3& v : cube.vertices)
    AddVertex(mesh, {v.x + offset.x, v.y + offset.y, v.z + offset.z});
  for (const auto& [a, b, c] : cube.triangles)
    AddTriangle(mesh, {first + a, first + b, first + c}, mesh.group_names.size());
  mesh.group_names.push_back(name);
}

std::vector<Flaw> FlawsOf(const Mesh& mesh, bool is_fault = true) {
  std::vector<Flaw> flaws;
  for (const StatusOr<std::vector<Finding>> findings = CheckMesh(mesh);
       const Finding& finding : *findings) {
    if (finding.is_fault == is_fault) flaws.push_back(finding.flaw);
  }
  return flaws;
}

class PlantedFaults : public ::testing::TestWithParam<bool> {
 protected:
  PlantedFaults() { AddCube(level, "trigger", {3, -200, 3}); }

  // Picks a gently sloped triangle of the ground, off the rim and under nothing.
  size_t PickFloor() {
    const Engine engine = *Engine::Create(level);
    const Vec3 low = engine.info().bounds_min;
    const Vec3 high = engine.info().bounds_max;
    while (true) {
      const auto between = [&](float a, float b) {
        return std::lerp(a, b, 0.15F + 0.0007F * static_cast<float>(random() % 1000));
      };
      const Vec3 at = {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
      const Outcome top = engine.Run({Ground{{&at, 1}, kUnlimited}})->outcomes[0];
      if (!top.is_hit() || level.groups[top.triangle()] != 0) continue;
      const auto normal = AreaVector(level, level.triangles[top.triangle()]);
      if (normal[level.up_axis == UpAxis::kY ? 1 : 2] >
          0.8 * std::hypot(normal[0], normal[1], normal[2]))
        return top.triangle();
    }
  }

  Mesh level =
      GetParam() ? *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj") : testing::Terrain(40);
  std::mt19937 random{19};
};

TEST_P(PlantedFaults, AreTheOnlyOnesFound) {
  ASSERT_THAT(*CheckMesh(level), ::testing::IsEmpty());
  for (int round = 0; round < 12; ++round) {
    SCOPED_TRACE(round);
    const size_t floor = PickFloor();
    const auto [a, b, c] = level.triangles[floor];

    Mesh holed = level;
    RemoveTriangle(holed, floor);
    ASSERT_EQ(FlawsOf(holed), std::vector{Flaw::kHole});
    const Vec3 at = (*CheckMesh(holed))[0].at;
    EXPECT_TRUE(Engine::Create(holed)->Run({Ground{{&at, 1}, 0.1F, 0.1F}})->outcomes[0].is_miss());

    Mesh cracked = level;
    cracked.triangles[floor][0] = AddVertex(
        cracked, Mix(level.vertices[a], level.vertices[c], round % 2 == 0 ? 1e-3F : 2e-5F));
    EXPECT_EQ(FlawsOf(cracked), std::vector{Flaw::kGap});

    Mesh split = level;
    const uint32_t middle =
        AddVertex(split, Mix(level.vertices[a], level.vertices[b], round % 2 == 0 ? 0.5F : 0.3F));
    split.triangles[floor] = {a, middle, c};
    AddTriangle(split, {middle, b, c}, 0);
    EXPECT_EQ(FlawsOf(split), std::vector{Flaw::kTJunction});

    Mesh opened = level;
    RemoveTriangle(opened, level.triangles.size() - 1 - round);
    EXPECT_THAT(FlawsOf(opened), ::testing::Contains(Flaw::kOpenGroup));
    EXPECT_EQ(CheckTriggers(opened).size(), 1);

    Mesh flipped = level;
    flipped.triangles[floor] = {a, c, b};
    EXPECT_THAT(FlawsOf(flipped), ::testing::Contains(Flaw::kFlipped));

    Mesh untidy = level;
    AddTriangle(untidy, {b, c, a}, 0);
    AddTriangle(untidy, {a, a, b}, 0);
    EXPECT_THAT(FlawsOf(untidy), ::testing::IsEmpty());
    EXPECT_EQ(FlawsOf(untidy, false), (std::vector{Flaw::kDuplicate, Flaw::kZeroArea}));
  }
}

INSTANTIATE_TEST_SUITE_P(Check, PlantedFaults, ::testing::Bool(),
                         [](const auto& tested) { return tested.param ? "Keep" : "Terrain"; });

TEST(Check, SolidTilesLeakOnlyIfTheyAreAHairApart) {
  for (const auto& [offset, flaws] : {std::pair{1.0F, 0}, {0.9F, 0}, {1.001F, 1}, {1.5F, 0}}) {
    Mesh tiles = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/crate.obj");
    AddCube(tiles, "next", {offset, 0, 0.25F});
    EXPECT_EQ(FlawsOf(tiles), std::vector(flaws, Flaw::kGap)) << offset;
  }
}

TEST(Check, AMissingSolidTileIsAHole) {
  Mesh tiles = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/crate.obj");
  for (const Vec3 at :
       {Vec3{1, 0, 0}, {2, 0, 0}, {0, 0, 1}, {2, 0, 1}, {0, 0, 2}, {1, 0, 2}, {2, 0, 2}})
    AddCube(tiles, std::to_string(tiles.group_names.size()), at);
  EXPECT_EQ(FlawsOf(tiles), std::vector{Flaw::kHole});
  AddCube(tiles, "middle", {1, 0, 1});
  EXPECT_THAT(FlawsOf(tiles), ::testing::IsEmpty());
}

TEST(Check, AFloorMustReachAWallAndAFloorThatItBarelyPasses) {
  for (const auto& [x, flaws] : {std::pair{10.0F, 0}, {10.01F, 1}}) {
    Mesh mesh = {
        .vertices = {{0, 0, 0}, {10, 0, 10}, {10, 0, 0}, {x, -1, -20}, {x, -1, 30}, {x, 9, 5}},
        .triangles = {{0, 1, 2}, {3, 4, 5}}};
    EXPECT_EQ(FlawsOf(mesh), std::vector(flaws, Flaw::kGap)) << x;
    mesh.vertices.resize(3);
    mesh.vertices.insert(mesh.vertices.end(), {{x, 0, 9}, {x, 0, 19}, {20, 0, 9}});
    EXPECT_EQ(FlawsOf(mesh), std::vector{flaws == 1 ? Flaw::kGap : Flaw::kTJunction}) << x;
  }
}

TEST(Check, AHoleInATwoSidedFloorIsFound) {
  Mesh floor = testing::Terrain(8);
  floor.triangles.erase(floor.triangles.begin() + 48);
  for (const auto& [a, b, c] : std::vector(floor.triangles)) floor.triangles.push_back({a, c, b});
  EXPECT_THAT(FlawsOf(floor), ::testing::Contains(Flaw::kHole));
}

TEST(Check, AFlatTriggerThatLacksItsLargestFaceIsFound) {
  Mesh slab = *ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/crate.obj");
  for (Vec3& vertex : slab.vertices) vertex = {100 * vertex.x, vertex.y, 100 * vertex.z};
  for (size_t i = slab.triangles.size(); i-- > 0;) {
    if (AreaVector(slab, slab.triangles[i])[1] < 0) RemoveTriangle(slab, i);
  }
  EXPECT_EQ(FlawsOf(slab), std::vector{Flaw::kOpenGroup});
}

}  // namespace
}  // namespace trihit::check
