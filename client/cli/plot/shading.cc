#include "client/cli/plot/shading.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "client/cli/plot/top_view.h"
#include "proto/base/errors.h"
#include "proto/model/filtering.h"
#include "proto/model/mesh_validation.h"

namespace trihit::cli {
namespace {

// The colours are muted, so that hits and misses stand out. Higher is lighter, which also works in
// a grey print.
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

// Maps up to this size get 2 x 2 samples a pixel. Larger ones get one, which bounds the memory.
constexpr int kLargestSmoothed = 2048;

// A triangle that covers fewer samples than this gets no outline, which would hide it.
constexpr double kSmallestOutlined = 60;
// A rise of this many times the run is a ledge.
constexpr double kLedgeSlope = 4;

std::optional<std::array<float, 2>> HeightRange(std::span<const Fragment> fragments) {
  std::array<float, 2> range = {kUnlimited, -kUnlimited};
  for (const Fragment& fragment : fragments) {
    if (fragment.is_surface())
      range = {std::min(range[0], fragment.height), std::max(range[1], fragment.height)};
  }
  return range[0] <= range[1] ? std::optional(range) : std::nullopt;
}

// Returns each group's colour, and names the largest in `map`.
std::vector<Colour> ColourGroups(const Mesh& mesh, std::span<const Fragment> fragments,
                                 ShadedMap& map) {
  std::vector<size_t> areas(std::max<size_t>(mesh.group_names.size(), 1));
  // Meshes of a scene may have groups of one name. The first of those stands for them all.
  std::vector<size_t> first_of(areas.size());
  std::map<std::string_view, size_t> first_by_name;
  for (size_t group = 0; group < mesh.group_names.size(); ++group)
    first_of[group] = first_by_name.emplace(mesh.group_names[group], group).first->second;
  for (const Fragment& fragment : fragments) {
    if (fragment.is_surface()) ++areas[first_of[GroupOf(mesh, fragment.triangle)]];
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
  for (size_t group = 0; group < colours.size(); ++group) colours[group] = colours[first_of[group]];
  return colours;
}

class Shader {
 public:
  Shader(const Mesh& mesh, const Frame& frame, std::span<const Fragment> fragments, Shade shade,
         ShadedMap& map)
      : mesh_(mesh), frame_(frame), fragments_(fragments) {
    if (shade == Shade::kGroup) {
      group_colours_ = ColourGroups(mesh, fragments, map);
    } else {
      map.heights = HeightRange(fragments);
      heights_ = map.heights.value_or(heights_);
    }
  }

  Colour At(int column, int row) {
    const Fragment& fragment = FragmentAt(column, row);
    if (fragment.side == Side::kNothing) return kBackground;
    if (fragment.triangle != lit_triangle_) Light(fragment.triangle);
    double line = fragment.side == Side::kWall ? 0.8 : 0;
    for (const Fragment& beside : {FragmentAt(column - 1, row), FragmentAt(column + 1, row),
                                   FragmentAt(column, row - 1), FragmentAt(column, row + 1)}) {
      line = std::max(line, LineBetween(fragment, beside));
    }
    return Mix(Paint(fragment), kInk, shadow_ + (1 - shadow_) * line);
  }

 private:
  const Fragment& FragmentAt(int column, int row) const {
    return fragments_[std::clamp(row, 0, frame_.height() - 1) * frame_.width() +
                      std::clamp(column, 0, frame_.width() - 1)];
  }

  Colour Paint(const Fragment& fragment) const {
    if (!group_colours_.empty()) return group_colours_[GroupOf(mesh_, fragment.triangle)];
    const auto [low, high] = heights_;
    return HeightColour(low < high ? (double{fragment.height} - low) / (double{high} - low) : 0.5);
  }

  // Returns how dark an edge line is at `fragment`, from 0 to 1.
  double LineBetween(const Fragment& fragment, const Fragment& beside) const {
    if (beside.side == Side::kNothing) return 0.7;
    if (beside.triangle == fragment.triangle) return 0;
    if (std::abs(fragment.height - beside.height) * frame_.pixels_per_unit() > kLedgeSlope)
      return 0.55;
    return is_outlined_ && fragment.triangle < beside.triangle ? 0.2 : 0;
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
  std::span<const Fragment> fragments_;
  std::vector<Colour> group_colours_;
  std::array<float, 2> heights_ = {};

  uint32_t lit_triangle_ = UINT32_MAX;
  double shadow_ = 0;
  bool is_outlined_ = false;
};

}  // namespace

Colour HeightColour(double fraction) {
  const double at = std::clamp(fraction, 0.0, 1.0) * (kHeightColours.size() - 1);
  const size_t below = std::min(static_cast<size_t>(at), kHeightColours.size() - 2);
  return Mix(kHeightColours[below], kHeightColours[below + 1], at - below);
}

StatusOr<ShadedMap> ShadeMap(const Mesh& mesh, const Frame& frame, const Filter& filter,
                             const PlotOptions& options) {
  const bool smooths = options.size <= kLargestSmoothed;
  const Frame fine = frame.Finer(smooths ? 2 : 1);
  const StatusOr<std::vector<Fragment>> fragments =
      LookFromAbove(mesh, fine, filter, options.below);
  TRIHIT_RETURN_IF_ERROR(fragments.status());
  ShadedMap map = {.image = Image(frame.width(), frame.height())};
  map.is_empty = std::ranges::all_of(
      *fragments, [](const Fragment& fragment) { return fragment.side == Side::kNothing; });
  Shader shader(mesh, fine, *fragments, options.shade, map);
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
