#include "tests/support/meshes/generated.h"

#include <cmath>
#include <numbers>

#include "tests/support/meshes/random.h"

namespace trihit::testing {
namespace {

void AddQuad(Mesh& mesh, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  mesh.triangles.push_back({a, b, c});
  mesh.triangles.push_back({a, c, d});
}

Vec3 ToFloats(double x, double y, double z) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
}

}  // namespace

Mesh Terrain(uint32_t vertices_a_side, uint64_t seed) {
  Random random(seed);
  Mesh mesh;
  for (uint32_t row = 0; row < vertices_a_side; ++row) {
    for (uint32_t column = 0; column < vertices_a_side; ++column) {
      const double x = column + random.Between(-0.2, 0.2);
      const double z = row + random.Between(-0.2, 0.2);
      const double y = 8 * std::sin(x / 37) * std::cos(z / 29) + 1.5 * std::sin(x / 7 + z / 11);
      mesh.vertices.push_back(ToFloats(x, y, z));
      const uint32_t here = row * vertices_a_side + column;
      if (row > 0 && column > 0)
        AddQuad(mesh, here, here - vertices_a_side, here - vertices_a_side - 1, here - 1);
    }
  }
  return mesh;
}

Mesh Box(Vec3 low, Vec3 high) {
  Mesh mesh;
  for (int i = 0; i < 8; ++i) {
    mesh.vertices.push_back({(i & 1) != 0 ? high.x : low.x, (i & 2) != 0 ? high.y : low.y,
                             (i & 4) != 0 ? high.z : low.z});
  }
  AddQuad(mesh, 0, 1, 5, 4);
  AddQuad(mesh, 2, 6, 7, 3);
  AddQuad(mesh, 0, 2, 3, 1);
  AddQuad(mesh, 4, 5, 7, 6);
  AddQuad(mesh, 0, 4, 6, 2);
  AddQuad(mesh, 1, 3, 7, 5);
  return mesh;
}

Mesh Boulder(uint32_t rings, uint64_t seed) {
  Random random(seed);
  Mesh mesh{.vertices = {{0, 1, 0}, {0, -1, 0}}};
  const uint32_t around = 2 * rings;
  const auto vertex = [&](uint32_t ring, uint32_t step) {
    return 2 + (ring - 1) * around + step % around;
  };
  for (uint32_t ring = 1; ring < rings; ++ring) {
    for (uint32_t step = 0; step < around; ++step) {
      const double down = std::numbers::pi * ring / rings;
      const double turn = std::numbers::pi * step / rings;
      const double across = std::sin(down);
      const double radius = 1 + across * (0.15 * std::sin(3 * turn) * std::sin(4 * down) +
                                          random.Within(0.3 / rings));
      mesh.vertices.push_back(ToFloats(radius * across * std::cos(turn), radius * std::cos(down),
                                       radius * across * std::sin(turn)));
      if (ring == 1) mesh.triangles.push_back({0, vertex(ring, step + 1), vertex(ring, step)});
      if (ring == rings - 1) {
        mesh.triangles.push_back({1, vertex(ring, step), vertex(ring, step + 1)});
      } else {
        AddQuad(mesh, vertex(ring, step), vertex(ring, step + 1), vertex(ring + 1, step + 1),
                vertex(ring + 1, step));
      }
    }
  }
  return mesh;
}

Mesh Fan(uint32_t triangle_count) {
  Mesh mesh{.vertices = {{0, 0, 0}}};
  for (uint32_t i = 0; i < triangle_count; ++i) {
    const double turn = 2 * std::numbers::pi * i / triangle_count;
    mesh.vertices.push_back(ToFloats(100 * std::cos(turn), 0, 100 * std::sin(turn)));
    mesh.triangles.push_back({0, 1 + (i + 1) % triangle_count, 1 + i});
  }
  return mesh;
}

void AddGroup(Mesh& whole, const Mesh& part, const std::string& name) {
  const auto base = static_cast<uint32_t>(whole.vertices.size());
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const auto& [a, b, c] : part.triangles) {
    whole.triangles.push_back({base + a, base + b, base + c});
    whole.groups.push_back(whole.group_names.size());
  }
  whole.group_names.push_back(name);
}

Mesh Transformed(Mesh mesh, float scale, float offset) {
  for (Vec3& v : mesh.vertices)
    v = {v.x * scale + offset, v.y * scale + offset, v.z * scale + offset};
  return mesh;
}

}  // namespace trihit::testing
