#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "proto/model/contract_limits.h"
#include "proto/model/mesh_validation.h"
#include "proto/model/mesh_version.h"
#include "proto/model/query_kind.h"
#include "proto/model/query_validation.h"

namespace trihit {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Mesh OneTriangle() {
  return {.vertices = {{0, 0, 0}, {1e9F, 0, 0}, {0, 0, -1e9F}},
          .triangles = {{0, 1, 2}},
          .group_names = {"floor"},
          .groups = {0}};
}

TEST(ValidateMesh, NamesWhatIsWrong) {
  EXPECT_TRUE(ValidateMesh(OneTriangle()).ok());
  const std::vector<std::pair<std::function<void(Mesh&)>, std::string>> faults = {
      {[](Mesh& m) { m.triangles[0][1] = 3; }, "triangle 0 uses vertex 3"},
      {[](Mesh& m) { m.vertices[2].y = NAN; }, "vertex 2 is"},
      {[](Mesh& m) { m.vertices[1].x = std::nextafter(1e9F, 2e9F); }, "vertex 1 is"},
      {[](Mesh& m) { m.triangles.clear(); }, "no triangles"},
      {[](Mesh& m) { m.groups[0] = 1; }, "in group 1"},
      {[](Mesh& m) { m.groups.clear(); }, "0 group indices"},
      {[](Mesh& m) { m.group_names.emplace_back("floor"); }, "two groups"},
      {[](Mesh& m) { m.group_names[0] = "caf\xe9"; }, "caf\\xe9"},
      {[](Mesh& m) { m.up_axis = UpAxis{}; }, "up axis"}};
  for (const auto& [spoil, message] : faults) {
    Mesh mesh = OneTriangle();
    spoil(mesh);
    EXPECT_THAT(ValidateMesh(mesh).message(), HasSubstr(message));
  }
}

TEST(ValidateMesh, HoldsEachLimitAndRefusesOnePastIt) {
  EXPECT_TRUE(ValidateMeshShape(kMaxVertices, kMaxTriangles, {}).ok());
  EXPECT_FALSE(ValidateMeshShape(kMaxVertices + 1, 1, {}).ok());
  EXPECT_FALSE(ValidateMeshShape(3, kMaxTriangles + 1, {}).ok());
  std::vector<std::string> names(kMaxGroups + 1);
  for (size_t i = 0; i < names.size(); ++i) names[i] = std::to_string(i);
  EXPECT_TRUE(ValidateMeshShape(3, 1, std::span(names).first(kMaxGroups)).ok());
  EXPECT_FALSE(ValidateMeshShape(3, 1, names).ok());
  EXPECT_TRUE(ValidateMeshName(std::string(kMaxNameBytes, 'a')).ok());
  for (const std::string& name :
       std::vector<std::string>{std::string(kMaxNameBytes + 1, 'a'), "", ".a", "a/b", "a b"}) {
    EXPECT_FALSE(ValidateMeshName(name).ok()) << name;
  }
}

TEST(MeshVersion, ChangesWithEachPartOfTheMesh) {
  for (const auto& change : std::vector<std::function<void(Mesh&)>>{
           [](Mesh& m) { m.vertices[0].x = -0.0F; },
           [](Mesh& m) {
             m.triangles[0] = {1, 2, 0};
           },
           [](Mesh& m) { m.group_names[0] = "roof"; }, [](Mesh& m) { m.up_axis = UpAxis::kZ; }}) {
    Mesh mesh = OneTriangle();
    change(mesh);
    EXPECT_NE(MeshVersion(mesh), MeshVersion(OneTriangle()));
  }
}

TEST(ValidateQuery, RefusesMissingAndSenselessParameters) {
  for (const Query& query : std::vector<Query>{{Thick{}},
                                               {Thick{{}, kUnlimited}},
                                               {Ground{}},
                                               {Ground{{}, 0, -1}},
                                               {Nearest{{}, NAN}},
                                               {Locate{{}, Algorithm{9}}},
                                               {Raycast{}, {.max_slope_degrees = -1}},
                                               {Inside{}, {.max_slope_degrees = 45}},
                                               {Inside{}, {}, {.normals = true}}}) {
    EXPECT_EQ(ValidateQuery(query).code(), StatusCode::kInvalidArgument) << query.kind.index();
  }
  EXPECT_TRUE(ValidateQuery({Ground{{}, kUnlimited, 0}}).ok());
}

TEST(ValidateQuery, HoldsSweepAndMoveToTheirRanges) {
  const auto refused = [](const Query& query, std::string_view name) {
    return ValidateQuery(query).message().find(name) != std::string::npos;
  };
  constexpr Move kWalker = {.radius = 0.5F, .height = 2, .step_up = 0.25F};
  const auto move_with = [&](auto member, float value) {
    Move move = kWalker;
    move.*member = value;
    return Query{move};
  };
  for (const float size : {0.0F, -0.0F, -1.0F, NAN, kUnlimited, std::nextafter(1e9F, 2e9F)}) {
    SCOPED_TRACE(size);
    EXPECT_TRUE(refused({Sweep{.radius = size}}, "radius is"));
    EXPECT_TRUE(refused(move_with(&Move::radius, size), "radius is"));
    EXPECT_TRUE(refused(move_with(&Move::height, size), "height is"));
    EXPECT_TRUE(refused(move_with(&Move::skin, size), "skin is"));
  }
  for (const float amount : {-1.0F, NAN, kUnlimited}) {
    SCOPED_TRACE(amount);
    EXPECT_TRUE(refused(move_with(&Move::step_up, amount), "step_up is"));
    EXPECT_TRUE(refused(move_with(&Move::step_down, amount), "step_down is"));
    EXPECT_TRUE(refused(move_with(&Move::max_slope_degrees, amount), "max_slope_degrees is"));
    EXPECT_TRUE(refused({Sweep{{}, 1, {0, 0, 2e9F * amount}}}, "half_axis is"));
  }
  EXPECT_TRUE(refused(move_with(&Move::height, 0.99F), "twice the radius"));
  EXPECT_TRUE(refused(move_with(&Move::skin, 0.51F), "at most the radius"));
  EXPECT_TRUE(refused(move_with(&Move::max_slope_degrees, 90), "less than 90"));
  EXPECT_TRUE(refused({kWalker, {.max_slope_degrees = 45}}, "no slope limit"));
  EXPECT_TRUE(refused({kWalker, {}, {.contact_normals = true}}, "Move has no contact_normals"));
  for (const Query& extreme :
       std::vector<Query>{{Sweep{{}, 1e-45F}},
                          {Sweep{{}, 1e9F, {0, -1e9F, 0}}, {}, {.contact_normals = true}},
                          move_with(&Move::height, 1),
                          move_with(&Move::skin, 0.5F),
                          move_with(&Move::step_up, 0),
                          move_with(&Move::step_down, 0),
                          move_with(&Move::max_slope_degrees, 0)}) {
    EXPECT_EQ(ValidateQuery(extreme).ToString(), "OK");
  }
}

TEST(ValidateQuery, NamesTheDetailsThatAKindLacks) {
  EXPECT_EQ(ValidateQuery({Inside{}, {}, {.normals = true}}).message(),
            "Inside has no positions, normals or weights; ask only for groups");
}

TEST(SameExceptItems, SeesEveryDifferenceButTheItems) {
  const std::vector<Query> queries = {{Ground{{}, 1, 2}},
                                      {Ground{{}, 1, 3}},
                                      {Ground{{}, 0, 2}},
                                      {Ground{{}, 1, 2}, {.only_groups = {"a"}}},
                                      {Ground{{}, 1, 2}, {.skip_groups = {"a"}}},
                                      {Ground{{}, 1, 2}, {.max_slope_degrees = 45}},
                                      {Ground{{}, 1, 2}, {}, {.weights = true}},
                                      {Thick{{}, 1}},
                                      {Nearest{{}, 1}},
                                      {Sweep{{}, 1}},
                                      {Sweep{{}, 1, {0, 0, 1}}},
                                      {Move{{}, 1, 2, 0}},
                                      {Move{{}, 1, 2, 0, 0}}};
  const std::array<float, 3> point = {};
  for (const Query& a : queries) {
    Query with_items = a;
    SetCoordinates(with_items, point);
    for (const Query& b : queries) EXPECT_EQ(SameExceptItems(with_items, b), &a == &b);
  }
}

TEST(ResultView, AMissIsWrittenToEachFilledColumnOfOneEntry) {
  const std::array<Vec3, 3> points = {};
  Result result = {.distances = {1}};
  const ResultView view =
      ShapeResult({Ground{points}, {}, {.normals = true, .groups = true}}, result);
  WriteNoHit(Advance(view, 1), 1, Outcome::Miss());
  EXPECT_THAT(result.outcomes, ElementsAre(Outcome(), Outcome(), Outcome::Miss()));
  EXPECT_THAT(result.heights, ElementsAre(0, 0, ::testing::IsNan()));
  EXPECT_THAT(result.groups, ElementsAre(0, 0, -1));
  EXPECT_EQ(std::bit_cast<uint32_t>(result.normals[2].z), 0x7FC00000U);
  EXPECT_TRUE(result.distances.empty() && result.positions.empty());
  EXPECT_EQ(Advance(view, 1).positions, nullptr);
}

TEST(StatusOrDeathTest, AFailureCannotBeReadAsAValue) {
  const StatusOr<Result> failed = Status(StatusCode::kNotFound, "no such mesh");
  EXPECT_DEATH(static_cast<void>(failed->outcomes.size()), "NOT_FOUND: no such mesh");
}

}  // namespace
}  // namespace trihit
