#include "server/index/solids.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "proto/model/filtering.h"
#include "server/geometry/frame.h"

namespace trihit {
namespace {

// Equal positions have equal hashes, also where one has 0 and the other -0.
uint64_t Hash(const Vec3& position, uint64_t seed) {
  uint64_t hash = seed;
  for (const float coordinate : {position.x, position.y, position.z}) {
    hash = (hash ^ std::bit_cast<uint32_t>(coordinate + 0.0F)) * 0x9E3779B97F4A7C15;
    hash ^= hash >> 29;
  }
  return hash;
}

// Rejects nearly every open group in one pass. Each edge gets a number that its reverse negates, so
// a closed group's sum is 0. An open group's sum may be 0 too.
void RejectByChecksum(const Mesh& mesh, std::vector<uint32_t>& solids) {
  std::vector<uint64_t> hashes(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, hashes.begin(), [](const Vec3& v) { return Hash(v, 1); });
  const auto edge = [&](uint32_t m, uint32_t n) {
    return hashes[m] * std::rotl(hashes[n], 32) - hashes[n] * std::rotl(hashes[m], 32);
  };
  std::vector<uint64_t> sums(solids.size());
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto [a, b, c] = mesh.triangles[i];
    sums[GroupOf(mesh, i)] += edge(a, b) + edge(b, c) + edge(c, a);
  }
  for (size_t group = 0; group < solids.size(); ++group) {
    if (sums[group] != 0) solids[group] = kNotSolid;
  }
}

// Maps each vertex to the first one at its position.
std::vector<uint32_t> Weld(const std::vector<Vec3>& vertices) {
  constexpr uint32_t kFree = UINT32_MAX;
  // A random seed keeps a crafted mesh from causing collisions. The result does not depend on it.
  const uint64_t seed = std::random_device()();
  std::vector<uint32_t> table(2 * vertices.size(), kFree);
  std::vector<uint32_t> welded(vertices.size());
  for (uint32_t i = 0; i < vertices.size(); ++i) {
    size_t slot = (Hash(vertices[i], seed) >> 32) * table.size() >> 32;
    while (table[slot] != kFree && vertices[table[slot]] != vertices[i]) {
      if (++slot == table.size()) slot = 0;
    }
    if (table[slot] == kFree) table[slot] = i;
    welded[i] = table[slot];
  }
  return welded;
}

// Buckets the edges by their lower vertex, and rejects a group that has an edge without a reverse.
void RejectByPairing(const Mesh& mesh, std::vector<uint32_t>& solids) {
  const std::vector<uint32_t> welded = Weld(mesh.vertices);
  // An edge's key is its group, its higher vertex, and in the last bit its direction.
  const auto for_each_edge = [&](const auto& visit) {
    for (size_t i = 0; i < mesh.triangles.size(); ++i) {
      const uint64_t group = GroupOf(mesh, i);
      if (solids[group] == kNotSolid) continue;
      for (int corner = 0; corner < 3; ++corner) {
        const uint32_t m = welded[mesh.triangles[i][corner]];
        const uint32_t n = welded[mesh.triangles[i][(corner + 1) % 3]];
        if (m != n) visit(std::min(m, n), group << 32 | std::max(m, n) << 1 | (m < n ? 1 : 0));
      }
    }
  };
  std::vector<uint32_t> starts(mesh.vertices.size() + 1);
  for_each_edge([&](uint32_t vertex, uint64_t) { ++starts[vertex]; });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<uint64_t> keys(starts.back());
  for_each_edge([&](uint32_t vertex, uint64_t key) { keys[--starts[vertex]] = key; });

  for (size_t vertex = 0; vertex < mesh.vertices.size(); ++vertex) {
    const auto end = keys.begin() + starts[vertex + 1];
    std::sort(keys.begin() + starts[vertex], end);
    for (auto key = keys.begin() + starts[vertex]; key != end;) {
      const uint64_t edge = *key / 2;
      int64_t balance = 0;
      for (; key != end && *key / 2 == edge; ++key) balance += *key % 2 == 1 ? 1 : -1;
      if (balance != 0) solids[edge >> 31] = kNotSolid;
    }
  }
}

}  // namespace

std::vector<uint32_t> FindSolids(const Mesh& mesh, const MeshStats& stats) {
  std::vector<uint32_t> solids(std::max<size_t>(mesh.group_names.size(), 1), kNotSolid);
  for (auto i = static_cast<uint32_t>(mesh.triangles.size()); i-- > 0;) {
    if (stats.classes[i] != TriangleClass::kDegenerate) solids[GroupOf(mesh, i)] = i;
  }
  RejectByChecksum(mesh, solids);
  if (std::ranges::any_of(solids, [](uint32_t first) { return first != kNotSolid; })) {
    RejectByPairing(mesh, solids);
  }
  return solids;
}

size_t PeakSolidsBytes(size_t vertex_count, size_t triangle_count) {
  return 3 * sizeof(uint32_t) * vertex_count + 3 * sizeof(uint64_t) * triangle_count;
}

}  // namespace trihit
