#include "client/common/scene_file.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "proto/model/contract_limits.h"

namespace trihit {
namespace {

class SceneFile : public ::testing::Test {
 protected:
  StatusOr<Scene> Read(const std::string& text) {
    formats::Input input = formats::Input::FromMemory(text);
    return ReadScene(input, [this](std::string_view warning) { warnings.emplace_back(warning); });
  }

  // The instances follow one that is right, in the second placement.
  StatusOr<Scene> ReadInstances(const std::string& instances) {
    return Read(R"({"placements": [{"mesh": "a"}, {"mesh": "b", "instances": [{}, )" + instances +
                "]}]}");
  }

  std::array<float, 12> RowsOf(const std::string& instance) {
    return ReadInstances(instance)->placements[1].transforms[1].rows;
  }

  std::vector<std::string> warnings;
};

TEST_F(SceneFile, APlacementHasOneUnmovedInstanceUnlessItListsThem) {
  const Scene scene = *Read(R"({"placements": [{"mesh": "a"}, {"instances": [], "mesh": "b"}]})");
  ASSERT_EQ(scene.placements.size(), 2);
  EXPECT_EQ(scene.placements[0].transforms, std::vector{Transform()});
  EXPECT_EQ(scene.placements[1].mesh, "b");
  EXPECT_TRUE(scene.placements[1].transforms.empty());
}

TEST_F(SceneFile, AnInstanceIsScaledThenTurnedThenMoved) {
  const std::array<float, 12> rows = {0, 0, 4, 7, 0, 3, 0, 8, -2, 0, 0, 9};
  EXPECT_EQ(RowsOf(R"({"position": [7, 8, 9], "quaternion": [0, 1, 0, 1], "scale": [2, 3, 4]})"),
            rows);
  EXPECT_EQ(RowsOf(R"({"matrix": [0, 0, 4, 7, 0, 3, 0, 8, -2, 0, 0, 9]})"), rows);
  // Two negative factors make a half turn.
  EXPECT_EQ(RowsOf(R"({"scale": [-1, 1, -1]})"), RowsOf(R"({"quaternion": [0, 1, 0, 0]})"));
  // Through a double, this would round to the midpoint and then to 1.
  EXPECT_EQ(RowsOf(R"({"position": [1.00000005960464477540, 0, 0]})")[3],
            std::nextafter(1.0F, 2.0F));
  EXPECT_THAT(warnings, ::testing::IsEmpty());
}

TEST_F(SceneFile, MayHaveAByteOrderMarkOrBeWide) {
  const std::string text = "{\"placements\":\r\n[{\"mesh\": \"a\"}]}\r\n";
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  EXPECT_EQ(Read(wide)->placements[0].mesh, "a");
  EXPECT_EQ(Read("\xEF\xBB\xBF" + text)->placements[0].mesh, "a");
}

TEST_F(SceneFile, AMistakeInAnInstanceIsNamedWithItsCure) {
  for (const auto& [instance, cure] : std::vector<std::pair<std::string, std::string>>{
           {R"({"positon": [1, 2, 3]})", R"(did you mean "position"?)"},
           {R"({"rotation": [0, 0, 0, 1]})", R"(write "quaternion")"},
           {R"({"euler": [0, 90, 0]})", R"(the keys are "position", "quaternion")"},
           {"[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]", "write an object"},
           {R"({"position": [1, "2", 3]})", "3 numbers"},
           {R"({"position": null})", "3 numbers"},
           {R"({"scale": 2})", "[x, y, z]"},
           {R"({"quaternion": [0, 90, 0]})", "[x, y, z, w]"},
           {R"({"quaternion": [0, -0.0, 0, 1e-60]})", "write [0, 0, 0, 1]"},
           {R"({"scale": [2, 1, -3]})", "--mirror z`, and place that with the scale [2, 1, 3]"},
           {R"({"matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0], "position": [1, 2, 3]})", "both"},
           {R"({"matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]})", "one list of 12"},
           {R"({"matrix": [1, 0, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9, 0, 0, 0, 1]})",
            "leave out the last row"},
           {R"({"matrix": [0, 0, -1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 7, 8, 9, 1]})",
            "write [0, 0, 1, 7, 0, 1, 0, 8, -1, 0, 0, 9]"}}) {
    EXPECT_THAT(ReadInstances(instance).status().message(),
                ::testing::AllOf(::testing::StartsWith("placements[1].instances[1]: "),
                                 ::testing::HasSubstr(cure)));
  }
}

TEST_F(SceneFile, AnyOtherMistakeIsNamedWithItsPlace) {
  for (const auto& [text, start] : std::vector<std::pair<std::string, std::string>>{
           {"", "the file is empty"},
           {"\n", "line 1: this is not valid JSON"},
           {"{}", R"("placements" must list at least one mesh)"},
           {R"({"placements": []})", R"("placements" must list at least one mesh)"},
           {R"([{"mesh": "a"}])", "write an object here"},
           {R"({"Placements": []})", R"("Placements" is not a key; did you mean "placements"?)"},
           {R"({"placements": [{"instances": []}]})", R"(placements[0]: give "mesh")"},
           {R"({"placements": [{"mesh": "a b"}]})", "placements[0]: "},
           {R"({"placements": [{"mesh": "a", "position": [1, 2, 3]}]})",
            R"(placements[0]: "position" belongs to an instance)"},
           {R"({"placements": [{"mesh": "a", "instances": {}}]})",
            R"(placements[0]: "instances" must)"},
           {"{\"placements\": [\n{\"mesh\": \"a\"},\n\n]}",
            "line 2: JSON allows no comma before ']'"},
           {"{\"placements\": [\n{\"mesh\": \"a\",}]}", "line 2: JSON allows no comma before '}'"},
           {"{\n\n// The level\n}", "line 3: JSON has no comments"},
           {"{\"placements\": [{\"mesh\": \"a\",\n\"mesh\"\n: \"b\"}]}",
            R"(line 2: "mesh" is there twice)"},
           {"[\n1e39\n]", "line 2: this is not valid JSON: number overflow"},
           {"{\"placements\": [{\"mesh\": \"a\"}]}\n{}", "line 2: this is not valid JSON"},
           {std::string(R"({"placements": [{"mesh": "a"}]})") + '\0' + "more",
            "line 1: this is not text"},
           {std::string(100'000, '['), "line 1: brackets may nest at most"}}) {
    EXPECT_THAT(Read(text).status().message(), ::testing::StartsWith(start));
  }
}

TEST_F(SceneFile, AMatrixThatLooksTransposedIsKeptWithOneWarning) {
  ASSERT_TRUE(ReadInstances(R"({"matrix": [1, 0.5, 0, 7, 0, 1, 0, 8, 0, 0, 1, 9]})").ok());
  ASSERT_THAT(warnings, ::testing::IsEmpty());
  const std::string columns = R"({"matrix": [0, 0, -1, 0, 1, 0, 1, 0, 0, 7, 8, 9]})";
  EXPECT_EQ(RowsOf(columns + "," + columns)[2], -1);
  EXPECT_THAT(warnings, ::testing::ElementsAre(::testing::AllOf(
                            ::testing::StartsWith("placements[1].instances[1]: "),
                            ::testing::HasSubstr("[0, 0, 1, 7, 0, 1, 0, 8, -1, 0, 0, 9]"))));
}

TEST_F(SceneFile, IsReadUpToEachLimitAndNoFurther) {
  const auto repeated = [](std::string_view item, size_t count) {
    return fmt::format("{}", fmt::join(std::vector(count, item), ","));
  };
  const auto placements = [&](size_t count) {
    return Read(R"({"placements": [)" + repeated(R"({"mesh": "a"})", count) + "]}").status();
  };
  EXPECT_TRUE(placements(kMaxPlacements).ok());
  EXPECT_THAT(placements(kMaxPlacements + 1).message(), ::testing::HasSubstr("4,096 placements"));
  EXPECT_TRUE(ReadInstances(repeated("{}", kMaxInstances - 2)).ok());
  EXPECT_THAT(ReadInstances(repeated("{}", kMaxInstances - 1)).status().message(),
              ::testing::HasSubstr("32,768 instances"));
  EXPECT_EQ(Read(repeated(std::string(1 << 20, ' ') + '\n', 32)).status().code(),
            StatusCode::kResourceExhausted);
}

}  // namespace
}  // namespace trihit
