// Times a filtered query against the same query on a mesh of only the visible triangles.

#include <fmt/format.h>

#include <cmath>

#include "server/geometry/frame.h"
#include "server/search/slope_limit.h"
#include "tests/bench/engine/calls.h"
#include "tests/bench/engine/tables.h"
#include "tests/bench/engine/timing.h"

namespace trihit::bench {
namespace {

constexpr size_t kItemsInFilteredCall = 256;

// Makes a group of each square of a board with so many to a side.
Mesh InSquares(const Subject& terrain, uint32_t side) {
  Mesh mesh = terrain.mesh;
  const auto square = [&](float at, float low, float high) {
    return std::min(static_cast<uint32_t>((at - low) / (high - low) * static_cast<float>(side)),
                    side - 1);
  };
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3& v = mesh.vertices[triangle[0]];
    mesh.groups.push_back(square(v.z, terrain.low.z, terrain.high.z) * side +
                          square(v.x, terrain.low.x, terrain.high.x));
  }
  for (uint32_t group = 0; group < side * side; ++group)
    mesh.group_names.push_back(std::to_string(group));
  return mesh;
}

Mesh VisiblePart(const Mesh& mesh, const Filter& filter) {
  const Frame frame(mesh.up_axis);
  const SlopeLimit slope(filter.max_slope_degrees);
  std::vector<bool> seen(mesh.group_names.size(), filter.only_groups.empty());
  for (const std::string& name : filter.only_groups) seen[std::stoul(name)] = true;
  for (const std::string& name : filter.skip_groups) seen[std::stoul(name)] = false;
  Mesh part = {.up_axis = mesh.up_axis, .vertices = mesh.vertices};
  for (size_t i = 0; i < mesh.triangles.size(); ++i) {
    const auto corner = [&](int k) { return frame.In(mesh.vertices[mesh.triangles[i][k]]); };
    if ((seen.empty() || seen[mesh.groups[i]]) && slope.Allows({corner(0), corner(1), corner(2)}))
      part.triangles.push_back(mesh.triangles[i]);
  }
  return part;
}

void PrintFilterRow(const std::string& name, const Subject& subject, const Engine& whole,
                    const Filter& filter) {
  const Mesh visible = VisiblePart(whole.mesh(), filter);
  if (visible.triangles.empty()) return;
  const Engine part = *Engine::Create(visible);
  const Items items = MakeItems(subject, kQueryCount / 8);
  // A move is a short step.
  Items steps = items;
  for (auto& [start, end] : steps.segments) end = {start.x + subject.h / 4, start.y, start.z};
  const float radius = subject.h / 2;
  fmt::print("| {} |", name);
  for (const Query& kind :
       std::vector<Query>{{Locate{}},
                          {Locate{.algorithm = Algorithm::kBarycentric}},
                          {Thick{}},
                          {Nearest{}},
                          {Ground{}},
                          {Raycast{}},
                          {Raycast{.any_hit = true}},
                          {Sweep{.radius = radius}},
                          {Move{.radius = radius, .height = 6 * radius, .step_up = radius}}}) {
    const bool moves = KindOf(kind) == Kind::kMove;
    if (moves && filter.max_slope_degrees) {
      fmt::print(" |");
      continue;
    }
    const Query plain = WithItems(kind, subject, moves ? steps : items);
    Query filtered = plain;
    filtered.filter = filter;
    Result result;
    const std::vector<double> seconds =
        BestSeconds(3, {[&] { RunInCalls(whole, filtered, kItemsInFilteredCall, result); },
                        [&] { RunInCalls(part, plain, kItemsInFilteredCall, result); }});
    fmt::print(" {:.1f}x |", seconds[0] / seconds[1]);
  }
  fmt::print("\n");
}

void PrintGroupRows(const Subject& terrain, uint32_t side) {
  const Engine whole = *Engine::Create(InSquares(terrain, side));
  const auto print = [&](const char* which, const Filter& filter) {
    PrintFilterRow(fmt::format("{} of {} groups", which, side * side), terrain, whole, filter);
  };
  const std::string middle = std::to_string(side * side / 2 + side / 2);
  std::vector<std::string> scattered;
  for (uint32_t i = 0; i < 10; ++i) scattered.push_back(std::to_string(i * 7919 % (side * side)));
  print("Only 1", {.only_groups = {middle}});
  print("Only 10", {.only_groups = scattered});
  print("All but 10", {.skip_groups = scattered});
}

}  // namespace

void PrintFilterTable(std::span<const Subject> subjects) {
  fmt::print(
      "\n## A filter's time over that of a mesh of the visible triangles, {} queries a call\n\n"
      "| Filter | Locate | Barycentric | Thick | Nearest | Ground | First hit | Any hit | Sweep "
      "| Move |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
      kItemsInFilteredCall);
  for (const uint32_t side : {10, 128}) PrintGroupRows(subjects.back(), side);
  for (const Subject& subject : subjects) {
    PrintFilterRow("45 degrees on " + subject.name, subject, *Engine::Create(subject.mesh),
                   {.max_slope_degrees = 45});
  }
}

}  // namespace trihit::bench
