// The input must be the same with every compiler, for the pinned digest. So each statement draws at
// most one random value, except between braces, where the order is defined.

#include "tests/server/engine/awkward_sweeps.h"

#include <map>

#include "tests/server/engine/awkward.h"
#include "tests/server/engine/double3.h"
#include "tests/support/meshes/generated.h"
#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

constexpr int kShapeCount = 24;

using Facet = std::array<Double3, 3>;

template <typename T>
T OneOf(Random& random, std::initializer_list<T> choices) {
  return choices.begin()[random.Below(choices.size())];
}

double PowerOfHalf(Random& random, uint32_t below) {
  return std::ldexp(1.0, -static_cast<int>(random.Below(below)));
}

Double3 AnyDirection(Random& random) { return Double3::Of(random.Around({}, 1)).Unit(); }

Vec3 RoundedIntoRange(const Double3& v) {
  const auto round = [](double x) { return static_cast<float>(std::clamp(x, -1e9, 1e9)); };
  return {round(v.x), round(v.y), round(v.z)};
}

// Triangles with open space around them. Whole coordinates make edges parallel to axes and moves.
Mesh Scattered(Random& random, bool whole_coordinates) {
  Mesh mesh;
  for (const char* name : {"a", "b", "c"}) {
    Mesh part;
    for (uint32_t i = 0; i < 24; i += 3) {
      const Vec3 centre = random.Around({}, 12);
      for (int corner = 0; corner < 3; ++corner) {
        const Vec3 v = random.Around(centre, 1.5);
        part.vertices.push_back(
            whole_coordinates ? Vec3{std::round(v.x), std::round(v.y), std::round(v.z)} : v);
      }
      part.triangles.push_back({i, i + 1, i + 2});
    }
    AddGroup(mesh, part, name);
  }
  return mesh;
}

// Three level floors, whose seams a shape can slide over.
Mesh Storeys(Random& random) {
  Mesh mesh;
  for (const char* name : {"a", "b", "c"}) {
    Mesh floor = Terrain(5, random.Below(1000));
    for (Vec3& v : floor.vertices) v.y = 4 * static_cast<float>(mesh.group_names.size());
    AddGroup(mesh, floor, name);
  }
  return mesh;
}

const std::map<std::string, Mesh (*)(Random&)>& SparseMakers() {
  static const std::map<std::string, Mesh (*)(Random&)> kMakers = {
      {"Scattered", [](Random& random) { return Scattered(random, false); }},
      {"ScatteredOnAGrid", [](Random& random) { return Scattered(random, true); }},
      {"ScatteredFarAway",
       [](Random& random) { return Transformed(Scattered(random, false), 1, 3e4F); }},
      {"Storeys", Storeys}};
  return kMakers;
}

Facet AnyFacet(const Mesh& mesh, Random& random) {
  const Triangle& triangle = mesh.triangles[random.Below(mesh.triangles.size())];
  const uint32_t first = random.Below(3);
  const auto corner = [&](uint32_t i) {
    return Double3::Of(mesh.vertices[triangle[(first + i) % 3]]);
  };
  return {corner(0), corner(1), corner(2)};
}

Double3 NormalOf(const Facet& t) { return (t[1] - t[0]).Cross(t[2] - t[0]).Unit(); }
double SizeOf(const Facet& t) { return std::max((t[1] - t[0]).Length(), 0x1p-145); }

// A third of the shapes are spheres. Most capsules line up with the facet in some way.
Sweep ShapeFor(const Facet& t, int index, Random& random) {
  const double size = SizeOf(t);
  const double radius =
      size * OneOf(random, {0.25, 0.25, 0.1, 0.1, 1.0, 0x1p-8, 0x1p-21, 0x1p-80, 40.0});
  const Double3 edge = t[1] - t[0];
  const Double3 askew = AnyDirection(random) * size;
  const Double3 half_axes[] = {{},
                               {},
                               {},
                               {},
                               {0, size / 2, 0},
                               {0, 0, -size / 2},
                               edge * OneOf(random, {0.25, -2.0}),
                               edge * 0.5 + askew * PowerOfHalf(random, 26),
                               edge * 0.5 - (t[2] - t[0]),
                               NormalOf(t) * size,
                               askew,
                               askew * OneOf(random, {0x1p-20, 16.0})};
  return {.radius = static_cast<float>(std::clamp(radius, 0x1p-149, 1e9)),
          .half_axis = RoundedIntoRange(half_axes[index % std::size(half_axes)])};
}

// A point of a facet, and a unit vector along which no other point of the facet lies further.
struct Touch {
  Double3 point;
  Double3 outward;
};

Touch AnyTouch(const Facet& t, const Double3& half_axis, Random& random) {
  const Double3 edge = t[1] - t[0];
  const Double3 normal = NormalOf(t);
  const Double3 beside = edge.Cross(normal).Unit();
  const Double3 on_edge = t[0] + edge * OneOf(random, {0.5, random.Between(0, 1)});
  const Double3 on_face = on_edge + (t[2] - on_edge) * random.Between(0, 1);
  const Double3 face = normal * OneOf(random, {-1.0, 1.0});
  const Double3 tilt = face * random.Between(0, 2);
  // The side of a capsule meets an edge along this direction.
  const Double3 across = edge.Cross(half_axis).Unit();
  const Double3 past_corner = ((t[0] - t[1]).Unit() + (t[0] - t[2]).Unit()).Unit();
  const Double3 beside_axis = half_axis.Unit().Cross(past_corner).Cross(half_axis.Unit());
  const auto touch = OneOf<Touch>(random, {{on_face, face},
                                           {on_edge, face},
                                           {on_edge, beside},
                                           {on_edge, beside + tilt},
                                           {on_edge, across * (across.Dot(beside) < 0 ? -1 : 1)},
                                           {t[0], face},
                                           {t[0], past_corner + tilt},
                                           {t[0], beside_axis}});
  return {touch.point, touch.outward.Unit()};
}

Segment AnySegment(const Facet& t, const Sweep& shape, Random& random) {
  const Double3 half_axis = Double3::Of(shape.half_axis);
  const auto [point, outward] = AnyTouch(t, half_axis, random);
  const double rounding = 1e-6 * std::max<double>(point.Largest(), shape.radius);
  const double clearance = OneOf(
      random, {0.0, 0.0, 4 * rounding, -4 * rounding, -shape.radius / 64.0, -1.0 * shape.radius});
  // An end of the axis touches, unless the axis lies across the contact.
  const double slant = half_axis.Unit().Dot(outward);
  const double along_axis =
      std::abs(slant) > 1e-6 ? std::copysign(1, slant) : random.Between(-1, 1);
  const Double3 centre = point + outward * (shape.radius + clearance) + half_axis * along_axis;

  const Double3 tangent = outward.Cross(AnyDirection(random)).Unit();
  Double3 direction = OneOf<Double3>(random, {outward,
                                              outward + tangent,
                                              outward + tangent * 4,
                                              tangent,
                                              tangent + outward * PowerOfHalf(random, 24),
                                              t[1] - t[0],
                                              half_axis,
                                              {0, 1, 0},
                                              AnyDirection(random)})
                          .Unit();
  // Most moves approach the facet.
  if ((direction.Dot(outward) > 0) == (random.Below(6) != 0)) direction = direction * -1;
  const double length = (SizeOf(t) + shape.radius) *
                        OneOf(random, {0x1p-10, 0.25, 0.25, 1.0, 1.0, 4.0, 4.0, 0x1p10, 0x1p40});
  const Double3 step = direction * std::min(length, 4e8);
  const auto [before, after] = OneOf<std::pair<double, double>>(
      random, {{1, 1}, {1, 1}, {1, 0.125}, {0x1p-6, 1}, {1, 0}, {0, 1}, {0, 0}});
  return {RoundedIntoRange(centre - step * before), RoundedIntoRange(centre + step * after)};
}

}  // namespace

std::vector<std::string> SweptMeshNames() {
  std::vector<std::string> names = AwkwardMeshNames();
  for (const auto& [name, maker] : SparseMakers()) names.push_back(name);
  return names;
}

Mesh SweptMesh(const std::string& name, uint64_t seed) {
  if (!SparseMakers().contains(name)) return AwkwardMesh(name, seed);
  Random random(seed);
  Mesh mesh = SparseMakers().at(name)(random);
  mesh.up_axis = seed % 2 == 0 ? UpAxis::kZ : UpAxis::kY;
  return mesh;
}

AwkwardSweeps::AwkwardSweeps(const Mesh& mesh, size_t count, uint64_t seed)
    : segments_(kShapeCount) {
  const Filter filters[] = {{},
                            {},
                            {},
                            {.only_groups = {"a", "b"}, .skip_groups = {"b", "gone"}},
                            {.max_slope_degrees = seed % 2 == 0 ? 45 : 90}};
  for (int index = 0; index < kShapeCount; ++index) {
    Random random(seed * kShapeCount + index);
    const Facet facet = AnyFacet(mesh, random);
    Sweep sweep = ShapeFor(facet, index, random);
    for (size_t i = 0; i < count; ++i) {
      const Facet target = i % 2 == 0 ? facet : AnyFacet(mesh, random);
      segments_[index].push_back(AnySegment(target, sweep, random));
    }
    sweep.segments = segments_[index];
    queries_.push_back(
        {sweep, filters[index % std::size(filters)], {true, true, true, true, true}});
  }
}

}  // namespace trihit::testing
