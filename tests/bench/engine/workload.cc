#include "tests/bench/engine/workload.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>

#include "proto/model/query_kind.h"
#include "server/geometry/corners.h"
#include "tests/support/meshes/generated.h"
#include "trihit/formats.h"

namespace trihit::bench {
namespace {

using testing::Random;

Subject MakeSubject(std::string name, Mesh mesh) {
  Vec3 low = mesh.vertices[0];
  Vec3 high = low;
  for (const Vec3& v : mesh.vertices) {
    low = {std::min(low.x, v.x), std::min(low.y, v.y), std::min(low.z, v.z)};
    high = {std::max(high.x, v.x), std::max(high.y, v.y), std::max(high.z, v.z)};
  }
  const float diagonal = std::hypot(high.x - low.x, high.y - low.y, high.z - low.z);
  return {std::move(name), std::move(mesh), low, high, diagonal, 0.002F * diagonal};
}

Vec3 Step(const Vec3& from, const Vector<double>& direction, double t) {
  const Vector<double> to = Moved(from, direction, t);
  return {static_cast<float>(to.x), static_cast<float>(to.y), static_cast<float>(to.z)};
}

Vector<double> Direction(Random& random) {
  while (true) {
    const Vector<double> v = Between({}, random.Around({}, 1));
    if (Dot(v, v) > 0.01 && Dot(v, v) <= 1) return Divided(v, std::sqrt(Dot(v, v)));
  }
}

std::vector<double> RunningAreas(const Mesh& mesh) {
  std::vector<double> sums;
  sums.reserve(mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vector<double> n = Cross(Between(mesh.vertices[a], mesh.vertices[b]),
                                   Between(mesh.vertices[a], mesh.vertices[c]));
    sums.push_back((sums.empty() ? 0 : sums.back()) + std::sqrt(Dot(n, n)));
  }
  return sums;
}

Vec3 Place(const Subject& subject, const Triangle& triangle, Whereabouts whereabouts,
           Random& random) {
  const auto corner = [&](uint32_t i) { return subject.mesh.vertices[triangle[i % 3]]; };
  if (whereabouts == Whereabouts::kFar) {
    const Vec3 centre = Step(subject.low, Between(subject.low, subject.high), 0.5);
    const double distance = random.Between(1, 2) * subject.diagonal;
    return Step(centre, Direction(random), distance);
  }
  if (whereabouts == Whereabouts::kOnEdges) {
    const uint32_t i = random.Below(3);
    return Step(corner(i), Between(corner(i), corner(i + 1)), 0.5 * random.Below(2));
  }
  const Vec3 opposite = Step(corner(1), Between(corner(1), corner(2)), random.Between(0, 1));
  return random.Around(
      Step(corner(0), Between(corner(0), opposite), std::sqrt(random.Between(0, 1))),
      2 * subject.h);
}

}  // namespace

Subject LoadSubject(const std::string& argument) {
  const size_t colon = std::min(argument.rfind(':'), argument.size() - 1);
  char* end = nullptr;
  const float scale = std::strtof(argument.c_str() + colon + 1, &end);
  const bool scaled = *end == '\0' && std::isnormal(scale) && scale > 0;
  const std::filesystem::path file = scaled ? argument.substr(0, colon) : argument;
  Subject subject = MakeSubject(file.stem(), *ReadMeshFile(file, {.group_by = GroupBy::kNone}));
  if (scaled) subject.units_a_metre = scale;
  return subject;
}

Vec3 RandomDirection(Random& random) { return Step({}, Direction(random), 1); }

Subject TerrainSubject(uint32_t vertices_a_side) {
  Subject terrain = MakeSubject("terrain", testing::Terrain(vertices_a_side));
  terrain.h = 0.5F;
  return terrain;
}

std::vector<Subject> LoadSubjects(std::span<const std::string> files) {
  std::vector<Subject> subjects;
  std::ranges::transform(files, std::back_inserter(subjects), LoadSubject);
  if (files.empty()) {
    subjects.push_back(MakeSubject("hills", testing::Terrain(100)));
    subjects.push_back(MakeSubject("boulder", testing::Boulder(150)));
  }
  subjects.push_back(TerrainSubject());
  return subjects;
}

Items MakeItems(const Subject& subject, size_t count, Whereabouts whereabouts) {
  Random random(1);
  const std::vector<double> areas = RunningAreas(subject.mesh);
  Items items;
  for (size_t i = 0; i < count; ++i) {
    const size_t triangle =
        std::ranges::lower_bound(areas, random.Between(0, areas.back())) - areas.begin();
    const Vec3 p = Place(subject, subject.mesh.triangles[triangle], whereabouts, random);
    items.points.push_back(p);
    items.points_2d.push_back({p.x, subject.mesh.up_axis == UpAxis::kY ? p.z : p.y});
    items.segments.push_back({p, Step(p, Direction(random), subject.diagonal / 10)});
  }
  return items;
}

Query WithItems(Query query, const Subject& subject, const Items& items) {
  if (auto* thick = std::get_if<Thick>(&query.kind)) thick->half_thickness = subject.h;
  if (auto* ground = std::get_if<Ground>(&query.kind)) ground->step_up = subject.h;
  const size_t floats = FloatsPerItem(KindOf(query));
  const float* const first = floats == 2   ? &items.points_2d[0].x
                             : floats == 3 ? &items.points[0].x
                                           : &items.segments[0].start.x;
  SetCoordinates(query, {first, items.points.size() * floats});
  return query;
}

}  // namespace trihit::bench
