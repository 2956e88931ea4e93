#include "client/cli/plot/chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/output/mesh_report.h"
#include "client/cli/plot/rasterize.h"
#include "client/cli/plot/shading.h"
#include "client/common/quantities.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"

namespace trihit::cli {
namespace {

constexpr double kMargin = 16;
constexpr double kLineHeight = 24;
constexpr double kTickLength = 6;
constexpr double kSwatchSize = 16;
constexpr double kHeightBarLength = 200;
constexpr double kLargestMark = 9;
constexpr size_t kMaxLegendBytes = 32;

constexpr Colour kHitColour = {0, 122, 61};
constexpr Colour kMissColour = {222, 30, 38};

struct Bounds {
  Point2 low = {kUnlimited, kUnlimited};
  Point2 high = {-kUnlimited, -kUnlimited};

  void Add(Vec2 place) {
    low = {std::min<double>(low.x, place.x), std::min<double>(low.y, place.y)};
    high = {std::max<double>(high.x, place.x), std::max<double>(high.y, place.y)};
  }
  bool Holds(Vec2 place) const {
    return place.x >= low.x && place.x <= high.x && place.y >= low.y && place.y <= high.y;
  }
  // Adds a margin, given as a fraction of the longer side.
  Bounds Grown(double fraction) const {
    const double by = fraction * std::max(high.x - low.x, high.y - low.y);
    return {low - Point2{by, by}, high + Point2{by, by}};
  }
};

// Bounds the mesh and the marks near it. Including a distant mark would shrink the mesh to a dot.
Bounds FindBounds(const PlotOptions& options, const Mesh& mesh, const Marks& marks) {
  Bounds bounds;
  if (options.region) {
    for (const Vec2 corner : *options.region) bounds.Add(corner);
    return bounds;
  }
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t vertex : triangle)
      bounds.Add(FromAbove(mesh.vertices[vertex], mesh.up_axis));
  }
  const Bounds near = bounds.Grown(1);
  for (const MarkSample* sample : {&marks.hits, &marks.misses}) {
    for (const Mark& mark : sample->kept()) {
      for (const Vec2 place : {mark.from, mark.at}) {
        if (near.Holds(place)) bounds.Add(place);
      }
    }
  }
  return bounds.Grown(0.02);
}

struct Tick {
  double value;
  std::string text;
};

// Returns round values between the two given, at least `gap` apart.
std::vector<Tick> Ticks(double one, double other, double gap) {
  const double decade = std::pow(10, std::floor(std::log10(gap)));
  const double step = decade * (gap <= 2 * decade ? 2 : gap <= 5 * decade ? 5 : 10);
  const double first = std::ceil(std::min(one, other) / step);
  const double count = std::floor(std::max(one, other) / step) - first + 1;
  std::vector<Tick> ticks;
  ticks.reserve(count > 0 ? static_cast<size_t>(count) : 0);
  for (int i = 0; i < count; ++i)
    ticks.push_back({(first + i) * step, fmt::format("{:.10g}", (first + i) * step)});
  return ticks;
}

double WidestText(std::span<const Tick> ticks) {
  double widest = 0;
  for (const Tick& tick : ticks) widest = std::max(widest, TextWidth(tick.text));
  return widest;
}

class ChartDrawer {
 public:
  ChartDrawer(const Frame& frame, UpAxis up_axis)
      : frame_(frame),
        up_axis_(up_axis),
        size_{static_cast<double>(frame.width()), static_cast<double>(frame.height())},
        side_ticks_(Ticks(frame.ToPlace({}).y, frame.ToPlace(size_).y,
                          2.5 * kLineHeight / frame.pixels_per_unit())),
        corner_{std::round(kMargin + std::max(WidestText(side_ticks_), kMargin) + 2 * kTickLength),
                kMargin + 2 * kLineHeight},
        legend_(corner_ + Point2{size_.x + 1.5 * kMargin, kSwatchSize / 2}) {}

  void AddMap(std::string title, Image image) {
    AddLabel({{corner_.x, kMargin + kLineHeight / 3}, std::move(title)});
    Add(Box{corner_ - Point2{1, 1}, size_ + Point2{2, 2}, kInk});
    Add(Inset{corner_, std::move(image)});
    AddScales();
  }

  void AddMarks(Kind kind, const Marks& marks) {
    const double count = marks.hits.kept().size() + marks.misses.kept().size();
    const double size =
        std::clamp(std::sqrt(size_.x * size_.y / (count + 1)) / 4, 2.5, kLargestMark);
    size_t outside = 0;
    for (const Mark& mark : marks.hits.kept()) outside += AddMark(mark, true, size) ? 0 : 1;
    for (const Mark& mark : marks.misses.kept()) outside += AddMark(mark, false, size) ? 0 : 1;

    AddLegendText(std::string(KindName(kind)));
    for (const bool is_hit : {true, false}) {
      const MarkSample& sample = is_hit ? marks.hits : marks.misses;
      AddSymbol(legend_ + Point2{kSwatchSize / 2, 0}, is_hit, kLargestMark);
      AddLegendEntry(FormatCount(sample.count()) + (is_hit ? " hit" : " missed"));
      if (sample.count() > std::ssize(sample.kept()))
        AddLegendEntry(fmt::format("({} drawn)", FormatCount(sample.kept().size())));
    }
    if (marks.invalid > 0) AddLegendText(FormatCount(marks.invalid) + " invalid");
    if (outside > 0) AddLegendText(FormatCount(outside) + " off the map");
    legend_.y += kLineHeight;
  }

  void AddHeightLegend(float low, float high) {
    const std::string_view axis = up_axis_ == UpAxis::kY ? "y" : "z";
    if (low == high) return AddLegendText(fmt::format("flat, {} = {}", axis, low));
    AddLegendText(fmt::format("height, {}", axis));
    Image bar(kSwatchSize, kHeightBarLength);
    for (int y = 0; y < bar.height; ++y)
      std::fill_n(&bar.at(0, y), bar.width, HeightColour(1 - y / kHeightBarLength));
    Add(Inset{legend_, std::move(bar)});
    const double per_pixel = (double{high} - low) / kHeightBarLength;
    for (const auto& [value, text] : Ticks(low, high, kLineHeight * per_pixel)) {
      const Point2 at = legend_ + Point2{kSwatchSize, std::round((high - value) / per_pixel)};
      Add(Box{at, {kTickLength, 1}, kInk});
      AddLabel({at + Point2{2 * kTickLength, 0}, text});
    }
    legend_.y += kHeightBarLength + kLineHeight;
  }

  void AddGroupLegend(const ShadedMap& map) {
    AddLegendText("group");
    for (const auto& [name, colour] : map.groups) {
      Add(Box{legend_ - Point2{0, kSwatchSize / 2}, {kSwatchSize, kSwatchSize}, colour});
      AddLegendEntry(name.size() > kMaxLegendBytes
                         ? std::string(TruncateUtf8(name, kMaxLegendBytes)) + "..."
                         : name);
    }
    if (map.other_groups > 0)
      AddLegendText(fmt::format("and {} more", FormatCount(map.other_groups)));
  }

  Picture Finish() && {
    picture_.width = static_cast<int>(extent_.x + kMargin);
    picture_.height = static_cast<int>(std::max(extent_.y, legend_.y - kLineHeight) + kMargin);
    return std::move(picture_);
  }

 private:
  template <typename Drawn>
  void Add(Drawn shape) {
    picture_.shapes.emplace_back(std::move(shape));
  }

  void AddLabel(Label label) {
    const double end = label.at.x + (label.anchor == Anchor::kEnd ? 0 : TextWidth(label.text));
    extent_ = {std::max(extent_.x, end), std::max(extent_.y, label.at.y + kLineHeight / 3)};
    Add(std::move(label));
  }

  void AddLegendText(std::string text, double indent = 0) {
    AddLabel({legend_ + Point2{indent, 0}, std::move(text)});
    legend_.y += kLineHeight;
  }
  void AddLegendEntry(std::string text) { AddLegendText(std::move(text), 1.5 * kSwatchSize); }

  void AddScales() {
    for (const auto& [value, text] : side_ticks_) {
      const Point2 at =
          corner_ + Point2{-kTickLength, std::floor(frame_.ToPixel(Point2{0, value}).y)};
      Add(Box{at, {kTickLength, 1}, kInk});
      AddLabel({at - Point2{kTickLength, 0}, text, Anchor::kEnd});
    }
    AddLabel({corner_ - Point2{2 * kTickLength, 0.75 * kLineHeight},
              up_axis_ == UpAxis::kY ? "z" : "y", Anchor::kEnd});

    const auto ticks_apart = [this](double pixels) {
      return Ticks(frame_.ToPlace({}).x, frame_.ToPlace(size_).x,
                   pixels / frame_.pixels_per_unit());
    };
    const double gap = 2.5 * kLineHeight;
    for (const auto& [value, text] :
         ticks_apart(std::max(gap, WidestText(ticks_apart(gap)) + kMargin))) {
      const Point2 at = corner_ + Point2{std::floor(frame_.ToPixel(Point2{value, 0}).x), size_.y};
      Add(Box{at, {1, kTickLength}, kInk});
      AddLabel({at + Point2{0, 0.75 * kLineHeight}, text, Anchor::kMiddle});
    }
    AddLabel({corner_ + Point2{size_.x, size_.y + 1.6 * kLineHeight}, "x", Anchor::kMiddle});
  }

  // Returns whether any of it is on the map.
  bool AddMark(const Mark& mark, bool is_hit, double size) {
    const Point2 from = frame_.ToPixel(mark.from);
    const Point2 at = frame_.ToPixel(mark.at);
    const auto shown = frame_.Clip(from, at);
    if (!shown) return false;
    if (from != at) {
      const auto end = [&](double fraction) {
        return corner_ + frame_.Clamp(from + (at - from) * fraction);
      };
      Add(Stroke{end((*shown)[0]), end((*shown)[1]), size / 5, is_hit ? kHitColour : kMissColour});
    }
    if (frame_.Shows(at)) AddSymbol(corner_ + at, is_hit, size);
    return true;
  }

  // Draws a disc or a cross, so that colour is not the only difference. A white rim sets it off.
  void AddSymbol(Point2 at, bool is_hit, double size) {
    const double arm = 0.42 * size;
    for (const auto& [rim, colour] :
         {std::pair(size / 3, kPaper), {0, is_hit ? kHitColour : kMissColour}}) {
      if (is_hit) {
        Add(Stroke{at, at, size + rim, colour});
        continue;
      }
      for (const Point2 half : {Point2{arm, arm}, Point2{arm, -arm}})
        Add(Stroke{at - half, at + half, size / 3 + rim, colour});
    }
  }

  const Frame& frame_;
  UpAxis up_axis_;
  Point2 size_;
  std::vector<Tick> side_ticks_;
  // The map's top left.
  Point2 corner_;
  // Where the legend's next line goes.
  Point2 legend_;
  Point2 extent_;
  Picture picture_;
};

}  // namespace

StatusOr<Chart> DrawChart(const Arguments& arguments, const Mesh& mesh, const Marks& marks) {
  const PlotOptions& options = arguments.plot;
  const Bounds bounds = FindBounds(options, mesh, marks);
  const Frame frame(bounds.low, bounds.high, mesh.up_axis, options.size);
  StatusOr<ShadedMap> map = ShadeMap(mesh, frame, arguments.query.filter, options);
  TRIHIT_RETURN_IF_ERROR(map.status());

  std::string title =
      fmt::format("{}: {}, {} up", arguments.mesh, Counted(mesh.triangles.size(), "triangle"),
                  AxisName(mesh.up_axis));
  if (options.below != kUnlimited) title += fmt::format(", cut at {}", options.below);
  ChartDrawer drawer(frame, mesh.up_axis);
  drawer.AddMap(std::move(title), std::move(map->image));
  if (arguments.kind) drawer.AddMarks(*arguments.kind, marks);
  if (const auto heights = map->heights) drawer.AddHeightLegend((*heights)[0], (*heights)[1]);
  if (!map->groups.empty()) drawer.AddGroupLegend(*map);
  return Chart{std::move(drawer).Finish(), map->is_empty};
}

}  // namespace trihit::cli
