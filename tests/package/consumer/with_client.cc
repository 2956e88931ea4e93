// Asks the server at the given address for the height of the floor under a point, and prints it: 2.

#include <trihit/client.h>

#include <cstdio>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const auto client = trihit::Client::Create({.servers = argv[1]});
  trihit::Mesh floor;
  floor.vertices = {{0, 2, 0}, {0, 2, 9}, {9, 2, 0}};
  floor.triangles = {{0, 1, 2}};
  client->PutMesh("floor", floor).status().CheckOk();
  const trihit::Vec3 feet[] = {{1, 5, 1}};
  std::printf("%g\n", client->Run("floor", {trihit::Ground{feet, 0}})->heights[0]);
}
