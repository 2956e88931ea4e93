#include "client/cli/plot/chart.h"

#include <fmt/format.h>

#include <algorithm>

#include "client/cli/output/mesh_report.h"
#include "client/cli/plot/draw_marks.h"
#include "client/cli/plot/rasterize.h"
#include "client/cli/plot/shading.h"
#include "client/common/quantities.h"
#include "proto/base/ascii.h"
#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/codec/durable_file.h"

namespace trihit::cli {
namespace {

constexpr double kMargin = 16;
constexpr double kTickLength = 6;
constexpr double kHeightBarLength = 200;
constexpr size_t kMaxLegendBytes = 32;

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
      for (const Vec2 place : {mark.from, mark.at, mark.wanted}) {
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
        legend_(corner_ + Point2{size_.x + 1.5 * kMargin, kSwatchSize / 2}, picture_) {}

  void AddMap(std::string title, Image image) {
    Add(Label{{corner_.x, kMargin + kLineHeight / 3}, std::move(title)});
    Add(Box{corner_ - Point2{1, 1}, size_ + Point2{2, 2}, kInk});
    Add(Inset{corner_, std::move(image)});
    AddScales();
  }

  void AddMarks(Kind kind, const Marks& marks) {
    DrawMarks(kind, marks, frame_, corner_, legend_, picture_);
  }

  void AddPins(std::span<const Pin> pins) { DrawPins(pins, frame_, corner_, legend_, picture_); }

  void AddHeightLegend(float low, float high) {
    const std::string_view axis = up_axis_ == UpAxis::kY ? "y" : "z";
    if (low == high) return legend_.AddText(fmt::format("flat, {} = {}", axis, low));
    legend_.AddText(fmt::format("height, {}", axis));
    Image bar(kSwatchSize, kHeightBarLength);
    for (int y = 0; y < bar.height; ++y)
      std::fill_n(&bar.at(0, y), bar.width, HeightColour(1 - y / kHeightBarLength));
    Add(Inset{legend_.next(), std::move(bar)});
    const double per_pixel = (double{high} - low) / kHeightBarLength;
    for (const auto& [value, text] : Ticks(low, high, kLineHeight * per_pixel)) {
      const Point2 at =
          legend_.next() + Point2{kSwatchSize, std::round((high - value) / per_pixel)};
      Add(Box{at, {kTickLength, 1}, kInk});
      Add(Label{at + Point2{2 * kTickLength, 0}, text});
    }
    legend_.Skip(kHeightBarLength + kLineHeight);
  }

  void AddGroupLegend(const ShadedMap& map) {
    legend_.AddText("group");
    for (const auto& [name, colour] : map.groups) {
      legend_.AddColour(colour, name.size() > kMaxLegendBytes
                                    ? std::string(TruncateUtf8(name, kMaxLegendBytes)) + "..."
                                    : name);
    }
    if (map.other_groups > 0)
      legend_.AddText(fmt::format("and {} more", FormatCount(map.other_groups)));
  }

  Picture Finish() && {
    // Labels are the outermost shapes.
    Point2 extent = {0, legend_.next().y - kLineHeight};
    for (const Shape& shape : picture_.shapes) {
      const auto* label = std::get_if<Label>(&shape);
      if (label == nullptr) continue;
      const double end = label->at.x + (label->anchor == Anchor::kEnd ? 0 : TextWidth(label->text));
      extent = {std::max(extent.x, end), std::max(extent.y, label->at.y + kLineHeight / 3)};
    }
    picture_.width = static_cast<int>(extent.x + kMargin);
    picture_.height = static_cast<int>(extent.y + kMargin);
    return std::move(picture_);
  }

 private:
  template <typename Drawn>
  void Add(Drawn shape) {
    picture_.shapes.emplace_back(std::move(shape));
  }

  void AddScales() {
    for (const auto& [value, text] : side_ticks_) {
      const Point2 at =
          corner_ + Point2{-kTickLength, std::floor(frame_.ToPixel(Point2{0, value}).y)};
      Add(Box{at, {kTickLength, 1}, kInk});
      Add(Label{at - Point2{kTickLength, 0}, text, Anchor::kEnd});
    }
    Add(Label{corner_ - Point2{2 * kTickLength, 0.75 * kLineHeight},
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
      Add(Label{at + Point2{0, 0.75 * kLineHeight}, text, Anchor::kMiddle});
    }
    Add(Label{corner_ + Point2{size_.x, size_.y + 1.6 * kLineHeight}, "x", Anchor::kMiddle});
  }

  const Frame& frame_;
  UpAxis up_axis_;
  Point2 size_;
  std::vector<Tick> side_ticks_;
  // The map's top left.
  Point2 corner_;
  Picture picture_;
  Legend legend_;
};

}  // namespace

StatusOr<Chart> DrawChart(const Arguments& arguments, const Mesh& mesh, const Marks& marks) {
  const PlotOptions& options = arguments.plot;
  const Bounds bounds = FindBounds(options, mesh, marks);
  const Frame frame(bounds.low, bounds.high, mesh.up_axis, options.size);
  StatusOr<ShadedMap> map = ShadeMap(mesh, frame, arguments.query.filter, options);
  TRIHIT_RETURN_IF_ERROR(map.status());

  std::string title =
      fmt::format("{}: {}, {} up", arguments.subject(), Counted(mesh.triangles.size(), "triangle"),
                  AxisName(mesh.up_axis));
  if (options.below != kUnlimited) title += fmt::format(", cut at {}", options.below);
  ChartDrawer drawer(frame, mesh.up_axis);
  drawer.AddMap(std::move(title), std::move(map->image));
  if (arguments.kind) drawer.AddMarks(*arguments.kind, marks);
  if (!marks.pins.empty()) drawer.AddPins(marks.pins);
  if (const auto heights = map->heights) drawer.AddHeightLegend((*heights)[0], (*heights)[1]);
  if (!map->groups.empty()) drawer.AddGroupLegend(*map);
  return Chart{std::move(drawer).Finish(), map->is_empty};
}

Status WritePicture(const std::filesystem::path& path, const Picture& picture) {
  const std::string bytes = ToLower(path.extension().string()) == ".svg"
                                ? EncodeSvg(picture)
                                : EncodePng(Rasterize(picture));
  return ReplaceFile(
      path, [&](const ByteSink& sink) { return sink(bytes); }, Disk::Real());
}

}  // namespace trihit::cli
