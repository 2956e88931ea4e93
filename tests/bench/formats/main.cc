// Times reading OBJ with trihit and with tinyobjloader: bench_formats [FILE.obj...]. With no files
// it writes terrains of one and ten million triangles.

#include <fmt/os.h>
#include <tiny_obj_loader.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <filesystem>
#include <random>
#include <stdexcept>

#include "trihit/formats.h"

namespace trihit {
namespace {

struct Terrain {
  std::string_view name;
  int side;  // In vertices.
  // Whether it also has texture coordinates and normals, as modelling programs export.
  bool textured;
  int rounds;
};

void WriteTerrain(const Terrain& terrain, const std::filesystem::path& path) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> jitter(-0.3F, 0.3F);
  const int side = terrain.side;
  auto file = fmt::output_file(path.string());
  for (int i = 0; i < side * side; ++i) {
    const auto [row, column] = std::div(i, side);
    const float x = column + jitter(random);
    const float z = row + jitter(random);
    file.print("v {:.6f} {:.6f} {:.6f}\n", x, 8 * std::sin(x / 40) * std::cos(z / 50), z);
    if (!terrain.textured) continue;
    file.print("vt {:.6f} {:.6f}\nvn {:.4f} 0.9500 {:.4f}\n", x / side, z / side, jitter(random),
               jitter(random));
  }
  const auto face = [&](int a, int b, int c) {
    if (terrain.textured) return file.print("f {0}/{0}/{0} {1}/{1}/{1} {2}/{2}/{2}\n", a, b, c);
    file.print("f {} {} {}\n", a, b, c);
  };
  for (int i = 1; i <= side * (side - 1); ++i) {
    if (i % side == 0) continue;
    face(i, i + side, i + 1);
    face(i + 1, i + side, i + side + 1);
  }
}

size_t ReadWithTrihit(const std::filesystem::path& path) {
  return ReadMeshFile(path)->triangles.size();
}

size_t ReadWithPeer(const std::filesystem::path& path) {
  tinyobj::ObjReaderConfig config;
  config.vertex_color = false;
  tinyobj::ObjReader reader;
  if (!reader.ParseFromFile(path, config)) throw std::runtime_error(reader.Error());
  size_t triangles = 0;
  for (const tinyobj::shape_t& shape : reader.GetShapes())
    triangles += shape.mesh.indices.size() / 3;
  return triangles;
}

struct Best {
  double seconds = INFINITY;
  size_t triangles = 0;

  void Time(size_t (*read)(const std::filesystem::path&), const std::filesystem::path& path) {
    const auto start = std::chrono::steady_clock::now();
    triangles = read(path);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    seconds = std::min(seconds, taken.count());
  }
};

void Compare(std::string_view name, const std::filesystem::path& path, int rounds) {
  Best ours;
  Best peer;
  for (int round = 0; round < rounds; ++round) {
    ours.Time(ReadWithTrihit, path);
    peer.Time(ReadWithPeer, path);
  }
  fmt::print("{:<20} {:>7.1f} {:>10} {:>10} {:>9.1f} {:>9.1f} {:>8.1f} {:>6.2f}x\n", name,
             std::filesystem::file_size(path) / 1e6, ours.triangles, peer.triangles,
             ours.seconds * 1e3, peer.seconds * 1e3, ours.seconds * 1e9 / ours.triangles,
             peer.seconds / ours.seconds);
}

}  // namespace
}  // namespace trihit

int main(int argc, char** argv) {
  fmt::print("Reading OBJ on one thread, best of alternating rounds. The peer is tinyobjloader.\n");
  fmt::print("{:<20} {:>7} {:>10} {:>10} {:>9} {:>9} {:>8} {:>7}\n", "file", "MB", "triangles",
             "peer's", "ms", "peer ms", "ns/tri", "ratio");
  for (int i = 1; i < argc; ++i) {
    const std::filesystem::path path = argv[i];
    if (path.extension() == ".obj") trihit::Compare(path.filename().string(), path, 5);
  }
  if (argc > 1) return 0;
  const auto path = std::filesystem::temp_directory_path() / fmt::format("trihit-{}.obj", getpid());
  for (const trihit::Terrain& terrain : {trihit::Terrain{"terrain", 708, false, 7},
                                         {"terrain, textured", 708, true, 7},
                                         {"terrain x 10", 2237, false, 3}}) {
    trihit::WriteTerrain(terrain, path);
    trihit::Compare(terrain.name, path, terrain.rounds);
  }
  std::filesystem::remove(path);
}
