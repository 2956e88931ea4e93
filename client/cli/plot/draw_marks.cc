#include "client/cli/plot/draw_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "client/cli/plot/rasterize.h"
#include "client/common/quantities.h"

namespace trihit::cli {
namespace {

// The size of a symbol, in pixels. The more marks there are, the smaller they get.
constexpr double kLargestMark = 9;
constexpr double kSmallestMark = 2.5;

// Cairo's coordinates end at 2^23 pixels, so a larger outline than this is not drawn.
constexpr double kLargestOutline = 1e5;

constexpr Colour kHitColour = {0, 122, 61};
constexpr Colour kMissColour = {222, 30, 38};
constexpr Colour kTouchColour = {255, 196, 0};
constexpr Colour kCutOffColour = {84, 88, 98};
// These are in the order of kContactNames.
constexpr auto kContactColours =
    std::to_array<Colour>({{226, 112, 0}, {160, 32, 200}, {0, 64, 224}, kMissColour, {92, 48, 16}});
static_assert(kContactColours.size() == kContactNames.size());

// Outcomes differ in shape as well as in colour, for those who cannot tell green from red.
enum class Symbol { kDisc, kCross, kChevron };

class MarkDrawer {
 public:
  MarkDrawer(Kind kind, const Marks& marks, const Frame& frame, Point2 corner, Picture& picture)
      : kind_(kind), marks_(marks), frame_(frame), corner_(corner), shapes_(picture.shapes) {
    for (const bool is_hit : {true, false}) {
      for (const Mark& mark : (is_hit ? marks.hits : marks.misses).kept()) {
        if (IsInView(mark)) {
          in_view_.push_back({mark, is_hit, ColourOf(mark, is_hit)});
        } else {
          ++off_the_map_;
        }
      }
    }
    const double count = in_view_.size() + (marks.footprint ? 0 : off_the_map_);
    const double area = frame.width() * frame.height();
    size_ = std::clamp(std::sqrt(area / (count + 1)) / 4, kSmallestMark, kLargestMark);
  }

  void DrawPointsAndRays() {
    for (const auto& [mark, is_hit, colour] : in_view_) {
      AddLine(mark.from, mark.at, {.width = size_ / 5, .colour = colour});
      AddOnMap(mark.at, SymbolOf(is_hit), size_, colour);
    }
  }

  // Each part of every path is drawn before the next part, so that no line covers a symbol.
  void DrawPaths() {
    if (is_detailed()) {
      for (const auto& [mark, is_hit, colour] : in_view_) {
        AddCutOff(mark);
        AddOutline(mark.at, *marks_.footprint, colour);
      }
    }
    for (const auto& [mark, is_hit, colour] : in_view_) {
      AddLine(mark.from, mark.at, {.width = size_ / 4, .colour = colour});
    }
    for (const auto& [mark, is_hit, colour] : in_view_) {
      AddOnMap(mark.at, SymbolOf(is_hit), kPathSymbol * size_, colour);
      if (mark.touch && is_detailed() && frame_.Shows(frame_.ToPixel(*mark.touch)))
        AddTouch(corner_ + frame_.ToPixel(*mark.touch), size_);
    }
  }

  void Explain(Legend& legend) {
    legend.AddText(std::string(KindName(kind_)));
    for (const bool is_hit : {true, false}) {
      const MarkSample& sample = is_hit ? marks_.hits : marks_.misses;
      AddSymbol(legend.AddEntry(Tally(sample.count(), OutcomeWord(kind_, is_hit))),
                SymbolOf(is_hit), kLargestMark, kind_ == Kind::kMove ? kInk : ColourOf({}, is_hit));
      if (sample.count() > std::ssize(sample.kept()))
        legend.AddEntry(fmt::format("({} drawn)", FormatCount(sample.kept().size())));
    }
    if (marks_.invalid > 0) legend.AddText(Tally(marks_.invalid, "invalid"));
    if (off_the_map_ > 0) legend.AddText(Tally(off_the_map_, "off the map"));
    if (marks_.footprint) ExplainPaths(legend);
    if (kind_ == Kind::kMove) ExplainContacts(legend);
    legend.Skip(kLineHeight);
  }

 private:
  struct Shown {
    const Mark& mark;
    bool is_hit;
    Colour colour;
  };

  // The symbol at the end of a path is a little smaller, to leave its outline clear.
  static constexpr double kPathSymbol = 0.75;

  static std::string Tally(int64_t count, std::string_view what) {
    return fmt::format("{} {}", FormatCount(count), what);
  }

  bool is_detailed() const { return in_view_.size() <= kMaxDetailedPaths; }

  Symbol SymbolOf(bool is_hit) const {
    return is_hit ? Symbol::kDisc : kind_ == Kind::kMove ? Symbol::kChevron : Symbol::kCross;
  }

  // A move has the colour of its highest contact bit, since the higher ones are rarer.
  Colour ColourOf(const Mark& mark, bool is_hit) const {
    if (kind_ != Kind::kMove) return is_hit ? kHitColour : kMissColour;
    const size_t bits = std::bit_width(mark.contacts % (1U << kContactColours.size()));
    return bits == 0 ? kHitColour : kContactColours[bits - 1];
  }

  // How far a shape's outline extends from its centre, in pixels.
  double ExtentOf(const Footprint& shape) const {
    return (shape.radius + Point2{shape.half_axis.x, shape.half_axis.y}.length()) *
           frame_.pixels_per_unit();
  }

  bool IsWithin(Vec2 place, double pixels_from_map) const {
    const Point2 at = frame_.ToPixel(place);
    return (at - frame_.Clamp(at)).length() <= pixels_from_map;
  }

  bool IsInView(const Mark& mark) const {
    const Point2 at = frame_.ToPixel(mark.at);
    return frame_.Clip(frame_.ToPixel(mark.from), at) ||
           frame_.Clip(at, frame_.ToPixel(mark.wanted)) ||
           (marks_.footprint && IsWithin(mark.at, ExtentOf(*marks_.footprint)));
  }

  // Draws the part of a line that is on the map. `stroke` gives its style.
  void AddLine(Vec2 start, Vec2 end, Stroke stroke) {
    const Point2 from = frame_.ToPixel(start);
    const Point2 to = frame_.ToPixel(end);
    const auto shown = frame_.Clip(from, to);
    if (!shown || from == to) return;
    stroke.from = corner_ + frame_.Clamp(from + (to - from) * (*shown)[0]);
    stroke.to = corner_ + frame_.Clamp(from + (to - from) * (*shown)[1]);
    shapes_.emplace_back(stroke);
  }

  void AddCutOff(const Mark& mark) {
    const Point2 wanted = frame_.ToPixel(mark.wanted);
    if ((wanted - frame_.ToPixel(mark.at)).length() < 1) return;
    AddLine(mark.at, mark.wanted, {.width = size_ / 8, .colour = kCutOffColour, .dashed = true});
    if (frame_.Shows(wanted)) AddWantedEnd(corner_ + wanted, size_);
  }

  void AddOutline(Vec2 centre, const Footprint& shape, Colour colour) {
    if (ExtentOf(shape) > kLargestOutline || !IsWithin(centre, ExtentOf(shape))) return;
    const double scale = frame_.pixels_per_unit();
    const Point2 at = corner_ + frame_.ToPixel(centre);
    const Point2 half = Point2{shape.half_axis.x, frame_.downward() * shape.half_axis.y} * scale;
    const Box map = {corner_, {1.0 * frame_.width(), 1.0 * frame_.height()}};
    shapes_.emplace_back(
        Outline{at - half, at + half, shape.radius * scale, size_ / 7, colour, map});
  }

  void AddOnMap(Vec2 place, Symbol symbol, double size, Colour colour) {
    const Point2 at = frame_.ToPixel(place);
    if (frame_.Shows(at)) AddSymbol(corner_ + at, symbol, size, colour);
  }

  // A rim sets the symbol off from the map.
  void AddSymbol(Point2 at, Symbol symbol, double size, Colour fill, Colour rim = kPaper) {
    const double arm = 0.42 * size;
    for (const auto& [extra, colour] : {std::pair(size / 3, rim), {0, fill}}) {
      if (symbol == Symbol::kDisc) {
        shapes_.emplace_back(Stroke{at, at, size + extra, colour});
        continue;
      }
      for (const double side : {arm, -arm}) {
        const Point2 top = {symbol == Symbol::kCross ? -side : 0, -arm};
        shapes_.emplace_back(Stroke{at + top, at + Point2{side, arm}, size / 3 + extra, colour});
      }
    }
  }

  void AddTouch(Point2 at, double size) {
    AddSymbol(at, Symbol::kDisc, size / 2, kTouchColour, kInk);
  }
  void AddWantedEnd(Point2 at, double size) {
    AddSymbol(at, Symbol::kDisc, size / 2, kPaper, kCutOffColour);
  }

  void ExplainPaths(Legend& legend) {
    const Point2 half = {kSwatchSize / 2, 0};
    Point2 at = legend.AddEntry("travelled");
    shapes_.emplace_back(Stroke{at - half, at + half, kLargestMark / 4, kInk});
    if (!is_detailed()) return legend.AddText("(--region shows more)");
    at = legend.AddEntry("cut off");
    shapes_.emplace_back(Stroke{at - half, at + half, kLargestMark / 8, kCutOffColour, true});
    AddWantedEnd(legend.AddEntry("wanted end"), kLargestMark);
    at = legend.AddEntry("shape where it stops");
    const Point2 swatch = {kSwatchSize, kSwatchSize};
    shapes_.emplace_back(
        Outline{at, at, 0.4 * kSwatchSize, kLargestMark / 7, kInk, {at - swatch * 0.5, swatch}});
    if (kind_ == Kind::kSweep) AddTouch(legend.AddEntry("contact point"), kLargestMark);
  }

  void ExplainContacts(Legend& legend) const {
    legend.Skip(kLineHeight);
    legend.AddText("contacts");
    if (marks_.without_contact > 0)
      legend.AddColour(kHitColour, Tally(marks_.without_contact, "with none"));
    for (size_t i = 0; i < kContactNames.size(); ++i) {
      if (const int64_t count = marks_.contact_counts[i]; count > 0)
        legend.AddColour(kContactColours[i], Tally(count, kContactNames[i].second));
    }
  }

  Kind kind_;
  const Marks& marks_;
  const Frame& frame_;
  Point2 corner_;
  std::vector<Shape>& shapes_;
  std::vector<Shown> in_view_;
  int64_t off_the_map_ = 0;
  double size_ = kLargestMark;
};

}  // namespace

void DrawMarks(Kind kind, const Marks& marks, const Frame& frame, Point2 corner, Legend& legend,
               Picture& picture) {
  MarkDrawer drawer(kind, marks, frame, corner, picture);
  if (marks.footprint) {
    drawer.DrawPaths();
  } else {
    drawer.DrawPointsAndRays();
  }
  drawer.Explain(legend);
}

void DrawPins(std::span<const Pin> pins, const Frame& frame, Point2 corner, Legend& legend,
              Picture& picture) {
  // Later pins get no number, since the numbers would hide the map.
  constexpr size_t kMaxNumbered = 20;
  const auto add_disc = [&](Point2 at, const Pin& pin) {
    picture.shapes.emplace_back(Stroke{at, at, 1.5 * kLargestMark, kPaper});
    picture.shapes.emplace_back(
        Stroke{at, at, kLargestMark, pin.is_fault ? kMissColour : kCutOffColour});
  };
  // The worst are drawn last, over the others.
  for (size_t i = pins.size(); i-- > 0;) {
    if (!frame.Shows(frame.ToPixel(pins[i].at))) continue;
    const Point2 at = corner + frame.ToPixel(pins[i].at);
    add_disc(at, pins[i]);
    if (i >= kMaxNumbered) continue;
    const Point2 tag = at + Point2{kLargestMark, -kLargestMark};
    const std::string number = std::to_string(i + 1);
    picture.shapes.emplace_back(
        Box{tag - Point2{2, kFontSize / 2}, {TextWidth(number) + 4, kFontSize}, kPaper});
    picture.shapes.emplace_back(Label{tag, number});
  }
  for (size_t i = 0; i < std::min(pins.size(), kMaxNumbered); ++i) {
    add_disc(legend.AddEntry(
                 fmt::format("{} {}{}", i + 1, pins[i].kind, pins[i].is_fault ? "" : " (note)")),
             pins[i]);
  }
  legend.Skip(kLineHeight);
}

}  // namespace trihit::cli
