#pragma once

#include <map>
#include <span>
#include <vector>

#include "client/formats/gltf/transform.h"
#include "trihit/status.h"

namespace tinygltf {
class Model;
struct Primitive;
}  // namespace tinygltf

namespace trihit::formats {

// Places skinned vertices, with the joints as the file's nodes stand.
class Skinner {
 public:
  struct Posed {
    std::vector<double> positions;
    bool is_mirrored = false;
  };

  explicit Skinner(const tinygltf::Model& model) : model_(model) {}

  // Moves each position to the sum of weight x joint's world matrix x inverse bind matrix x
  // position.
  StatusOr<Posed> Pose(int skin, const tinygltf::Primitive& primitive,
                       std::span<const double> positions);

 private:
  StatusOr<std::span<const Transform>> JointsOf(int skin);

  const tinygltf::Model& model_;
  std::vector<Transform> world_;
  std::map<int, std::vector<Transform>> joints_;
};

}  // namespace trihit::formats
