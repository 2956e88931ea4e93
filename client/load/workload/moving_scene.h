// The scene that a workload asks, and how some of its instances move.

#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "client/common/flat_scene.h"
#include "client/load/workload/surface.h"
#include "trihit/scene.h"

namespace trihit::load {

// Picks `percent` of the instances, evenly, and moves them to placements of their own at the end of
// the scene, so that the server can reuse its work for the rest. It picks no skipped instance, and
// none with the identity transform, which is how the level itself is placed. Renumbers `skipped`,
// and returns how many it picked.
StatusOr<size_t> SetMoversApart(double percent, Scene& scene, std::vector<uint32_t>& skipped);

// Each moving instance circles its place on the level, at a tenth of its own size. A phase is an
// angle on those circles, in radians, and a triangle is an index into the flattened scene. One that
// is default-constructed stands for a plain mesh.
class MovingScene {
 public:
  MovingScene() = default;
  // The last `movers` instances move.
  MovingScene(Scene scene, size_t movers, const FlatScene& flat);

  // The scene with each instance in its own place, or null for a plain mesh.
  const Scene* at_rest() const { return scene_.placements.empty() ? nullptr : &scene_; }
  bool moves() const { return !movers_.empty(); }
  double largest_radius() const { return largest_radius_; }

  // `scene` is empty, or was filled by an earlier call.
  void Pose(double phase, Scene& scene) const;

  // Each of these is 0 for a triangle that stands still.
  double RadiusOf(uint32_t triangle) const;
  Point OffsetOf(uint32_t triangle, double phase) const;

  size_t InstanceOf(uint32_t triangle) const;
  // Returns the triangle that a hit names, or UINT32_MAX if the scene has no such one.
  uint32_t TriangleOf(const Result& result, size_t entry) const;

 private:
  struct Mover {
    // The instance's translation, and the way from there to its place at phase 0.
    Point centre;
    std::array<double, 2> arm;
  };

  const Mover* MoverOf(uint32_t triangle) const;
  std::array<float, 3> TranslationOf(const Mover& mover, double cosine, double sine) const;

  Scene scene_;
  std::vector<uint32_t> first_triangles_;
  std::vector<Mover> movers_;
  // The axis that is neither x nor up.
  size_t side_axis_ = 2;
  double largest_radius_ = 0;
};

// The phase for a client's tick. No two clients' scenes are alike, as in separate matches.
double PhaseOf(uint32_t client, int64_t tick);

}  // namespace trihit::load
