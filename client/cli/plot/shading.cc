#include "client/cli/plot/shading.h"

#include <algorithm>
#include <numeric>

#include "client/cli/commands/mesh_summary.h"
#include "client/cli/plot/top_view.h"
#include "proto/base/errors.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_validation.h"

namespace trihit::cli {
namespace {

// All are muted, so that hits and misses stand out. Heights grow lighter, and so survive grey
// print.
constexpr Colour kBackground = {243, 244, 246};
constexpr auto kHeightColours = std::to_array<Colour>(
    {{116, 140, 188}, {140, 182, 202}, {178, 206, 190}, {224, 216, 176}, {252, 232, 196}});
constexpr auto kGroupColours = std::to_array<Colour>({{176, 200, 224},
                                                      {240, 200, 140},
                                                      {168, 204, 160},
                                                      {204, 168, 208},
                                                      {232, 224, 140},
                                                      {128, 196, 196},
                                                      {228, 168, 160},
                                                      {160, 160, 216},
                                                      {192, 164, 128},
                                                      {200, 200, 200},
                                                      {104, 144, 192},
                                                      {216, 148, 84},
                                                      {112, 156, 116},
                                                      {160, 116, 164},
                                                      {168, 164, 88},
                                                      {132, 132, 140}});

// A larger map gets one sight to a pixel, which bounds the memory.
constexpr int kLargestSmoothed = 2048;

// Smaller triangles, in sights, would be all outline.
constexpr double kSmallestOutlined = 60;
// A rise of this many times the run is a ledge.
constexpr double kLedgeSlope = 4;

std::optional<std::array<float, 2>> HeightRange(std::span<const Sight> sights) {
  std::array<float, 2> range = {kUnlimited, -kUnlimited};
  for (const Sight& sight : sights) {
    if (sight.is_surface())
      range = {std::min(range[0], sight.height), std::max(range[1], sight.height)};
  }
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

// Returns each group's colour, and names the largest in `map`.
std::vector<Colour> ColourGroups(const Mesh& mesh, std::span<const Sight> sights, ShadedMap& map) {
  std::vector<size_t> areas(std::max<size_t>(mesh.group_names.size(), 1));
  for (const Sight& sight : sights) {
    if (sight.is_surface()) ++areas[GroupOf(mesh, sight.triangle)];
  }
  std::vector<size_t> order(areas.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t group) { return areas[group]; });
  std::vector<Colour> colours(areas.size(), kBackground);
  for (size_t rank = 0; rank < order.size() && areas[order[rank]] > 0; ++rank) {
    const size_t group = order[rank];
    colours[group] = kGroupColours[rank % kGroupColours.size()];
    if (rank >= kGroupColours.size()) {
      ++map.other_groups;
    } else {
      map.groups.push_back(
          {mesh.groups.empty() ? std::string(kDefaultGroupName) : mesh.group_names[group],
           colours[group]});
    }
  }
  return colours;
}

class Shader {
 public:
  Shader(const Mesh& mesh, const Frame& frame, std::span<const Sight> sights, Shade shade,
         ShadedMap& map)
      : mesh_(mesh), frame_(frame), sights_(sights) {
    if (shade == Shade::kGroup) {
      group_colours_ = ColourGroups(mesh, sights, map);
    } else {
      map.heights = HeightRange(sights);
      heights_ = map.heights.value_or(heights_);
    }
  }

  Colour At(int column, int row) {
    const Sight& sight = SightAt(column, row);
    if (sight.side == Side::kNothing) return kBackground;
    if (sight.triangle != lit_triangle_) Light(sight.triangle);
    double line = sight.side == Side::kWall ? 0.8 : 0;
    for (const Sight& beside : {SightAt(column - 1, row), SightAt(column + 1, row),
                                SightAt(column, row - 1), SightAt(column, row + 1)}) {
      line = std::max(line, LineBetween(sight, beside));
    }
    return Mix(Paint(sight), kInk, shadow_ + (1 - shadow_) * line);
  }

 private:
  const Sight& SightAt(int column, int row) const {
    return sights_[std::clamp(row, 0, frame_.height() - 1) * frame_.width() +
                   std::clamp(column, 0, frame_.width() - 1)];
  }

  Colour Paint(const Sight& sight) const {
    if (!group_colours_.empty()) return group_colours_[GroupOf(mesh_, sight.triangle)];
    const auto [low, high] = heights_;
    return HeightColour(low < high ? (double{sight.height} - low) / (double{high} - low) : 0.5);
  }

  // How dark a line to draw on `sight`, from 0 to 1.
  double LineBetween(const Sight& sight, const Sight& beside) const {
    if (beside.side == Side::kNothing) return 0.7;
    if (beside.triangle == sight.triangle) return 0;
    if (std::abs(sight.height - beside.height) * frame_.pixels_per_unit() > kLedgeSlope)
      return 0.55;
    return is_outlined_ && sight.triangle < beside.triangle ? 0.2 : 0;
  }

  // The light comes from the page's top left. A level surface keeps the legend's colour.
  void Light(uint32_t triangle) {
    lit_triangle_ = triangle;
    const auto [x, y, z] = AreaVector(mesh_, mesh_.triangles[triangle]);
    const double up = mesh_.up_axis == UpAxis::kY ? y : z;
    const double down_page = frame_.downward() * (mesh_.up_axis == UpAxis::kY ? z : y);
    const double facing = (up - 0.4 * (x + down_page)) / std::copysign(std::hypot(x, y, z), up);
    shadow_ = 0.45 * std::clamp(1 - facing, 0.0, 1.0);
    is_outlined_ =
        std::abs(up) / 2 * frame_.pixels_per_unit() * frame_.pixels_per_unit() >= kSmallestOutlined;
  }

  const Mesh& mesh_;
  const Frame& frame_;
  std::span<const Sight> sights_;
  std::vector<Colour> group_colours_;
  std::array<float, 2> heights_ = {};

  uint32_t lit_triangle_ = UINT32_MAX;
  double shadow_ = 0;
  bool is_outlined_ = false;
};

}  // namespace

Colour HeightColour(double share) {
  const double at = std::clamp(share, 0.0, 1.0) * (kHeightColours.size() - 1);
  const size_t below = std::min(static_cast<size_t>(at), kHeightColours.size() - 2);
  return Mix(kHeightColours[below], kHeightColours[below + 1], at - below);
}

StatusOr<ShadedMap> ShadeMap(const Mesh& mesh, const Frame& frame, const Filter& filter,
                             const PlotOptions& options) {
  const bool smooths = options.size <= kLargestSmoothed;
  const Frame fine = frame.Finer(smooths ? 2 : 1);
  const StatusOr<std::vector<Sight>> sights = LookFromAbove(mesh, fine, filter, options.below);
  TRIHIT_RETURN_IF_ERROR(sights.status());
  ShadedMap map = {.image = Image(frame.width(), frame.height())};
  map.is_empty =
      std::ranges::all_of(*sights, [](const Sight& sight) { return sight.side == Side::kNothing; });
  Shader shader(mesh, fine, *sights, options.shade, map);
  const auto pair = [&](int x, int y) { return Mix(shader.At(x, y), shader.At(x + 1, y), 0.5); };
  for (int y = 0; y < frame.height(); ++y) {
    for (int x = 0; x < frame.width(); ++x) {
      map.image.at(x, y) =
          smooths ? Mix(pair(2 * x, 2 * y), pair(2 * x, 2 * y + 1), 0.5) : shader.At(x, y);
    }
  }
  return map;
}

}  // namespace trihit::cli
