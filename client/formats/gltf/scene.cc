#include "client/formats/gltf/scene.h"

#include <tiny_gltf.h>

#include <algorithm>

#include "client/formats/gltf/accessor.h"

namespace trihit::formats {
namespace {

// In a file with no scene, every node without a parent is a root.
StatusOr<std::vector<int>> Roots(const tinygltf::Model& model) {
  if (!model.scenes.empty()) {
    const int scene = std::max(model.defaultScene, 0);
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.scenes, scene, "scene"));
    return model.scenes[scene].nodes;
  }
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<int> parents, FindParents(model));
  std::vector<int> roots;
  for (size_t i = 0; i < parents.size(); ++i) {
    if (parents[i] < 0) roots.push_back(static_cast<int>(i));
  }
  return roots;
}

StatusOr<Transform> LocalTransform(const tinygltf::Node& node) {
  const auto fits = [](const std::vector<double>& part, size_t size) {
    return part.empty() || part.size() == size;
  };
  if (!fits(node.matrix, 16) || !fits(node.translation, 3) || !fits(node.rotation, 4) ||
      !fits(node.scale, 3)) {
    return InvalidArgument("its transform has the wrong count of numbers");
  }
  if (!node.matrix.empty()) return Transform::FromMatrix(node.matrix);
  return Transform::FromParts(node.translation, node.rotation, node.scale);
}

Status FindCopies(const tinygltf::Model& model, const tinygltf::Node& node,
                  GltfInstance& instance) {
  const auto extension = node.extensions.find("EXT_mesh_gpu_instancing");
  if (extension == node.extensions.end() || !extension->second.Has("attributes")) return {};
  const tinygltf::Value& attributes = extension->second.Get("attributes");
  bool counted = false;
  for (const auto& [key, accessor] : {std::pair("TRANSLATION", &instance.translations),
                                      {"ROTATION", &instance.rotations},
                                      {"SCALE", &instance.scales}}) {
    if (!attributes.Has(key)) continue;
    if (attributes.Get(key).IsInt()) *accessor = attributes.Get(key).Get<int>();
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.accessors, *accessor, "accessor"));
    const size_t count = model.accessors[*accessor].count;
    if (std::exchange(counted, true) && count != instance.copies) {
      return InvalidArgument("the accessors of its instances differ in count");
    }
    instance.copies = count;
  }
  return {};
}

struct Visit {
  int node;
  int named_node = -1;
  Transform transform;
};

// Records the node's mesh, and updates `visit` to the name and transform that its children inherit.
Status EnterNode(const tinygltf::Model& model, Visit& visit, std::vector<GltfInstance>& instances) {
  const tinygltf::Node& node = model.nodes[visit.node];
  TRIHIT_ASSIGN_OR_RETURN(const Transform local, LocalTransform(node));
  visit.transform = visit.transform * local;
  if (!node.name.empty()) visit.named_node = visit.node;
  if (node.mesh == -1) return {};
  TRIHIT_RETURN_IF_ERROR(CheckIndex(model.meshes, node.mesh, "mesh"));
  const tinygltf::Mesh& mesh = model.meshes[node.mesh];
  const std::vector<double>& weights = node.weights.empty() ? mesh.weights : node.weights;
  const bool takes_mesh_name = node.name.empty() && (!mesh.name.empty() || visit.named_node < 0);
  instances.push_back({
      .mesh = node.mesh,
      .name = takes_mesh_name ? mesh.name : model.nodes[visit.named_node].name,
      .named_node = takes_mesh_name ? visit.node : visit.named_node,
      .transform = visit.transform,
      .skin = node.skin,
      .is_morphed = std::ranges::any_of(weights, [](double w) { return w != 0; }),
  });
  return FindCopies(model, node, instances.back());
}

}  // namespace

StatusOr<std::vector<GltfInstance>> FindInstances(const tinygltf::Model& model) {
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<int> roots, Roots(model));
  std::vector<Visit> stack;
  const auto push = [&stack](const std::vector<int>& nodes, const Visit& parent) {
    for (size_t i = nodes.size(); i-- > 0;)
      stack.push_back({nodes[i], parent.named_node, parent.transform});
  };
  push(roots, {});
  std::vector<bool> reached(model.nodes.size());
  std::vector<GltfInstance> instances;
  while (!stack.empty()) {
    Visit visit = stack.back();
    stack.pop_back();
    TRIHIT_RETURN_IF_ERROR(CheckIndex(model.nodes, visit.node, "node"));
    if (reached[visit.node]) {
      return InvalidArgument("node {} is in a cycle or has two parents; nodes must form trees",
                             visit.node);
    }
    reached[visit.node] = true;
    TRIHIT_RETURN_IF_ERROR(
        WithContext(fmt::format("node {}", visit.node), EnterNode(model, visit, instances)));
    push(model.nodes[visit.node].children, visit);
  }
  return instances;
}

StatusOr<std::vector<int>> FindParents(const tinygltf::Model& model) {
  std::vector<int> parents(model.nodes.size(), -1);
  for (size_t node = 0; node < parents.size(); ++node) {
    for (const int child : model.nodes[node].children) {
      TRIHIT_RETURN_IF_ERROR(CheckIndex(model.nodes, child, "node"));
      parents[child] = static_cast<int>(node);
    }
  }
  return parents;
}

StatusOr<std::vector<Transform>> WorldTransforms(const tinygltf::Model& model) {
  TRIHIT_ASSIGN_OR_RETURN(std::vector<int> parents, FindParents(model));
  std::vector<Transform> world(parents.size());
  std::vector<int> stack;
  for (size_t node = 0; node < parents.size(); ++node) {
    if (parents[node] < 0) stack.push_back(static_cast<int>(node));
  }
  while (!stack.empty()) {
    const int node = stack.back();
    stack.pop_back();
    const StatusOr<Transform> local = LocalTransform(model.nodes[node]);
    TRIHIT_RETURN_IF_ERROR(WithContext(fmt::format("node {}", node), local.status()));
    world[node] = world[node] * *local;
    for (const int child : model.nodes[node].children) {
      // Clearing the parent keeps a child that is listed twice from being visited twice.
      if (parents[child] != node) continue;
      parents[child] = -1;
      world[child] = world[node];
      stack.push_back(child);
    }
  }
  return world;
}

StatusOr<std::vector<Transform>> CopyTransforms(const tinygltf::Model& model,
                                                const GltfInstance& instance) {
  const auto read = [&](int accessor, size_t width) {
    return accessor < 0 ? std::vector<double>() : ReadAccessor(model, accessor, width);
  };
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> translations, read(instance.translations, 3));
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> rotations, read(instance.rotations, 4));
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<double> scales, read(instance.scales, 3));
  std::vector<Transform> transforms;
  for (size_t i = 0; i < instance.copies; ++i) {
    const auto entry = [&](std::span<const double> numbers) {
      const size_t width = numbers.size() / instance.copies;
      return numbers.subspan(i * width, width);
    };
    const Transform copy =
        Transform::FromParts(entry(translations), entry(rotations), entry(scales));
    transforms.push_back(instance.transform * copy);
  }
  return transforms;
}

}  // namespace trihit::formats
