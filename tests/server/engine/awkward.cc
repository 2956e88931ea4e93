#include "tests/server/engine/awkward.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "proto/model/query_kind.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

Vec3 Blend(const Vec3& a, const Vec3& b, double share) {
  const auto mix = [share](double from, double to) {
    return static_cast<float>(std::clamp(from + (to - from) * share, -1e9, 1e9));
  };
  return {mix(a.x, b.x), mix(a.y, b.y), mix(a.z, b.z)};
}

Mesh Soup(int count, const std::function<std::array<Vec3, 3>()>& make) {
  Mesh mesh;
  for (int i = 0; i < count; ++i) {
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    for (const Vec3& corner : make()) mesh.vertices.push_back(corner);
    mesh.triangles.push_back({first, first + 1, first + 2});
  }
  return mesh;
}

Mesh Groups(const Mesh& a, const Mesh& b, const Mesh& c) {
  Mesh mesh;
  AddGroup(mesh, a, "a");
  AddGroup(mesh, b, "b");
  AddGroup(mesh, c, "c");
  return mesh;
}

Mesh Landscape(Random& random) {
  // One draw to a statement: compilers differ in the order of arguments.
  const Mesh boulder = Boulder(5, random.Below(1000));
  return Groups(Transformed(Terrain(8, random.Below(1000)), 0.5F, -1), boulder,
                Box({0, 0, 0}, {2, 1, 1}));
}

// Whole coordinates: shared planes, walls, collinear corners and overlapping solids.
Mesh Lattice(Random& random) {
  const auto point = [&] {
    const auto whole = [&] { return static_cast<float>(random.Below(5)); };
    return Vec3{whole(), whole(), whole()};
  };
  Mesh boxes;
  // Some come out flat, or inside out.
  for (int i = 0; i < 5; ++i) {
    const Vec3 low = point();
    AddGroup(boxes, Box(low, point()), "");
  }
  return Groups(Soup(80,
                     [&] {
                       return std::array{point(), point(), point()};
                     }),
                boxes, Box({1, 1, 1}, {3, 2, 4}));
}

Mesh Slivers(Random& random) {
  const auto thin = [&] {
    const Vec3 a = random.Around({}, 100), b = random.Around({}, 100);
    const Vec3 between = Blend(a, b, random.Between(0, 1));
    return std::array{a, b, random.Around(between, std::pow(10, random.Between(-8, -2)))};
  };
  const auto hair = [&] {
    const Vec3 a = random.Around({}, 100);
    return std::array{a, Vec3{-2 * a.x, -2 * a.y, -2 * a.z},
                      random.Around({}, std::pow(10, random.Between(-30, -6)))};
  };
  const Mesh first = Soup(60, thin);
  return Groups(first, Soup(60, hair), Box({-1e-20F, -50, -50}, {1e-20F, 50, 50}));
}

Mesh EveryScale(Random& random) {
  const auto point = [&] { return random.Around({}, std::pow(10, random.Between(-40, 8.9))); };
  return Groups(Soup(90,
                     [&] {
                       return std::array{point(), point(), point()};
                     }),
                Transformed(Boulder(3), 1e-3F, 0), Transformed(Boulder(3), 5e8F, 0));
}

// More triangles in one cell than the grid keeps.
Mesh Crowded(Random& random) {
  const Mesh huge = Soup(1, [&] {
    return std::array{Vec3{-9e8F, 0, -9e8F}, Vec3{0, 0, 9e8F}, Vec3{9e8F, 0, -9e8F}};
  });
  return Groups(Transformed(Boulder(12, random.Below(1000)), 1, 5), huge,
                Box({4, 4, 4}, {5, 5, 5}));
}

const std::map<std::string, std::function<Mesh(Random&)>>& Makers() {
  const auto landscape = [](float scale, float offset) {
    return [=](Random& random) { return Transformed(Landscape(random), scale, offset); };
  };
  static const std::map<std::string, std::function<Mesh(Random&)>> kMakers = {
      {"Landscape", Landscape},
      {"FarFromOrigin", landscape(1, 1e5F)},
      {"AtFloatResolution", landscape(4, 1.6e7F)},
      {"Huge", landscape(2e8F, 0)},
      {"Tiny", landscape(1e-20F, 0)},
      {"Denormal", landscape(1e-42F, 0)},
      {"Lattice", Lattice},
      {"Slivers", Slivers},
      {"EveryScale", EveryScale},
      {"Crowded", Crowded}};
  return kMakers;
}

Vec3 AwkwardPoint(const Mesh& mesh, size_t style, float reach, Random& random) {
  const Triangle& triangle = mesh.triangles[random.Below(mesh.triangles.size())];
  const uint32_t first = random.Below(3);
  const auto corner = [&](uint32_t i) { return mesh.vertices[triangle[(first + i) % 3]]; };
  const Vec3 on_edge = Blend(corner(0), corner(1), style == 1 ? 0.5 : random.Between(0, 1));
  const Vec3 on_face = Blend(on_edge, corner(2), random.Between(0, 1));
  const auto nudge = [&](float value) {
    return std::nextafter(value, random.Below(2) == 0 ? -1e9F : 1e9F);
  };
  switch (style) {
    case 0:
      return corner(0);
    case 1:
    case 2:
      return on_edge;
    case 3:
      return {nudge(on_edge.x), nudge(on_edge.y), nudge(on_edge.z)};
    case 4:
      return on_face;
    case 5:
      return {corner(0).x, corner(0).y + reach, corner(0).z};
    case 6:
      return random.Around(on_face, 2 * reach);
    default:
      const double share = 0.25 * random.Below(8);
      return Blend(on_face, mesh.vertices[random.Below(mesh.vertices.size())], share);
  }
}

}  // namespace

std::vector<std::string> AwkwardMeshNames() {
  std::vector<std::string> names;
  for (const auto& [name, maker] : Makers()) names.push_back(name);
  return names;
}

Mesh AwkwardMesh(const std::string& name, uint64_t seed) {
  Random random(seed);
  Mesh mesh = Makers().at(name)(random);
  mesh.up_axis = seed % 2 == 0 ? UpAxis::kZ : UpAxis::kY;
  return mesh;
}

AwkwardQueries::AwkwardQueries(const Mesh& mesh, size_t count, uint64_t seed) {
  Random random(seed);
  // A power of two, so that some points lie exactly at the limit.
  const Vec3 a = mesh.vertices[0], b = mesh.vertices[1];
  const float span =
      std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z), 0x1p-140F});
  const float reach = std::ldexp(0.25F, std::ilogb(span));
  for (size_t i = 0; i < count; ++i) {
    const Vec3 p = Blend(AwkwardPoint(mesh, i % 8, reach, random), {}, 0);
    points_.push_back(p);
    points_2d_.push_back({p.x, mesh.up_axis == UpAxis::kY ? p.z : p.y});
    Vec3 start = i % 3 == 0 ? p : AwkwardPoint(mesh, random.Below(8), reach, random);
    if (i % 3 == 0) (i % 2 == 0 ? start.x : start.y) += 8 * reach;
    segments_.push_back({Blend(start, {}, 0), Blend(start, p, 1 + random.Below(2))});
    if (i % 5 == 0) std::swap(segments_.back().start, segments_.back().end);
  }

  constexpr Details kAll = {true, true, true, true};
  for (const Query& query : std::vector<Query>{{Locate{points_2d_}},
                                               {Thick{points_, reach}},
                                               {Nearest{points_}},
                                               {Ground{points_, reach}},
                                               {Raycast{segments_}}}) {
    queries_.push_back({query.kind, {}, kAll});
    queries_.push_back({query.kind, {.only_groups = {"a", "b"}, .skip_groups = {"b", "gone"}}});
    queries_.push_back({query.kind, {.max_slope_degrees = seed % 4 < 2 ? 45 : 90}});
  }
  for (const Algorithm algorithm : kAllAlgorithms)
    queries_.push_back({Locate{points_2d_, algorithm}});
  queries_.insert(queries_.end(), {{Thick{points_, 0}},
                                   {Thick{points_, 3e38F}, {}, kAll},
                                   {Nearest{points_, 0}},
                                   {Nearest{points_, reach}},
                                   {Ground{points_, 0, reach}},
                                   {Ground{points_, kUnlimited}},
                                   {Raycast{segments_, true}},
                                   {Inside{points_}, {}, {.groups = true}},
                                   {Inside{points_}, {.skip_groups = {"b"}}}});
}

}  // namespace trihit::testing
