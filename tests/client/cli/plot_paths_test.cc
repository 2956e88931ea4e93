#include <gmock/gmock.h>

#include <algorithm>

#include "client/cli/plot/chart.h"
#include "client/cli/plot/draw_marks.h"
#include "client/cli/plot/rasterize.h"

namespace trihit::cli {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;

constexpr Outcome kHit = Outcome::Hit(0);
constexpr Outcome kNoHit = Outcome::Miss();
constexpr Outcome kInvalid = Outcome::Invalid();

// A plot of some answers. It shows 0 to 20 on each axis, at ten pixels to a unit.
class PathPlot {
 public:
  PathPlot(const Query& query, std::vector<float> segments, Result result,
           UpAxis up_axis = UpAxis::kY) {
    Batch batch;
    batch.rows = segments.size() / 6;
    batch.coordinates = std::move(segments);
    const std::vector<StatusOr<Result>> results = {std::move(result)};
    Marks marks;
    MarkCollector(query, up_axis, marks).Take(batch, results, {}).CheckOk();
    const Mesh mesh = {up_axis, {{90, 90, 90}, {91, 90, 90}, {90, 91, 91}}, {{0, 1, 2}}};
    const Arguments arguments = {.kind = KindOf(query),
                                 .plot = {.size = 200, .region = {{{{0, 0}, {20, 20}}}}}};
    picture_ = DrawChart(arguments, mesh, marks)->picture;
    corner_ = All<Inset>()[0].corner;
    image_ = Rasterize(picture_);
  }

  // These take pixels from the map's top left.
  Colour At(int x, int y) { return image_.at(corner_.x + x, corner_.y + y); }
  bool IsMarked(int x, int y) { return At(x, y).blue < 200; }

  // The fraction of a row's pixels, from one column up to another, that something is drawn on.
  double Coverage(int from_x, int to_x, int y) {
    double marked = 0;
    for (int x = from_x; x < to_x; ++x) marked += IsMarked(x, y) ? 1 : 0;
    return marked / (to_x - from_x);
  }

  template <typename Drawn>
  std::vector<Drawn> All() const {
    std::vector<Drawn> found;
    for (const Shape& shape : picture_.shapes) {
      if (const auto* drawn = std::get_if<Drawn>(&shape)) found.push_back(*drawn);
    }
    return found;
  }

  std::vector<std::string> Texts() const {
    std::vector<std::string> texts;
    for (const Label& label : All<Label>()) texts.push_back(label.text);
    return texts;
  }

  std::string Svg() const { return EncodeSvg(picture_); }

 private:
  Picture picture_;
  Point2 corner_;
  Image image_ = {0, 0};
};

TEST(PlotPaths, ASweepShowsItsWayItsShapeItsContactAndWhatWasCutOff) {
  // The segment is 20 long and climbs, so 10 along it is 8 along the map.
  PathPlot plot({Sweep{.radius = 2}}, {2, 0, 10, 18, 12, 10},
                {.outcomes = {kHit}, .distances = {10}, .positions = {{10, 6, 8}}});
  EXPECT_EQ(plot.Coverage(0, 17, 100), 0);
  EXPECT_EQ(plot.Coverage(21, 94, 100), 1);
  EXPECT_NEAR(plot.Coverage(125, 173, 100), 0.5, 0.15);
  EXPECT_EQ(plot.Coverage(185, 200, 100), 0);
  // The outline is a circle of 20 pixels around the stop.
  EXPECT_TRUE(plot.IsMarked(100, 120));
  EXPECT_TRUE(plot.IsMarked(114, 114));
  EXPECT_FALSE(plot.IsMarked(100, 112));
  EXPECT_FALSE(plot.IsMarked(100, 124));
  EXPECT_GT(plot.At(100, 80).red, plot.At(100, 80).blue + 200);
  EXPECT_THAT(plot.Texts(), IsSupersetOf({"1 hit", "0 missed", "contact point", "cut off"}));
  EXPECT_THAT(plot.Svg(), HasSubstr(R"(stroke-dasharray="4")"));
}

TEST(PlotPaths, ACapsuleLiesAlongItsAxisWhicheverAxisIsUp) {
  // The second axis runs down the page for Y up, and up the page for Z up.
  PathPlot y_up({Sweep{.radius = 1, .half_axis = {3, 50, 3}}}, {10, 0, 10, 10, 0, 10},
                {.outcomes = {kNoHit}});
  PathPlot z_up({Sweep{.radius = 1, .half_axis = {3, 3, 50}}}, {10, 10, 0, 10, 10, 0},
                {.outcomes = {kNoHit}}, UpAxis::kZ);
  for (const auto& [x, y] : {std::pair(137, 137), {62, 62}, {107, 92}, {92, 106}}) {
    EXPECT_TRUE(y_up.IsMarked(x, y)) << x;
    EXPECT_TRUE(z_up.IsMarked(x, 199 - y)) << x;
  }
  EXPECT_FALSE(y_up.IsMarked(137, 62));
  EXPECT_FALSE(z_up.IsMarked(137, 137));
  EXPECT_THAT(y_up.Svg(), HasSubstr(R"svg(width="104.85" height="20.00" rx="10.00" )svg"
                                    R"svg(transform="translate(70.0 70.0) rotate(45)")svg"));
}

TEST(PlotPaths, AnOverlapTestIsDrawnWhereItWasAsked) {
  PathPlot plot({Sweep{.radius = 3}}, {5, 0, 5, 5, 0, 5},
                {.outcomes = {kHit}, .distances = {0}, .positions = {{7, 0, 5}}});
  EXPECT_GT(plot.At(50, 50).green, plot.At(50, 50).red + 100);
  EXPECT_TRUE(plot.IsMarked(50, 80));
}

TEST(PlotPaths, AMoveShowsHowItEndsAndWhatItMet) {
  PathPlot plot({Move{.radius = 1}},
                {1, 0, 3, 9, 0, 3, 1, 0, 8, 18, 0, 8, 1, 0, 14, 9, 5, 14, NAN, 0, 0, 0, 0, 0},
                {.outcomes = {kHit, kHit, kNoHit, kInvalid},
                 .ends = {{9, 0, 3}, {9, 0, 8}, {9, 2, 14}, {NAN, NAN, NAN}},
                 .contacts = {0, kContactWall, kContactWall | kContactCeiling, 0}});
  EXPECT_THAT(plot.Texts(), IsSupersetOf({"2 standing", "1 airborne", "1 invalid", "1 with none",
                                          "2 wall", "1 ceiling"}));
  EXPECT_THAT(plot.Texts(), Not(Contains(HasSubstr("stuck"))));
  // Each line has the colour of its contact's swatch, and those are the last three boxes.
  const std::vector<Box> boxes = plot.All<Box>();
  const std::span swatches = std::span(boxes).last(3);
  for (const auto& [swatch, y] : {std::pair(0, 30), {1, 80}, {2, 140}}) {
    EXPECT_EQ(plot.At(50, y).green, swatches[swatch].colour.green) << y;
  }
  EXPECT_EQ(plot.Coverage(105, 175, 30), 0);
  EXPECT_NEAR(plot.Coverage(105, 175, 80), 0.5, 0.15);
  // Just below its centre a disc is filled, and a chevron is open.
  EXPECT_TRUE(plot.IsMarked(90, 82));
  EXPECT_FALSE(plot.IsMarked(90, 142));
}

TEST(PlotPaths, AnOutlineEndsAtTheMapsEdgeAtAnyRadius) {
  const auto with_radius = [](float radius) {
    return PathPlot({Sweep{.radius = radius}}, {10, 0, -1, 10, 0, -1}, {.outcomes = {kNoHit}});
  };
  PathPlot plot = with_radius(2);
  EXPECT_TRUE(plot.IsMarked(100, 10));
  EXPECT_FALSE(plot.IsMarked(120, -10));
  EXPECT_THAT(plot.Texts(), Not(Contains("1 off the map")));
  EXPECT_THAT(with_radius(1e-40F).Texts(), Contains("1 off the map"));
  EXPECT_EQ(with_radius(1e9F).Coverage(0, 200, 100), 0);
}

TEST(PlotPaths, ACrowdLosesItsOutlinesAndCountsOnlyThoseInView) {
  const auto outlines = [](size_t in_view) {
    std::vector<float> segments;
    for (size_t i = 0; i <= kMaxDetailedPaths; ++i) {
      const float x = i < in_view ? 10 : 500;
      segments.insert(segments.end(), {x, 0, 10, x, 0, 11});
    }
    const Result misses = {.outcomes = std::vector(kMaxDetailedPaths + 1, kNoHit)};
    return PathPlot({Sweep{.radius = 1}}, segments, misses).All<Outline>().size();
  };
  EXPECT_EQ(outlines(kMaxDetailedPaths + 1), 0);
  // The legend has one more.
  EXPECT_EQ(outlines(kMaxDetailedPaths), kMaxDetailedPaths + 1);
}

}  // namespace
}  // namespace trihit::cli
