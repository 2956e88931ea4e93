// Meshes as they stand at one moment, such as a level with its doors, lifts and copies of one tree.
// A scene is a plain value, which trihit::Client sends and trihit::SceneEngine accepts.
//
// It answers, bit for bit, as one mesh would that listed the placed triangles of each instance in
// turn. Results name the instance, and the triangle and group by their indexes in its own mesh.

#ifndef TRIHIT_SCENE_H_
#define TRIHIT_SCENE_H_

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "trihit/mesh.h"

namespace trihit {

// A rotation, with its members in the order that Unity, Godot and Unreal use.
struct Quaternion {
  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
};

// An affine matrix, which may rotate, scale and shear but must not mirror.
struct Transform {
  // Scales, then rotates and then translates. The quaternion may have any length but 0.
  static Transform FromParts(const Vec3& position, const Quaternion& rotation = {},
                             const Vec3& scale = {1, 1, 1});

  // Places a point exactly as a scene places a vertex.
  Vec3 Apply(const Vec3& point) const;

  // Three rows of four. A row m gives one coordinate as ((m0 x + m1 y) + m2 z) + m3, with each
  // operation rounded to float, so the translation is in rows[3], rows[7] and rows[11].
  std::array<float, 12> rows = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};

  friend bool operator==(const Transform&, const Transform&) = default;
};

// Any number of instances of one mesh. The work for a placement is reused while it stays the same,
// so keep the instances that move in placements apart from those that stand still.
struct Placement {
  std::string mesh;
  // One for each instance. The default is one instance that stands where the mesh was modelled.
  std::vector<Transform> transforms = {Transform()};
  // If this is not 0, the scene's queries fail unless the mesh has this version.
  uint64_t mesh_version = 0;
};

// It has 1 to 4,096 placements and at most 32,768 instances, and all its meshes have one up axis.
// Instances are numbered from 0, through all the placements in order.
struct Scene {
  std::vector<Placement> placements;
};

}  // namespace trihit

#endif  // TRIHIT_SCENE_H_
