#include "api/check/topology.h"

#include <absl/container/flat_hash_map.h>

#include "server/geometry/frame.h"

namespace trihit::check {

Topology::Topology(const Mesh& source, std::span<const uint32_t> triangles)
    : source_up_(source.up_axis),
      source_triangles_(triangles.begin(), triangles.end()),
      mesh_{.up_axis = UpAxis::kZ} {
  absl::flat_hash_map<std::array<float, 3>, uint32_t> welded;
  for (const uint32_t id : triangles) {
    Triangle corners = source.triangles[id];
    for (uint32_t& corner : corners) {
      const Vec3 at = Frame(source_up_).In(source.vertices[corner]);
      // Adding 0 turns -0 into 0.
      const auto [entry, is_new] =
          welded.try_emplace({at.x + 0.0F, at.y + 0.0F, at.z + 0.0F}, mesh_.vertices.size());
      if (is_new) mesh_.vertices.push_back(at);
      corner = entry->second;
    }
    for (int i = 0; i < 3; ++i) {
      const HalfEdge edge = {corners[i], corners[(i + 1) % 3],
                             static_cast<uint32_t>(mesh_.triangles.size())};
      if (edge.from != edge.to) half_edges_.push_back(edge);
    }
    mesh_.triangles.push_back(corners);
  }
  std::ranges::stable_sort(half_edges_,
                           [](const HalfEdge& a, const HalfEdge& b) { return Ends(a) < Ends(b); });
}

Vec3 Topology::ToSource(const Point& point) const { return Frame(source_up_).Out(ToVec3(point)); }

Point Topology::Centre(uint32_t triangle) const {
  return (Corner(triangle, 0) + Corner(triangle, 1) + Corner(triangle, 2)) * (1.0 / 3);
}

Point Topology::Centre(const Loop& loop) const {
  Point sum = {};
  for (const HalfEdge& edge : loop) sum = sum + At(edge.from);
  return sum * (1.0 / static_cast<double>(loop.size()));
}

Point Topology::Area(uint32_t triangle) const {
  const Point a = Corner(triangle, 0);
  return Cross(Corner(triangle, 1) - a, Corner(triangle, 2) - a) * 0.5;
}

void Topology::Hide(const std::vector<bool>& is_hidden) {
  std::erase_if(half_edges_, [&](const HalfEdge& edge) { return is_hidden[edge.triangle]; });
}

std::vector<Loop> Topology::OpenLoops(bool only_facing_up) const {
  const auto sign = [&](const HalfEdge& half) {
    return only_facing_up && Area(half.triangle).z <= 0 ? 0 : half.sign();
  };
  std::vector<std::vector<HalfEdge>> leaving(mesh_.vertices.size());
  ForEachEdge([&](std::span<const HalfEdge> halves) {
    int balance = 0;
    for (const HalfEdge& half : halves) balance += sign(half);
    for (const HalfEdge& half : halves) {
      if (balance * sign(half) <= 0) continue;
      balance -= half.sign();
      leaving[half.from].push_back(half);
    }
  });
  // As many open edges reach a vertex as leave it, so a walk ends only where it began.
  std::vector<Loop> loops;
  std::vector<bool> is_on_path(leaving.size());
  Loop path;
  for (uint32_t start = 0; start < leaving.size(); ++start) {
    for (uint32_t at = start; !leaving[at].empty();) {
      is_on_path[at] = true;
      path.push_back(leaving[at].back());
      leaving[at].pop_back();
      at = path.back().to;
      if (!is_on_path[at]) continue;
      auto first = path.end();
      while (is_on_path[at]) is_on_path[(--first)->from] = false;
      loops.emplace_back(first, path.end());
      path.erase(first, path.end());
    }
  }
  return loops;
}

}  // namespace trihit::check
