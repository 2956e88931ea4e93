#include <gtest/gtest.h>

#include <algorithm>

#include "client/cli/plot/chart.h"
#include "client/cli/plot/picture.h"
#include "client/cli/plot/rasterize.h"
#include "client/cli/plot/top_view.h"

namespace trihit::cli {
namespace {

// Triangle 0 is a floor, 1 a balcony over its corner, 2 a ceiling over both, and 3 a wall.
const Mesh kRoom = {.vertices = {{0, 0, 0},
                                 {0, 0, 10},
                                 {10, 0, 0},
                                 {0, 2, 0},
                                 {0, 2, 4},
                                 {4, 2, 0},
                                 {0, 5, 0},
                                 {20, 5, 0},
                                 {0, 5, 20},
                                 {6.5F, 0, 0},
                                 {6.5F, 0, 3},
                                 {6.5F, 4, 0}},
                    .triangles = {{0, 1, 2}, {3, 4, 5}, {6, 7, 8}, {9, 10, 11}},
                    .group_names = {"room", "balcony"},
                    .groups = {0, 1, 0, 0}};

// The triangle seen in each square of the row from z = 0 to 1.
std::string FirstRow(const Filter& filter, float below = kUnlimited) {
  const Frame frame({0, 0}, {12, 12}, UpAxis::kY, 12);
  const std::vector<Fragment> fragments = *LookFromAbove(kRoom, frame, filter, below);
  std::string row;
  for (int x = 0; x < frame.width(); ++x)
    row += fragments[x].side == Side::kNothing ? '.' : "0123"[fragments[x].triangle];
  return row;
}

TEST(Plot, ShowsTheHighestFloorThatTheFilterLeaves) {
  EXPECT_EQ(FirstRow({}), "111000300222");
  EXPECT_EQ(FirstRow({}, 1.5F), "000000300...");
  EXPECT_EQ(FirstRow({.skip_groups = {"balcony"}}), "000000300222");
  EXPECT_EQ(FirstRow({.only_groups = {"balcony"}}), "111.........");
  EXPECT_EQ(FirstRow({.max_slope_degrees = 45}), "111000000...");
}

TEST(Plot, IsNeverAMirrorImage) {
  EXPECT_EQ(Frame({0, 0}, {4, 2}, UpAxis::kY, 400).ToPixel(Point2{1, 2}), (Point2{100, 200}));
  EXPECT_EQ(Frame({0, 0}, {4, 2}, UpAxis::kZ, 400).ToPixel(Point2{1, 2}), (Point2{100, 0}));
}

TEST(Plot, KeepsAnEvenSampleOfManyMarks) {
  MarkSample sample;
  for (int i = 0; i < 100'000; ++i) sample.Add({.at = {static_cast<float>(i), 0}});
  EXPECT_EQ(sample.count(), 100'000);
  EXPECT_EQ(sample.kept().size(), MarkSample::kMaxKept);
  EXPECT_NEAR(
      std::ranges::count_if(sample.kept(), [](const Mark& mark) { return mark.at.x >= 50'000; }),
      10'000, 400);
}

TEST(Plot, JoinsAPointToItsAnswerForNearestButNotForThick) {
  Batch batch;
  batch.rows = 1;
  batch.coordinates = {1, 2, 3};
  const std::vector<StatusOr<Result>> results = {
      Result{.outcomes = {Outcome::Hit(0)}, .distances = {4}, .positions = {{5, 2, 3}}}};
  const auto drawn_at = [&](const Query& query) {
    Marks marks;
    MarkCollector(query, UpAxis::kY, marks).Take(batch, results, {}).CheckOk();
    return marks.hits.kept()[0].at.x;
  };
  EXPECT_EQ(drawn_at({Nearest{}}), 5);
  EXPECT_EQ(drawn_at({Thick{}}), 1);
}

TEST(Plot, DrawsAHitAndAMissWhereTheyAre) {
  Marks marks;
  marks.hits.Add({{2, 6}, {2, 6}});
  marks.misses.Add({{18, 14}, {18, 14}});
  marks.misses.Add({{1e9F, 0}, {1e9F, 0}});
  const Arguments arguments = {.kind = Kind::kGround,
                               .plot = {.size = 200, .region = {{{{0, 0}, {20, 20}}}}}};
  const Picture picture = DrawChart(arguments, kRoom, marks)->picture;
  const Point2 corner =
      std::get<Inset>(*std::ranges::find_if(picture.shapes, [](const Shape& shape) {
        return std::holds_alternative<Inset>(shape);
      })).corner;
  Image image = Rasterize(picture);
  const Colour hit = image.at(corner.x + 20, corner.y + 60);
  const Colour miss = image.at(corner.x + 180, corner.y + 140);
  EXPECT_GT(hit.green, hit.red + 100);
  EXPECT_GT(miss.red, miss.green + 100);
  EXPECT_NE(EncodeSvg(picture).find(">1 off the map<"), std::string::npos);
}

TEST(Plot, DrawsMeshesOfAnyScaleOrNone) {
  for (const float size : {0.0F, 1e-45F, 1e-10F, 1e9F}) {
    for (const Vec3 last : {Vec3{0, 0, size}, Vec3{0, size, 0}}) {
      const Mesh mesh = {.vertices = {{0, 0, 0}, last, {size, size, 0}}, .triangles = {{0, 1, 2}}};
      const Chart chart = *DrawChart({.plot = {.size = 200}}, mesh, {});
      EXPECT_EQ(chart.is_empty, size == 0) << size;
      EXPECT_LT(Rasterize(chart.picture).width, 700);
    }
  }
}

TEST(Plot, DrawsATinyRegionOfALongSegment) {
  Marks marks;
  marks.misses.Add({{-1e9F, -1e9F}, {7e8F, 7e8F}});
  const Arguments arguments = {.kind = Kind::kRaycast,
                               .plot = {.size = 200, .region = {{{{0, 0}, {1e-30F, 1e-30F}}}}}};
  const Chart chart = *DrawChart(arguments, kRoom, marks);
  EXPECT_FALSE(chart.is_empty);
  EXPECT_LT(Rasterize(chart.picture).width, 700);
}

TEST(Plot, ALabelStaysTextInSvg) {
  const Picture picture = {40, 20, {Label{{0, 10}, "</text><script>&\x01é\xFF\uFFFF"}}};
  EXPECT_NE(EncodeSvg(picture).find(">&#60;/text&#62;&#60;script&#62;&#38;\\x01é\\xff\uFFFD<"),
            std::string::npos);
}

// How dark each pixel of a label is.
std::vector<int> InkOf(const std::string& text) {
  const Image image = Rasterize({100, 20, {Label{{0, 10}, text}}});
  std::vector<int> ink(image.pixels.size());
  std::ranges::transform(image.pixels, ink.begin(), [](Colour pixel) { return 255 - pixel.red; });
  return ink;
}

TEST(Plot, DrawsAccentsAndOtherAlphabets) {
  EXPECT_NE(InkOf("Tür"), InkOf("Tur"));
  EXPECT_NE(InkOf("мост"), InkOf("холм"));
  EXPECT_NE(InkOf("0"), InkOf("O"));
}

TEST(Plot, DrawsANameWithNoncharacters) {
  EXPECT_EQ(InkOf("a\uFFFF\uFDD0\U0001FFFE"), InkOf("a\uFFFD\uFFFD\uFFFD"));
  EXPECT_GT(std::ranges::max(InkOf("a\uFFFF")), 100);
}

TEST(Plot, AnInsetKeepsItsPixels) {
  Image inset(3, 2);
  inset.at(2, 1) = {10, 20, 30};
  Image image = Rasterize({5, 5, {Inset{{1, 2}, inset}}});
  const auto [red, green, blue] = image.at(3, 3);
  EXPECT_EQ(std::tuple(red, green, blue), std::tuple(10, 20, 30));
  EXPECT_EQ(image.at(4, 4).red, kPaper.red);
}

}  // namespace
}  // namespace trihit::cli
