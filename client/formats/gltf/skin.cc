#include "client/formats/gltf/skin.h"

#include <tiny_gltf.h>

#include "client/formats/gltf/accessor.h"
#include "client/formats/gltf/scene.h"

namespace trihit::formats {
namespace {

// Each set has four joints for each vertex.
constexpr int kMaxSets = 16;

StatusOr<std::vector<double>> ReadSet(const tinygltf::Model& model,
                                      const tinygltf::Primitive& primitive, const std::string& name,
                                      size_t vertices) {
  const auto found = primitive.attributes.find(name);
  const int accessor = found == primitive.attributes.end() ? -1 : found->second;
  if (!CheckIndex(model.accessors, accessor, "").ok() ||
      model.accessors[accessor].count != vertices)
    return InvalidArgument("a skinned mesh needs {} for each of its {} vertices", name, vertices);
  return ReadAccessor(model, accessor, 4);
}

}  // namespace

StatusOr<std::span<const Transform>> Skinner::JointsOf(int skin) {
  TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.skins, skin, "skin"));
  if (joints_.contains(skin)) return std::span<const Transform>(joints_[skin]);
  if (world_.empty()) {
    TRIHIT_ASSIGN_OR_RETURN(world_, WorldTransforms(model_));
  }
  const std::vector<int>& nodes = model_.skins[skin].joints;
  std::vector<double> binds;
  if (const int accessor = model_.skins[skin].inverseBindMatrices; accessor >= 0) {
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.accessors, accessor, "accessor"));
    const size_t count = model_.accessors[accessor].count;
    if (count < nodes.size() || count > std::max(nodes.size(), size_t{UINT16_MAX})) {
      return InvalidArgument("skin {} has {} joints and {} inverse bind matrices", skin,
                             nodes.size(), count);
    }
    TRIHIT_ASSIGN_OR_RETURN(binds, ReadAccessor(model_, accessor, 16));
  }
  std::vector<Transform> joints;
  for (const int node : nodes) {
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model_.nodes, node, "node"));
    joints.push_back(binds.empty() ? world_[node]
                                   : world_[node] * Transform::FromMatrix(std::span(binds).subspan(
                                                        16 * joints.size(), 16)));
  }
  return std::span<const Transform>(joints_[skin] = std::move(joints));
}

StatusOr<Skinner::Posed> Skinner::Pose(int skin, const tinygltf::Primitive& primitive,
                                       std::span<const double> positions) {
  TRIHIT_ASSIGN_OR_RETURN(const std::span<const Transform> joints, JointsOf(skin));
  const size_t vertices = positions.size() / 3;
  Posed posed = {std::vector<double>(positions.size())};
  double mirrored_weight = 0;
  for (int set = 0; primitive.attributes.contains(fmt::format("JOINTS_{}", set)); ++set) {
    if (set == kMaxSets)
      return InvalidArgument("a vertex may have at most {} joints", 4 * kMaxSets);
    TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> indices,
                            ReadSet(model_, primitive, fmt::format("JOINTS_{}", set), vertices));
    TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> weights,
                            ReadSet(model_, primitive, fmt::format("WEIGHTS_{}", set), vertices));
    for (size_t i = 0; i < weights.size(); ++i) {
      if (weights[i] == 0) continue;
      if (!(indices[i] >= 0 && indices[i] < static_cast<double>(joints.size())))
        return InvalidArgument("a vertex uses joint {} of {} (0-based)", indices[i], joints.size());
      const Transform& joint = joints[static_cast<size_t>(indices[i])];
      const size_t at = i / 4 * 3;
      const auto moved = joint.Apply(positions[at], positions[at + 1], positions[at + 2]);
      for (size_t axis = 0; axis < 3; ++axis)
        posed.positions[at + axis] += weights[i] * moved[axis];
      if (joint.Mirrors()) mirrored_weight += weights[i];
    }
  }
  posed.is_mirrored = 2 * mirrored_weight > static_cast<double>(vertices);
  return posed;
}

}  // namespace trihit::formats
