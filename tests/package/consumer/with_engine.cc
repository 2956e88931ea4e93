// Prints the height of the floor under a point: 2.

#include <trihit/engine.h>

#include <cstdio>

int main() {
  trihit::Mesh floor;
  floor.vertices = {{0, 2, 0}, {0, 2, 9}, {9, 2, 0}};
  floor.triangles = {{0, 1, 2}};
  const auto engine = trihit::Engine::Create(floor);
  const trihit::Vec3 feet[] = {{1, 5, 1}};
  std::printf("%g\n", engine->Run({trihit::Ground{feet, 0}})->heights[0]);
}
