#include "client/formats/gltf/object_names.h"

#include <tiny_gltf.h>

#include <map>

#include "proto/base/errors.h"
#include "proto/base/text.h"
#include "proto/model/contract_limits.h"

namespace trihit::formats {
namespace {

constexpr int kMaxAncestors = 16;

// `names` is keyed by node. Names that still repeat after this are numbered by Grouping.
Status Qualify(const tinygltf::Model& model, std::map<int, std::string>& names) {
  TRIHIT_ASSIGN_OR_RETURN(const std::vector<int> parents, FindParents(model));
  std::vector<int> ancestors = parents;
  for (int level = 0; level < kMaxAncestors; ++level) {
    // An ancestor helps only if the nodes of one name differ in it.
    struct Sharers {
      int ancestor;
      bool differ = false;
    };
    std::map<std::string, Sharers> sharers;
    for (const auto& [node, name] : names) {
      Sharers& of_name = sharers.try_emplace(name, Sharers{ancestors[node]}).first->second;
      of_name.differ |= of_name.ancestor != ancestors[node];
    }
    for (auto& [node, name] : names) {
      if (ancestors[node] < 0 || name.empty() || !sharers[name].differ) continue;
      const std::string& prefix = model.nodes[ancestors[node]].name;
      if (!prefix.empty() && prefix.size() + name.size() < kMaxNameBytes)
        name = fmt::format("{}/{}", prefix, name);
      ancestors[node] = parents[ancestors[node]];
    }
  }
  return {};
}

}  // namespace

StatusOr<std::vector<std::string>> NameObjects(const tinygltf::Model& model,
                                               std::span<const GltfInstance> instances,
                                               Grouping& groups) {
  std::map<int, std::string> names;
  for (const GltfInstance& instance : instances) {
    names.try_emplace(instance.named_node,
                      instance.name.empty() && groups.by_instance()
                          ? fmt::format("node {}", instance.named_node)
                          : std::string(TruncateUtf8(instance.name, kComparedNameBytes)));
  }
  if (groups.by_instance()) TRIHIT_RETURN_IF_ERROR(Qualify(model, names));
  for (auto& [node, name] : names) name = groups.NameNewObject(name);
  std::vector<std::string> of_instances;
  of_instances.reserve(instances.size());
  for (const GltfInstance& instance : instances) of_instances.push_back(names[instance.named_node]);
  return of_instances;
}

}  // namespace trihit::formats
