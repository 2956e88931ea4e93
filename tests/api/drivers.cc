#include "tests/api/drivers.h"

#include <cmath>
#include <cstdlib>

#include "tests/support/meshes/random.h"
#include "trihit/formats.h"

namespace trihit::testing {
namespace {

template <typename Item>
std::string_view BytesOf(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

}  // namespace

std::string CsharpProgram(const std::string& project) {
  const char* folder = std::getenv("CSHARP_PROGRAMS");
  return folder == nullptr ? "" : std::filesystem::path(folder) / project / "release" / project;
}

ProcessOptions WithLibraries() {
  return {.environment = {"LD_LIBRARY_PATH=" TRIHIT_BIN_DIR "/../lib",
                          "PYTHONPATH=" TRIHIT_SOURCE_DIR "/client/python",
                          "PYTHONDONTWRITEBYTECODE=1"}};
}

Drivers::Drivers()
    : mesh_(*ReadMeshFile(TRIHIT_SOURCE_DIR "/samples/keep.obj")),
      scene_{
          {{"keep"},
           {"keep", {Transform::FromParts({1, 2, 3}, {0.1F, 0.7F, 0.2F, 0.6F}, {1, 2, 0.5F})}}}} {
  Random random(1);
  while (points_.size() < kItems) {
    points_.push_back(random.Around(mesh_.vertices[random.Below(mesh_.vertices.size())], 1));
    segments_.push_back({points_.back(), random.Around(points_.back(), 2)});
  }
  points_[1].x = segments_[1].end.x = NAN;
  folder_.Write("points", BytesOf(points_));
  folder_.Write("segments", BytesOf(segments_));
  WriteMeshFile(folder_ / "keep.trimesh", mesh_).CheckOk();
  client_.PutMesh("keep", mesh_).status().CheckOk();
}

ProcessResult Drivers::Run(Language language, const std::string& command, bool uses_server) const {
  std::vector<std::string> words = {ProgramPath("c_driver")};
  if (language == Language::kCsharp) words = {CsharpProgram("Driver")};
  if (language == Language::kPython)
    words = {"/usr/bin/python3", TRIHIT_SOURCE_DIR "/tests/api/python/driver.py"};
  words.insert(words.end(), {command, folder_.path()});
  if (uses_server) words.push_back(server_.address());
  return RunProgram(words, WithLibraries());
}

std::vector<MeshQuery> Drivers::EveryKind() const {
  const std::span flat(reinterpret_cast<const Vec2*>(points_.data()), kItems);
  const Query queries[] = {
      {Locate{flat, Algorithm::kBarycentric}, {}, {.weights = true}},
      {Thick{points_, 0.5F}, {}, {.positions = true, .normals = true}},
      {Nearest{points_, 0.75F}, {}, {.groups = true}, 3},
      {Ground{points_, 0.35F, 1}, {.skip_groups = {"hall-floor"}, .max_slope_degrees = 45}},
      {Raycast{segments_}, {.only_groups = {"door", "upper-floor"}}},
      {Raycast{segments_, true}},
      {Inside{points_}, {}, {.groups = true}},
      {Sweep{segments_, 0.3F, {0, 0.5F, 0.1F}}, {}, {.contact_normals = true}},
      {Move{segments_, 0.4F, 1.8F, 0.35F, 0.2F, 30, 0.03F}}};
  std::vector<MeshQuery> request;
  for (const Query& query : queries) request.push_back({"keep", query});
  for (const Query& query : queries) request.push_back({.query = query, .scene = &scene_});
  request.back().query.filter.skip_instances = {0};
  return request;
}

std::vector<MeshQuery> Drivers::Tick() const {
  const std::span points = std::span(points_).first(kItems / 4);
  return {{"keep", {Ground{points, 0.35F}}},
          {"keep", {Raycast{std::span(segments_).first(kItems / 2)}}},
          {"keep", {Nearest{points}}}};
}

}  // namespace trihit::testing
